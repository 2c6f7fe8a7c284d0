runtime_sources += files(
  'crash/crash_report.cc',
  'crash/mixed_trace.cc',
  'diagnostics.cc',
  'dumps/class_histogram.cc',
  'dumps/heap_dump.cc',
  'dumps/heap_dump_files.cc',
  'dumps/hprof_writer.cc',
  'dumps/thread_dump.cc',
  'event_router.cc',
  'log_file.cc',
  'output_files.cc',
  'printable.cc',
  'reports/gc_history.cc',
  'reports/gc_report.cc',
  'reports/gc_trace.cc',
  'reports/json_writer.cc',
  'vm_log.cc',
)

fs = import('fs')
configure_file(
  input: 'reports/page/page_parts.h.in',
  output: 'page_parts.h',
  configuration: {
    'HEAD': fs.read('reports/page/head.html'),
    'STYLE': fs.read('reports/page/report.css'),
    'SCRIPT': fs.read('reports/page/report.js'),
  },
)

runtime_sources += files(
  'class_histogram.cc',
  'crash_report.cc',
  'diagnostics.cc',
  'event_router.cc',
  'gc_history.cc',
  'gc_report.cc',
  'gc_trace.cc',
  'heap_dump.cc',
  'hprof_writer.cc',
  'json_writer.cc',
  'mixed_trace.cc',
  'thread_dump.cc',
)

fs = import('fs')
configure_file(
  input: 'page/page_parts.h.in',
  output: 'page_parts.h',
  configuration: {
    'HEAD': fs.read('page/head.html'),
    'STYLE': fs.read('page/report.css'),
    'SCRIPT': fs.read('page/report.js'),
  },
)

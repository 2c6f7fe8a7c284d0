runtime_sources += files(
  'allocation.cc',
  'backtrace.cc',
  'class.cc',
  'exceptions.cc',
  'fields.cc',
  'metaspace.cc',
  'string_table.cc',
  'strings.cc',
)

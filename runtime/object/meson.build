runtime_sources += files(
  'strings.cc',
  'string_table.cc',
  'metaspace.cc',
  'fields.cc',
  'exceptions.cc',
  'class.cc',
  'backtrace.cc',
  'allocation.cc',
)

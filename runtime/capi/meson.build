runtime_sources += files(
  'host_functions.cc',
)

runtime_sources += files(
  'descriptor_wait.cc',
)

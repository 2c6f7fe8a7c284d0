runtime_sources += files(
  'calls.cc',
  'heap_host.cc',
  'memory_limit.cc',
  'vm.cc',
)

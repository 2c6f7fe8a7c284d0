runtime_sources = files(
  'vm.cc',
  'text.cc',
  'heap_host.cc',
  'check.cc',
  'calls.cc',
  'boot.cc',
  'option_parser.cc',
)
subdir('capi')
subdir('classfile')
subdir('diagnostics')
subdir('link')
subdir('natives')
subdir('object')
subdir('service')
subdir('thread')

runtime_lib = static_library('gangway_runtime', runtime_sources,
  implicit_include_directories: false,
  cpp_pch: precompiled_header,
  include_directories: root_inc,
  dependencies: [gc_dep, shared_deps],
)
runtime_dep = declare_dependency(
  link_with: runtime_lib,
  include_directories: root_inc,
  dependencies: [gc_dep, shared_deps],
)

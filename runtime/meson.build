runtime_sources = []
subdir('api')
subdir('classfile')
subdir('diagnostics')
subdir('jdk')
subdir('link')
subdir('object')
subdir('options')
subdir('sandbox')
subdir('service')
subdir('thread')
subdir('vm')

runtime_lib = static_library('gangway_runtime', runtime_sources,
  implicit_include_directories: false,
  cpp_pch: precompiled_header,
  include_directories: root_inc,
  dependencies: [gc_dep, shared_deps],
)
# Ties a boot snapshot to the code that made it.
build_key = custom_target('build_key',
  input: [
    base_lib.extract_all_objects(recursive: false),
    gc_lib.extract_all_objects(recursive: false),
    runtime_lib.extract_all_objects(recursive: false),
  ],
  output: 'build_key.cc',
  command: [find_program('jdk/boot/make_build_key.sh'), '@INPUT@'],
  capture: true,
)
build_key_lib = static_library('gangway_build_key', build_key, include_directories: root_inc)

runtime_dep = declare_dependency(
  link_with: [runtime_lib, build_key_lib],
  include_directories: root_inc,
  dependencies: [gc_dep, shared_deps],
)

assembly_lib = static_library('gangway_assembly', 'start.cc',
  implicit_include_directories: false,
  dependencies: engine_dep,
)
assembly_dep = declare_dependency(link_with: assembly_lib, dependencies: engine_dep)

interp_sources = []

# Handlers are joined by tail calls, which only an optimising compiler turns into jumps.
interp_lib = static_library('gangway_interp', interp_sources,
  implicit_include_directories: false,
  dependencies: runtime_dep,
  override_options: ['optimization=2'],
)
interp_dep = declare_dependency(link_with: interp_lib, dependencies: runtime_dep)

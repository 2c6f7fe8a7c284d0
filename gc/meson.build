gc_lib = static_library(
  'gangway_gc',
  files(
    'core/reservation.cc',
    'root_storage.cc',
  ),
  include_directories: root_inc,
  dependencies: [absl_dep, threads_dep],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)

gc_dep = declare_dependency(
  link_with: gc_lib,
  include_directories: root_inc,
  dependencies: [absl_dep, threads_dep],
)

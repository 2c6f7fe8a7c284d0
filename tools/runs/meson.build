# The launcher, with handlers that record what runs. See choose.py.
executable('gangway_trace', 'tracing_handlers.cc', launcher_sources,
  objects: [
    gc_lib.extract_all_objects(recursive: false),
    runtime_lib.extract_all_objects(recursive: false),
    build_key_lib.extract_all_objects(recursive: false),
    interp_lib.extract_objects(interp_support_sources),
  ],
  include_directories: root_inc,
  dependencies: static_deps,
  link_depends: snapshots,
  build_by_default: false,
)

executable('choose_superinstructions', 'choose.cc',
  include_directories: root_inc,
  dependencies: static_deps,
  build_by_default: false,
)

# The launcher, with handlers that record what runs in place of interp/exec/handlers.cc.
executable('gangway_trace', 'tracing_handlers.cc', launcher_sources,
  objects: [
    status_lib.extract_all_objects(recursive: false),
    base_lib.extract_all_objects(recursive: false),
    gc_lib.extract_all_objects(recursive: false),
    runtime_lib.extract_all_objects(recursive: false),
    build_key_lib.extract_all_objects(recursive: false),
    interp_lib.extract_objects(interp_support_sources),
    assembly_lib.extract_all_objects(recursive: false),
  ],
  include_directories: root_inc,
  dependencies: static_deps,
  link_depends: snapshots,
  build_by_default: false,
)

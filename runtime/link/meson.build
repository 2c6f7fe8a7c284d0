runtime_sources += files(
  'application_loader.cc',
  'class_path_wildcards.cc',
)

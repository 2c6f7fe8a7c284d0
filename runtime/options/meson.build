runtime_sources += files(
  'class_path_wildcards.cc',
  'option_parser.cc',
  'option_rules.cc',
)

runtime_sources += files(
  'class_path_wildcards.cc',
  'completion.cc',
  'log_syntax.cc',
  'numbers.cc',
  'option_parser.cc',
  'option_rules.cc',
  'options.cc',
)

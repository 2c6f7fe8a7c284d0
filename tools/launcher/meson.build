launcher_sources = files(
  'argument_file.cc',
  'command_line.cc',
  'main.cc',
  'main_class.cc',
  'main_method.cc',
  'signals.cc',
)

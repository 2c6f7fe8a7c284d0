runtime_sources += files(
  'null_pointer_message.cc',
  'operand_origins.cc',
)

runtime_sources += files(
  'attributes.cc',
  'bytecodes.cc',
  'check_attributes.cc',
  'check_constants.cc',
  'check_members.cc',
  'class_file.cc',
  'class_writer.cc',
  'descriptor.cc',
  'jimage.cc',
  'modified_utf8.cc',
)

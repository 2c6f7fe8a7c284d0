runtime_sources += files(
  'attributes.cc',
  'bytecodes.cc',
  'class_writer.cc',
  'descriptor.cc',
  'jimage.cc',
  'modified_utf8.cc',
)

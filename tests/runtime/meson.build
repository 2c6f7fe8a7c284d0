# One binary for all of the runtime's unit tests, since linking is what costs time.
runtime_test = executable('runtime_test',
  files(
    'attributes_test.cc',
    'bytecodes_test.cc',
    'class_file_test.cc',
    'jimage_test.cc',
    'option_parser_test.cc',
    'text_test.cc',
  ),
  dependencies: [runtime_dep, gtest_main_dep],
  override_options: ['optimization=0'],
)
test('runtime', runtime_test,
  env: {'GANGWAY_TEST_JAVA_HOME': java_home},
  depends: class_library,
  protocol: 'gtest',
)

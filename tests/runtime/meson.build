# One binary for all of the runtime's unit tests, since linking is what costs time.
runtime_test = executable('runtime_test',
  files(
    'attributes_test.cc',
    'binding_check_test.cc',
    'bytecodes_test.cc',
    'class_file_test.cc',
    'control_groups_test.cc',
    'jimage_test.cc',
    'natives_test.cc',
    'option_parser_test.cc',
    'text_test.cc',
    'time_zone_test.cc',
  ),
  dependencies: [assembly_dep, gtest_main_dep],
  override_options: ['optimization=0'],
)
class_list = custom_target('class_list',
  output: 'class_list.txt',
  command: [find_program(jdk / 'bin/jimage'), 'list', java_home / 'lib/modules'],
  capture: true,
  depends: [class_library, snapshots],
)
test('runtime', runtime_test,
  env: {'GANGWAY_TEST_JAVA_HOME': java_home, 'GANGWAY_TEST_CLASS_LIST': class_list.full_path()},
  depends: class_list,
  protocol: 'gtest',
)

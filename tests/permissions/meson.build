permissions_guest = custom_target(
  input: ['Guest.java'] + (java_release == '25' ? ['RawMemory.java'] : []),
  output: 'Guest.class',
  command: [javac, '-d', '@OUTDIR@', '@INPUT@'],
)
permissions_test = executable('permissions_test', 'permissions_test.cc',
  cpp_args: '-DLIBRARY_RELEASE=' + java_release,
  objects: vm_objects,
  include_directories: root_inc,
  dependencies: [shared_deps, gtest_main_dep],
  override_options: ['optimization=0'],
)
test('permissions', permissions_test,
  env: {'GANGWAY_TEST_CLASSES': meson.current_build_dir()},
  depends: [snapshots, permissions_guest],
  protocol: 'gtest',
  timeout: 300,
)

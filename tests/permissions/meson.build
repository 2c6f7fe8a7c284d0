permissions_guest = custom_target(
  input: ['Guest.java', 'Processes.java', 'UnsafeUser.java'] + (java_release == '25' ? ['RawMemory.java'] : []),
  output: 'Guest.class',
  command: [javac, '-XDignore.symbol.file', '-d', '@OUTDIR@', '@INPUT@'],
)
permissions_test = executable('permissions_test',
  'permissions_test.cc', 'subprocesses_test.cc', 'unsafe_test.cc',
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

file_refusals = custom_target('file_refusals',
  input: 'FileRefusals.java',
  output: 'file_refusals.jar',
  command: make_jar,
)
test('file-refusals', python,
  args: [files('file_refusals_test.py'), main_host, file_refusals, java_release],
  depends: snapshots,
  timeout: 120,
)

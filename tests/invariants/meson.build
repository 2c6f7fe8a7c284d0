invariants_test = executable('invariants_test', 'invariants_test.cc',
  dependencies: [assembly_dep, gtest_main_dep],
  override_options: ['optimization=0'],
)
test('invariants', invariants_test,
  env: {'GANGWAY_TEST_JAVA_HOME': java_home},
  depends: snapshots,
  protocol: 'gtest',
  timeout: 120,
)

if cpp.get_id() == 'clang'
  test('unguarded', python,
    args: [files('unguarded_test.py'), meson.project_build_root()],
    depends: launcher,
    timeout: 120,
  )
endif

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

# A collection at every possible safepoint, with what it leaves behind overwritten.
quick_programs = [
  'Concatenation.1', 'Lambdas.1', 'LinkageErrors', 'NullMessages', 'Records.1', 'VmMessages',
]
slow_programs = [
  'Handles', 'Initialization', 'Loaders', 'Monitors', 'Reflection', 'Serialization', 'StackTraces',
  'VarHandles',
]
foreach name, option : collectors
  run = [compare, '--timeout=1200', '--options=-XX:GCStressInterval=1 -XX:+ZapUnusedHeapArea ' + option]
  # A whole concurrent cycle takes some twenty times as long as a young pause.
  test('every-safepoint-' + name, python, args: [run, name == 'g1' ? quick_programs : 'VmMessages'], kwargs: java_test)
  test('every-safepoint-long-' + name, python,
    args: [run, name == 'g1' ? slow_programs : quick_programs],
    suite: 'stress',
    kwargs: java_test,
  )
endforeach

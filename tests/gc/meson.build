gc_test = executable(
  'gc_test',
  files(
    'address_set_test.cc',
    'cancellation_test.cc',
    'concurrent_barrier_test.cc',
    'concurrent_test.cc',
    'fake_vm.cc',
    'g1_policy_test.cc',
    'g1_test.cc',
    'heap_test.cc',
    'idle_test.cc',
    'limits_test.cc',
    'locker_test.cc',
    'off_heap_test.cc',
    'reference_test.cc',
    'shadow_model.cc',
    'shadow_model_test.cc',
    'shenandoah_test.cc',
    'work_gang_test.cc',
    'z_test.cc',
  ),
  dependencies: [gc_dep, gtest_main_dep],
)

test('gc', gc_test, suite: 'threads', timeout: 300)
test(
  'gc seeds',
  gc_test,
  args: ['--gtest_shuffle', '--gtest_repeat=40'],
  suite: 'stress',
  timeout: 3600,
)

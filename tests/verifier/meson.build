verifier_test = [files('verifier_test.py'), meson.project_build_root()]
test('verifier', python,
  args: [verifier_test, 'Quick'],
  depends: [launcher, snapshots],
  timeout: 300,
)
run_mutants = executable('run_mutants', 'run_mutants.c',
  objects: vm_objects,
  include_directories: root_inc,
  dependencies: static_deps,
  link_language: 'cpp',
  build_by_default: false,
)
test('verifier-long', python,
  args: [verifier_test, 'Long'],
  depends: [launcher, snapshots, run_mutants],
  suite: 'stress',
  timeout: 0,
)

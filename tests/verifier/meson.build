verifier_test = [files('verifier_test.py'), meson.project_build_root()]
test('verifier', python,
  args: [verifier_test, 'Quick'],
  depends: [launcher, class_library],
  timeout: 300,
)
test('verifier-long', python,
  args: [verifier_test, 'Long'],
  depends: [launcher, class_library],
  suite: 'stress',
  timeout: 0,
)

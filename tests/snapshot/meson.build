test('snapshot', python,
  args: [files('snapshot_test.py'), meson.project_build_root()],
  depends: launcher,
  timeout: 120,
)

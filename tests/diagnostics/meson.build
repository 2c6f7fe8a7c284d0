diagnostics_host = executable('host', 'host.cc',
  objects: vm_objects,
  include_directories: root_inc,
  dependencies: static_deps,
  override_options: ['optimization=0'],
)
test('diagnostics', python,
  args: [files('diagnostics_test.py'), meson.project_build_root()],
  depends: [launcher, snapshots, diagnostics_host],
  timeout: 600,
)

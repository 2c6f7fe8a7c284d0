runtime_sources += files(
  'file_table.cc',
  'guest_path.cc',
  'path_resolution.cc',
  'permissions.cc',
  'shared_jar.cc',
  'system_calls.cc',
)

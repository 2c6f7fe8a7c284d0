runtime_sources += files(
  'file_mapping.cc',
  'file_table.cc',
  'guest_path.cc',
  'path_resolution.cc',
  'permissions.cc',
  'restricted_calls.cc',
  'shared_file.cc',
  'system_calls.cc',
)

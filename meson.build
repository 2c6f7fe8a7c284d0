project(
  'gangway',
  'c',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'c_std=c99', 'warning_level=2', 'buildtype=release'],
)

dlopen_host = executable('dlopen_host', 'dlopen_host.cc',
  include_directories: include_directories('../../runtime/include'),
  dependencies: threads_dep,
  override_options: ['cpp_eh=default'],
)

# The test of installing links this itself. It is declared so that the linter knows its flags.
executable('exiting_thread', 'exiting_thread.cc',
  dependencies: [gangway_dep, threads_dep],
  override_options: ['cpp_eh=default'],
  build_by_default: false,
)

build_root = meson.project_build_root()
host_test = {
  'depends': [launcher, commands[0], shared_gangway, static_gangway, class_library, guests, dlopen_host],
  'env': {'PYTHONPATH': meson.project_source_root()},
}
foreach name, host : example_hosts
  host_test += {'depends': host_test['depends'] + host}
endforeach

test('launcher', python, args: [files('launcher_test.py'), build_root], timeout: 300, kwargs: host_test)
command_line_test = [files('command_line_test.py'), build_root]
test('command-line', python, args: [command_line_test, 'Options'], timeout: 300, kwargs: host_test)
test('command-line-long', python, args: [command_line_test, 'Long'], timeout: 0, suite: 'stress', kwargs: host_test)
test('tools', python,
  args: [files('tools_test.py'), build_root],
  env: host_test['env'],
  depends: commands,
  timeout: 0,
  suite: 'stress',
)
test('examples', python, args: [files('examples_test.py'), build_root], timeout: 300, kwargs: host_test)
install_test = [files('install_test.py'), build_root]
test('install', python, args: [install_test, 'Installed'], timeout: 300, suite: 'unsanitized', kwargs: host_test)
test('package', python, args: [install_test, 'Packed', 'Rebuilt'], timeout: 0, suite: 'stress', kwargs: host_test)
jdk_test = [files('jdk_test.py'), build_root]
test('jdk', python, args: [jdk_test, 'Choosing', 'Image'], timeout: 120, kwargs: host_test)
test('jdk-changed', python, args: [jdk_test, 'Changing'], timeout: 0, suite: 'stress', kwargs: host_test)

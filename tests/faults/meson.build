# A sanitizer has its own malloc, and its own calls of the functions that imports_test.py lists.
if sanitizer != ''
  subdir_done()
endif

faults_guest = custom_target('faults_guest', input: 'Errands.java', output: 'errands.jar', command: make_jar)

faults_test = executable('faults_test',
  files(
    '../capi/harness.c',
    '../capi/runner.c',
    'each_failure_test.c',
    'exhaustion_test.c',
    'injector.c',
  ),
  faults_guest,
  c_args: [
    '-D_GNU_SOURCE',
    '-DGW_SANITIZED=@0@'.format((sanitizer != '').to_int()),
    '-DLIBRARY_RELEASE=' + java_release,
    '-DGUESTS="@0@"'.format(faults_guest.full_path()),
    '-DGUESTS_FOLDER="@0@"'.format(meson.current_build_dir()),
  ],
  link_args: '-Wl,--wrap=gw_vm_new,--wrap=gw_vm_new_from,--wrap=gw_vm_free',
  dependencies: [gangway_dep, threads_dep],
)

foreach name, option : collectors
  test('faults-' + name, faults_test, args: option, env: no_libc_caches, protocol: 'tap', timeout: 600)
  test('faults-long-' + name, faults_test,
    args: [option, '--stress'],
    env: no_libc_caches,
    protocol: 'tap',
    timeout: 0,
    suite: 'stress',
  )
endforeach
test('imports', python, args: [files('imports_test.py'), shared_gangway, static_gangway])

soak_guest = custom_target('soak_guest', input: 'Soak.java', output: 'soak.jar', command: make_jar)

soak = executable('soak',
  files(
    '../capi/harness.c',
    'calls.c',
    'soak.c',
    'tasks.c',
    'tenants.c',
  ),
  soak_guest,
  c_args: [
    '-D_GNU_SOURCE',
    '-DGW_SANITIZED=@0@'.format((sanitizer != '').to_int()),
    '-DLIBRARY_RELEASE=' + java_release,
    '-DGUESTS="@0@"'.format(soak_guest.full_path()),
  ],
  dependencies: [gangway_dep, threads_dep],
)

foreach name, option : collectors
  test('soak-' + name, soak, args: [option, '--seconds=4'], env: no_libc_caches, timeout: 600)
  test('soak-long-' + name, soak, args: [option, '--seconds=1200'], env: no_libc_caches, timeout: 0, suite: 'stress')
endforeach

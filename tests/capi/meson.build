guests = custom_target('guests',
  input: files(
    '../java/programs/ThreadPoking.java',
    'guests/Borrower.java',
    'guests/Calls.java',
    'guests/Churner.java',
    'guests/Hoards.java',
    'guests/Hog.java',
    'guests/Lingering.java',
    'guests/Natives.java',
    'guests/Neighbour.java',
    'guests/Outside.java',
    'guests/Packed.java',
    'guests/Routines.java',
    'guests/Stuck.java',
    'guests/Tasks.java',
    'guests/Writes.java',
  ),
  output: 'guests.jar',
  command: make_jar,
)

capi_program = {
  'c_args': [
    '-D_GNU_SOURCE',
    '-DGW_SANITIZED=@0@'.format((sanitizer != '').to_int()),
    '-DGUESTS="@0@"'.format(guests.full_path()),
    '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
  ],
  'link_args': '-Wl,--wrap=gw_vm_new,--wrap=gw_vm_free',
  'dependencies': [gangway_dep, threads_dep, cpp.find_library('m')],
}
capi_test = executable('capi_test',
  files(
    'calls_test.c',
    'class_path_test.c',
    'config_test.c',
    'files_test.c',
    'handles_test.c',
    'harness.c',
    'heap_test.c',
    'host_functions_test.c',
    'limits_test.c',
    'notifications_test.c',
    'pages_test.c',
    'process_test.c',
    'resident_test.c',
    'room_test.c',
    'runner.c',
    'stops_test.c',
    'tasks_test.c',
    'threads_test.c',
    'unusual_hosts_test.c',
  ),
  guests,
  kwargs: capi_program,
)
thread_locals_test = executable('thread_locals_test',
  files('harness.c', 'large_thread_locals_test.c', 'runner.c'),
  guests,
  kwargs: capi_program,
)

foreach name, option : collectors
  test('capi-' + name, capi_test, args: option, protocol: 'tap', timeout: sanitizer == '' ? 600 : 1800, suite: 'threads')
  test('thread-locals-' + name, thread_locals_test, args: option, protocol: 'tap', timeout: 120)
  test('capi-long-' + name, capi_test, args: [option, '--stress'], protocol: 'tap', timeout: 0, suite: 'stress')
endforeach
foreach name : ['shenandoah', 'z']
  test('capi-cycles-' + name, capi_test,
    args: [collectors[name], '-XX:GCStressInterval=20000', '-XX:+VerifyAfterGC'],
    protocol: 'tap',
    timeout: 600,
    suite: 'stress',
  )
endforeach

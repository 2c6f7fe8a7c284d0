guest_sources = files(
  '../java/programs/ThreadPoking.java',
  'guests/Borrower.java',
  'guests/Caller.java',
  'guests/Calls.java',
  'guests/Churner.java',
  'guests/Hoards.java',
  'guests/Hog.java',
  'guests/Hot.java',
  'guests/Lingering.java',
  'guests/Natives.java',
  'guests/Neighbour.java',
  'guests/Outside.java',
  'guests/Packed.java',
  'guests/Routines.java',
  'guests/Spender.java',
  'guests/Stamped.java',
  'guests/Stuck.java',
  'guests/Tasks.java',
  'guests/Wide.java',
  'guests/Writes.java',
)
# Those that only one release's javac can compile. Their cases are declared with TEST_ON.
guest_sources_by_release = {
  '17': files(),
  '25': files(
    'guests/java25/Arenas.java',
    'guests/java25/Scopes.java',
    'guests/java25/Stamped25.java',
    'guests/java25/VirtualRoutines.java',
    'guests/java25/Virtuals.java',
  ),
}
capi_sources = files(
  'calls_test.c',
  'class_path_test.c',
  'config_test.c',
  'files_test.c',
  'handles_test.c',
  'harness.c',
  'heap_test.c',
  'java_options_test.c',
  'host_functions_test.c',
  'limits_test.c',
  'network_test.c',
  'notifications_test.c',
  'pages_test.c',
  'process_test.c',
  'processor_time_test.c',
  'resident_test.c',
  'room_test.c',
  'runner.c',
  'segments_test.c',
  'shared_classes_test.c',
  'stops_test.c',
  'tasks_test.c',
  'templates_test.c',
  'threads_test.c',
  'unusual_hosts_test.c',
  'virtual_threads_test.c',
)
if has_jit
  capi_sources += files('compiler_test.c')
endif
capi_tests = {}

foreach library : libraries
  release = library['release']
  is_shipped = release == java_release
  jar = custom_target(
    input: guest_sources + guest_sources_by_release[release],
    output: 'guests' + library['suffix'] + '.jar',
    command: library['make_jar'] + (release == '25' ? ['--enable-preview'] : []),
  )
  capi_program = {
    'c_args': [
      '-D_GNU_SOURCE',
      '-DGW_SANITIZED=@0@'.format((sanitizer != '').to_int()),
      '-DGUESTS="@0@"'.format(jar.full_path()),
      '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
      '-DLIBRARY_RELEASE=' + release,
      is_shipped ? [] : '-DSECOND_JAVA_HOME="@0@"'.format(library['java_home']),
    ],
    'link_args': '-Wl,--wrap=gw_vm_new,--wrap=gw_vm_new_from,--wrap=gw_vm_free',
    'link_depends': snapshots_by_release[release],
    'dependencies': [gangway_dep, threads_dep, cpp.find_library('m')],
    'build_by_default': is_shipped,
  }
  capi_test = executable('capi_test' + library['suffix'], capi_sources, jar, kwargs: capi_program)
  capi_tests += {release: capi_test}
  if not is_shipped
    foreach name, option : collectors
      test('capi-@0@-on-@1@'.format(name, release), capi_test,
        args: option,
        protocol: 'tap',
        timeout: 600,
        suite: name == 'z' ? 'stress' : ['stress', 'second-library'],
      )
    endforeach
    continue
  endif

  guests = jar
  thread_locals_test = executable('thread_locals_test',
    files('harness.c', 'large_thread_locals_test.c', 'runner.c'),
    guests,
    kwargs: capi_program,
  )
  foreach name, option : collectors
    suite = ['threads', name == 'shenandoah' ? left_to_ci : []]
    test('capi-' + name, capi_test, args: option, protocol: 'tap', timeout: sanitizer == '' ? 600 : 1800, suite: suite, priority: 1)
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
endforeach

compare = [files('compare.py'), '--build', meson.project_build_root()]
if sanitizer != ''
  # That case watches the process's memory, in which a sanitizer keeps what was freed.
  compare += ['--timeout=1200', '--skip=LoaderChurn.2']
endif
main_host = executable('main_host', 'main_host.c', dependencies: [gangway_dep, threads_dep])
java_test = {
  'depends': [launcher, main_host, class_library],
  'protocol': 'tap',
  # The script uses every core, and times each case itself.
  'is_parallel': false,
  # Each waits for all the tests before it to end, so they come last.
  'priority': -1,
  'timeout': 0,
}

collectors = {
  'g1': '-XX:+UseG1GC',
  'shenandoah': '-XX:+UseShenandoahGC',
  'z': '-XX:+UseZGC',
}
foreach name, option : collectors
  run = [compare, '--options=' + option]
  # The stressed run covers the other collectors' barriers better, so it is the one that always runs.
  test('java-' + name, python, args: run, suite: name == 'g1' or sanitizer != '' ? [] : 'stress', kwargs: java_test)
  # Without the compiler, hot methods are translated again.
  test('java-interpreted-' + name, python,
    args: [compare, '--options=-Xint ' + option],
    suite: name == 'g1' ? [] : 'stress',
    kwargs: java_test,
  )
  test('java-stress-' + name, python, args: [run, '--stress'], kwargs: java_test)
  test('java-host-' + name, python, args: [run, '--host'], suite: name == 'g1' ? [] : 'stress', kwargs: java_test)
  test('java-long-stress-' + name, python,
    args: [run, '--stress', '--stress-factor=20', '--timeout=1200'],
    suite: 'stress',
    kwargs: java_test,
  )
  # Each program sets a small heap itself.
  test('libraries-' + name, python,
    args: [compare, '--set=libraries', '--options=-XX:+VerifyAfterGC -XX:+ZapUnusedHeapArea ' + option],
    kwargs: java_test,
  )
  foreach set : ['libraries', 'more-libraries']
    test(set + '-stress-' + name, python,
      args: [run, '--set=' + set, '--stress', '--timeout=1200'],
      suite: 'stress',
      kwargs: java_test,
    )
  endforeach
  # In a host, these meet the checked Unsafe unless they name the grant "trusted".
  foreach set, names : {
    'libraries': ['GsonWork', 'GuavaWork'],
    'more-libraries': ['ByteBuddyWork', 'CaffeineWork', 'NettyBuffersWork', 'ProtobufWork', 'XStreamWork'],
  }
    test(set + '-host-' + name, python,
      args: [run, '--set=' + set, '--host', names],
      suite: 'stress',
      kwargs: java_test,
    )
  endforeach
endforeach

foreach release, stamps : snapshots_by_release
  if release == java_release
    continue
  endif
  on_second = java_test + {'depends': [launcher, main_host, stamps]}
  foreach name, option : collectors
    run = [compare, '--library=' + release, '--options=' + option]
    foreach kind, words : {
      'java': [],
      'java-stress': '--stress',
      'java-host': '--host',
      'libraries': '--set=libraries',
    }
      # As above, the stressed run stands for the other collectors' plain ones.
      is_for_ci = name == 'g1' ? kind != 'java-stress' : kind == 'java-stress'
      test('@0@-@1@-on-@2@'.format(kind, name, release), python,
        args: [run, words],
        suite: is_for_ci ? ['stress', 'second-library'] : 'stress',
        kwargs: on_second,
      )
    endforeach
  endforeach
endforeach

if sanitizer == 'tsan'
  threaded = [
    'Cache',
    'ClassPathRaces',
    'Concurrency',
    'Exits',
    'FileChannels',
    'InitializationRaces',
    'Litmus',
    'LoaderChurn',
    'Management',
    'MemoryModel',
    'Monitors',
    'References',
    'ThreadPoking',
    'Threads',
    'VarHandles',
    'Waiting',
  ]
  if java_release == '25'
    threaded += ['ScopedValues', 'VirtualMix', 'VirtualMonitors', 'VirtualThreadDumps', 'VirtualThreads']
  endif
  foreach name, option : collectors
    test('java-threads-' + name, python,
      args: [compare, '--options=-XX:GCStressInterval=20000 ' + option, threaded],
      suite: 'threads',
      kwargs: java_test,
    )
  endforeach
endif

litmus = custom_target('litmus',
  input: files('programs/Litmus.java', 'programs/Probe.java'),
  output: 'litmus.jar',
  command: make_jar,
)
foreach name, option : collectors
  test('litmus-' + name, launcher,
    args: [option, '-Xmx32m', '-XX:GCStressInterval=100000', '-cp', litmus, 'Litmus', '2000', 'sharp'],
    suite: 'stress',
    kwargs: java_test + {'protocol': 'exitcode'},
  )
endforeach

thread_poking = custom_target('thread_poking',
  input: files('programs/ThreadPoking.java'),
  output: 'thread_poking.jar',
  command: make_jar,
)
foreach name, option : collectors
  test('thread-poking-' + name, launcher,
    args: [option, '-Xmx64m', '-XX:GCStressInterval=200000', '-cp', thread_poking, 'ThreadPoking', '100', '10000', '4'],
    suite: 'stress',
    kwargs: java_test + {'protocol': 'exitcode'},
  )
endforeach

if java_release == '25'
  virtual_mix = custom_target('virtual_mix',
    input: files('programs/java25/VirtualMix.java'),
    output: 'virtual_mix.jar',
    command: make_jar,
  )
  foreach name, option : collectors
    test('virtual-mix-' + name, launcher,
      args: [option, '-Xmx32m', '-XX:GCStressInterval=50000', '-cp', virtual_mix, 'VirtualMix', '2', '100000'],
      suite: 'stress',
      kwargs: java_test + {'protocol': 'exitcode'},
    )
  endforeach
endif

foreach name : ['shenandoah', 'z']
  test('pauses-8g-' + name, python,
    args: [files('large_heap_test.py'), meson.project_build_root(), javac.full_path(), collectors[name]],
    suite: 'stress',
    kwargs: java_test + {'protocol': 'exitcode'},
  )
endforeach

test('jars', python,
  args: [files('jars_test.py'), meson.project_build_root()],
  depends: [launcher, class_library],
  timeout: 180,
)

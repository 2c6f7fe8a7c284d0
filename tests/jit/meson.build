foreach name : ['passes', 'tier']
  test('jit-' + name, python, args: [files(name + '_test.py'), launcher, jdk], depends: class_library, timeout: 300)
endforeach

# The stress modes. Those that CI runs cover each mode and each collector once.
modes = {
  'first-call': '-Xcomp',
  'exits': '-XX:CompileThreshold=50 -XX:ExitStressInterval=37',
  'few-registers': '-Xbatch -XX:CompileThreshold=20 -XX:+StressRegisters',
}
quick_collectors = {'first-call': 'z', 'exits': 'g1', 'few-registers': 'shenandoah'}
foreach mode, options : modes
  foreach name, collector : collectors
    run = [compare, '--options=@0@ @1@'.format(collector, options)]
    quick_suite = mode == 'exits' ? [] : left_to_ci
    suite = quick_collectors[mode] == name ? quick_suite : ['stress']
    test('java-@0@-@1@'.format(mode, name), python, args: run, suite: suite, kwargs: java_test)
    test('java-@0@-stress-@1@'.format(mode, name), python, args: [run, '--stress'], suite: 'stress', kwargs: java_test)
    foreach set : ['libraries', 'more-libraries']
      test('@0@-@1@-@2@'.format(set, mode, name), python,
        args: [run, '--set=' + set, '--timeout=1200'],
        suite: set == 'libraries' and mode == 'first-call' and name == 'g1' ? left_to_ci : 'stress',
        kwargs: java_test,
      )
    endforeach
    test('capi-@0@-@1@'.format(mode, name), capi_tests[java_release],
      args: [collector, options.split()],
      protocol: 'tap',
      timeout: 0,
      suite: 'stress',
    )
  endforeach
endforeach

random_modes = ['-Xbatch -XX:CompileThreshold=200']
foreach mode, options : modes
  random_modes += options
endforeach
test('random-programs-compiled', python, args: [random, '100', '100', random_modes], timeout: 300)
test('random-programs-compiled-long', python,
  args: [random, '10000', '20000', random_modes, '-XX:CompileThreshold=100 ' + stressed],
  suite: 'stress',
  timeout: 0,
)

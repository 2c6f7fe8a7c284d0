test('translator', python, args: [files('translator_test.py'), launcher, jdk], timeout: 120)

random = [files('random_test.py'), launcher, jdk]
test('random-programs', python, args: [random, '0', '60', '-Xint'], timeout: 180)
# Collections at odd moments try the reference maps.
stressed = '-XX:GCStressInterval=997 -XX:+ZapUnusedHeapArea'
test('random-programs-stressed', python, args: [random, '60', '20', '-Xint ' + stressed, '-XX:CompileThreshold=100 ' + stressed], timeout: 180)
test('random-programs-long', python, args: [random, '1000', '2000', '-Xint'], suite: 'stress', timeout: 0)

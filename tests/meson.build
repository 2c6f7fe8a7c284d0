python = find_program('python3', required: false, disabler: true)

# Tests and the manual's commands run the tools of the JDK that the library came from.
test_env = environment(sanitizer_env)
test_env.prepend('PATH', jdk / 'bin')

# Long runs join the suite 'stress', which only `./dev stress` runs.
# Those of 'threads' also run under ThreadSanitizer, and those of 'unsanitized' under no sanitizer.
# Those of 'second-library' are the ones that CI runs again on the other release's class library.
add_test_setup('default',
  exclude_suites: sanitizer == '' ? ['stress'] : ['stress', 'unsanitized'],
  env: test_env,
  timeout_multiplier: sanitizer == '' ? 1 : 10,
  is_default: true,
)

# The suites of a test that CI runs, but that `./dev test` leaves out in order to stay short.
left_to_ci = sanitizer == '' ? ['stress', 'ci'] : []

# What the C library keeps for reuse would hide a leak.
no_libc_caches = {'GLIBC_TUNABLES': 'glibc.pthread.stack_cache_size=0:glibc.malloc.tcache_count=0'}

# What it takes to run a program on each class library.
foreach release, stamps : snapshots_by_release
  alias_target('library-' + release, launcher, stamps)
endforeach

test('layering', python, args: [files('layering_test.py'), meson.project_build_root()], depends: launcher)

subdir('gc')
subdir('runtime')
subdir('interp')
subdir('diagnostics')
subdir('java')
subdir('invariants')
subdir('snapshot')
subdir('verifier')
subdir('fuzz')
subdir('hostile')
subdir('capi')
if has_jit
  subdir('jit')
endif
subdir('faults')
subdir('soak')
subdir('hosts')
subdir('docs')
subdir('permissions')

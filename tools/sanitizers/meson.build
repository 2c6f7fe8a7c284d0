# Flags of the sanitized builds, which need Clang. See docs/testing.md.
sanitizer = {'address,undefined': 'asan', 'thread': 'tsan'}.get(get_option('b_sanitize'), '')
handler_args = []
sanitizer_env = {
  'GANGWAY_SANITIZER': sanitizer,
  'ASAN_OPTIONS': 'detect_leaks=1:allocator_may_return_null=1',
  'UBSAN_OPTIONS': 'print_stacktrace=1',
  'TSAN_OPTIONS': 'halt_on_error=1:die_after_fork=0:allocator_may_return_null=1',
}

if sanitizer != ''
  add_project_arguments('-gline-tables-only', '-fno-omit-frame-pointer', language: ['c', 'cpp'])
endif

if sanitizer == 'asan'
  add_project_arguments(
    '-D_GLIBCXX_ASSERTIONS',
    '-fsanitize=float-cast-overflow,fuzzer-no-link',
    '-fsanitize-coverage-allowlist=' + meson.current_source_dir() / 'coverage.txt',
    language: 'cpp',
  )
  add_project_arguments('-fno-sanitize-recover=all', language: ['c', 'cpp'])
  # The checks make a barrier look too big to inline, and its out parameter then costs the tail call.
  handler_args += ['-mllvm', '-inline-threshold=600']
elif sanitizer == 'tsan'
  # A hook at a handler's exit would cost it its tail call.
  handler_args += ['-mllvm', '-tsan-instrument-func-entry-exit=0']
endif

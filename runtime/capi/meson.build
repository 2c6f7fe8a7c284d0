runtime_sources += files(
  'config.cc',
  'declaration.cc',
  'diagnostics.cc',
  'embedding.cc',
  'entry.cc',
  'error.cc',
  'failures.cc',
  'field_access.cc',
  'handles.cc',
  'host_context.cc',
  'host_functions.cc',
  'lent_buffers.cc',
  'local_table.cc',
  'members.cc',
  'memory_classes.cc',
  'method_calls.cc',
  'notifications.cc',
  'pending.cc',
  'process.cc',
  'strings_and_arrays.cc',
  'tasks.cc',
  'timer.cc',
  'values.cc',
)

# Only the libraries have these. The launcher is a host like any other, with libstdc++'s.
allocation_lib = static_library('gangway_allocation', 'allocation_functions.cc',
  include_directories: root_inc,
  dependencies: absl_dep,
)
wraps = []
foreach operator : [
  '_ZdaPv',
  '_ZdaPvm',
  '_ZdlPv',
  '_ZdlPvSt11align_val_t',
  '_ZdlPvm',
  '_ZdlPvmSt11align_val_t',
  '_Znam',
  '_Znwm',
  '_ZnwmRKSt9nothrow_t',
  '_ZnwmSt11align_val_t',
]
  wraps += '--wrap=' + operator
endforeach

# The one file that catches a C++ exception: Abseil's, when it has no memory for a message.
status_lib = static_library('gangway_status', 'status.cc',
  include_directories: root_inc,
  dependencies: absl_dep,
  override_options: ['cpp_eh=default'],
)

base_lib = static_library('gangway_base',
  files(
    'check.cc',
    'cpu_account.cc',
    'lock_order.cc',
    'memory/off_heap_allocator.cc',
    'memory/reservation.cc',
    'os/code_pages.cc',
    'os/control_groups.cc',
    'os/cores.cc',
    'os/cpu_clock.cc',
    'os/memory_files.cc',
    'os/pages.cc',
    'os/quick_cpu_clock.cc',
    'os/system_memory.cc',
    'os/threads.cc',
    'os/write_signals.cc',
    'text.cc',
  ),
  implicit_include_directories: false,
  include_directories: root_inc,
  cpp_pch: precompiled_header,
  dependencies: [absl_dep, threads_dep],
)

base_dep = declare_dependency(
  link_with: [status_lib, base_lib],
  include_directories: root_inc,
  dependencies: [absl_dep, threads_dep],
)

# Only the libraries have these. The launcher is a host like any other, with libstdc++'s.
allocation_lib = static_library('gangway_allocation', 'memory/allocation_functions.cc',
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

runtime_sources += files(
  'descriptor_wait.cc',
  'java_thread.cc',
  'lifecycle.cc',
  'lock_waits.cc',
  'monitors.cc',
  'parking.cc',
  'scoped_access.cc',
  'task.cc',
  'thread_list.cc',
  'thread_starter.cc',
  'vm_stack.cc',
  'wait_queue.cc',
)

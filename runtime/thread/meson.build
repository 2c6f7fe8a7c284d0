runtime_sources += files(
  'lock_waits.cc',
  'scoped_access.cc',
  'task.cc',
  'descriptor_wait.cc',
  'wait_queue.cc',
  'vm_stack.cc',
  'thread_starter.cc',
  'thread_list.cc',
  'parking.cc',
  'monitors.cc',
  'lifecycle.cc',
  'java_thread.cc',
)

runtime_sources += files(
  'gc_notifier.cc',
  'hooks.cc',
  'low_memory_detector.cc',
  'service_thread.cc',
)

runtime_sources += files(
  'gc_notifier.cc',
  'low_memory_detector.cc',
  'service_thread.cc',
)

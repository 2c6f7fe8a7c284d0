runtime_sources += files(
  'format.cc',
  'snapshot.cc',
)

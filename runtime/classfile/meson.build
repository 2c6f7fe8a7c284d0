runtime_sources += files('modified_utf8.cc')

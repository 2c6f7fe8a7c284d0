launcher_sources += files('compare_collectors.cc')

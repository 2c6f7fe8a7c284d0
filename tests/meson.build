if fs.exists('gc/meson.build')
  subdir('gc')
endif
subdir('runtime')

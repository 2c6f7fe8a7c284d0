# These files find the rest from their own place, so the installed tree can be moved.
libdir = get_option('libdir')
prefix_from_libdir = []
foreach folder : libdir.split('/')
  prefix_from_libdir += '..'
endforeach
private_libs = run_command('pkg-config', '--libs', absl_modules, 'libdeflate', 'libunwind', 'zlib', check: true)

package = {
  'VERSION': meson.project_version(),
  'MAJOR': major_version,
  'LIBDIR': libdir,
  'INCLUDEDIR': get_option('includedir'),
  'PREFIX_FROM_LIBDIR': '/'.join(prefix_from_libdir),
  'PRIVATE_LIBS': private_libs.stdout().strip() + ' -lboost_context -lstdc++ -lm',
}
foreach name, folder : {
  'gangway.pc': 'pkgconfig',
  'gangwayConfig.cmake': 'cmake/gangway',
  'gangwayConfigVersion.cmake': 'cmake/gangway',
}
  configure_file(input: name + '.in', output: name, configuration: package, install_dir: libdir / folder)
endforeach

# These files find the rest from their own place, so the installed tree can be moved.
libdir = get_option('libdir')
prefix_from_libdir = []
foreach folder : libdir.split('/')
  prefix_from_libdir += '..'
endforeach
private_libs = run_command('pkg-config', '--static', '--libs', absl_modules, 'libdeflate', 'libmd', 'libunwind', 'zlib', check: true)
install_data('static_unwinder.ld', rename: 'libgcc_s.a', install_dir: libdir / 'gangway/link')

package = {
  'VERSION': meson.project_version(),
  'MAJOR': major_version,
  'LIBDIR': libdir,
  'INCLUDEDIR': get_option('includedir'),
  'PREFIX_FROM_LIBDIR': '/'.join(prefix_from_libdir),
  # The compiler's unwinder comes before libunwind, or the host's pthread_exit would skip destructors.
  'PRIVATE_LIBS': '-lgcc_s ' + private_libs.stdout().strip() + ' -lboost_context -lstdc++ -lm',
}
foreach name, folder : {
  'gangway.pc': 'pkgconfig',
  'gangwayConfig.cmake': 'cmake/gangway',
  'gangwayConfigVersion.cmake': 'cmake/gangway',
}
  configure_file(input: name + '.in', output: name, configuration: package, install_dir: libdir / folder)
endforeach

# Makes the VM's java.home from an installed JDK; see docs/class-library.md.
jdk = get_option('jdk')
if jdk == ''
  debian_cpu = {'x86_64': 'amd64', 'aarch64': 'arm64'}.get(build_machine.cpu_family(), 'unknown')
  jdk = '/usr/lib/jvm/java-17-openjdk-' + debian_cpu
endif
javac = find_program(jdk / 'bin/javac')
# Tells the scripts that test and measure where the JDK is.
configure_file(output: 'jdk.json', input: 'jdk.json.in', configuration: {'HOME': jdk})

jdk_fingerprint = custom_target('jdk_fingerprint',
  output: 'jdk_fingerprint.txt',
  command: [find_program('fingerprint_jdk.sh'), jdk, '@OUTPUT@'],
  build_always_stale: true,
)

# RandomGenerator.getDefault is in java.base, but its algorithm is in jdk.random.
image_modules = get_option('modules') + ['jdk.random']
# The VM's java.home: lib/gangway beside its binary, or one folder up from it.
java_home = meson.project_build_root() / 'lib/gangway'
class_library = custom_target('class_library',
  input: jdk_fingerprint,
  output: 'class_library.stamp',
  command: [find_program('make_image.sh'), jdk, ','.join(image_modules), java_home, '@OUTPUT@'],
  build_by_default: true,
)
meson.add_install_script('install_image.sh', java_home, get_option('libdir'))

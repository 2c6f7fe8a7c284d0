# Makes the VM's java.home from an installed JDK; see docs/class-library.md.
find_jdks = run_command('find_jdks.sh', meson.project_build_root(), get_option('jdk'), check: false)
if find_jdks.returncode() != 0
  error(find_jdks.stderr())
elif find_jdks.stdout() == ''
  error('No JDK of OpenJDK 25 or 17 was found. Install one, such as openjdk-25-jdk-headless, ' +
        'or name its folder with -Djdk=FOLDER or JAVA_HOME.')
endif
jdk_lines = find_jdks.stdout().strip().split('\n')
add_commands = find_program('add_commands.sh')
make_jar_script = find_program('../make_jar.sh')

# The first library is the one that ships. One runtime serves both releases, so a second library
# needs only an image, snapshots and the tests' jars of its own.
libraries = []
jdks_as_json = []
foreach line : jdk_lines
  release = line.substring(0, 2)
  library = {
    'release': release,
    'jdk': line.substring(3),
    # Ends the names of what is made for it.
    'suffix': libraries.length() == 0 ? '' : '-' + release,
  }
  library += {
    # A VM finds lib/gangway by itself, and takes any other java.home from --java-home.
    'java_home': meson.project_build_root() / 'lib/gangway' + library['suffix'],
    'make_jar': [make_jar_script, library['jdk'], '@OUTPUT@', '-source', release, '@INPUT@'],
  }
  fingerprint = custom_target(
    output: 'jdk_fingerprint' + library['suffix'] + '.txt',
    command: [find_program('fingerprint_jdk.sh'), library['jdk'], '@OUTPUT@'],
    build_always_stale: true,
  )
  image = custom_target(
    input: fingerprint,
    output: 'class_library' + library['suffix'] + '.stamp',
    command: [
      find_program('make_image.sh'), library['jdk'], ','.join(get_option('modules')),
      library['java_home'], '@OUTPUT@',
    ],
    depend_files: 'ModulesToJars.java',
    build_by_default: library['suffix'] == '',
  )
  libraries += library + {'image': image}
  jdks_as_json += '"@0@": "@1@"'.format(release, library['jdk'])
  summary(libraries.length() == 1 ? 'Class library' : 'Second library, for tests', line)
endforeach

jdk = libraries[0]['jdk']
java_release = libraries[0]['release']
java_home = libraries[0]['java_home']
class_library = libraries[0]['image']
make_jar = libraries[0]['make_jar']
javac = find_program(jdk / 'bin/javac')

# ./dev configures the build again when it would choose otherwise.
configure_file(output: 'jdks.txt', command: ['printf', '%s\n', jdk_lines], capture: true)
# Tells the scripts that test and measure which JDKs were chosen.
configure_file(output: 'jdk.json', input: 'jdk.json.in',
  configuration: {'HOME': jdk, 'RELEASE': java_release, 'JDKS': ', '.join(jdks_as_json)},
)

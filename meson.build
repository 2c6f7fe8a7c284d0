project('gangway', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: [
    'buildtype=release',
    'optimization=2',
    'b_ndebug=if-release',
    'c_std=c11',
    'cpp_std=c++20',
    'cpp_eh=none',
    'warning_level=2',
    'werror=true',
    'libdir=lib',
  ],
)

cpp = meson.get_compiler('cpp')

add_project_arguments(
  '-fvisibility=hidden',
  '-fvisibility-inlines-hidden',
  '-fno-semantic-interposition',
  # Any other model may call malloc, and abort if that fails, in a library loaded by dlopen.
  '-ftls-model=initial-exec',
  # The heap's bytes are read as whatever type a field has.
  '-fno-strict-aliasing',
  # Either would add instructions to every handler of the interpreter.
  '-fno-stack-protector',
  cpp.get_supported_arguments('-fcf-protection=none'),
  # Java rounds after each floating-point operation.
  '-ffp-contract=off',
  # Clang then checks the annotations of base/mutex.h.
  cpp.get_supported_arguments('-Wthread-safety'),
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  language: 'cpp',
)

add_project_arguments('-Wno-unused-parameter', '-Wno-missing-field-initializers', language: 'c')

# The compiler makes code for x86-64 alone, and ThreadSanitizer cannot see what that code orders.
has_jit = get_option('jit') and host_machine.cpu_family() == 'x86_64' and get_option('b_sanitize') != 'thread'
add_project_arguments('-DGANGWAY_JIT=@0@'.format(has_jit.to_int()), language: ['c', 'cpp'])

subdir('tools/sanitizers')

root_inc = include_directories('.')
threads_dep = dependency('threads')

absl_modules = [
  'absl_flat_hash_map', 'absl_flat_hash_set', 'absl_inlined_vector', 'absl_status',
  'absl_statusor', 'absl_str_format', 'absl_strings', 'absl_time',
]

# Debian's static Abseil is not position-independent, so the shared library links the shared one.
# That loads some 35 libraries and takes 2 ms, which the launcher saves by linking statically.
absl_shared = []
absl_static = []
foreach module : absl_modules
  absl_shared += dependency(module, include_type: 'system')
  absl_static += dependency(module, include_type: 'system', static: true)
endforeach
absl_dep = declare_dependency(dependencies: absl_shared)
zlib_dep = dependency('zlib')
# Only libdeflate's checksums and libmd's block functions are used, which are too small to be worth
# loading a library for.
libdeflate_dep = dependency('libdeflate', static: true)
libmd_dep = dependency('libmd', static: true)
boost_context_dep = dependency('boost', modules: 'context')
libunwind_dep = dependency('libunwind')

# libunwind has functions of the same names as the compiler's unwinder, which must come first.
shared_deps = [cpp.find_library('gcc_s'), absl_dep, boost_context_dep, libdeflate_dep, libmd_dep, libunwind_dep, threads_dep, zlib_dep]
static_deps = declare_dependency(
  dependencies: [
    absl_static,
    dependency('boost', modules: 'context', static: true),
    libdeflate_dep,
    libmd_dep,
    # Debian's static libunwind cannot go into a position-independent executable.
    libunwind_dep,
    dependency('zlib', static: true),
    threads_dep,
  ],
  link_args: ['-static-libstdc++', '-static-libgcc'],
)

precompiled_header = '../tools/pch/libraries.h'
subdir('base')
subdir('gc')
subdir('runtime')
subdir('interp')
engine_dep = interp_dep
jit_objects = []
if has_jit
  subdir('jit')
endif
subdir('tools/assembly')

# The whole VM, to be linked with either shared_deps or static_deps.
vm_objects = [
  status_lib.extract_all_objects(recursive: false),
  base_lib.extract_all_objects(recursive: false),
  gc_lib.extract_all_objects(recursive: false),
  runtime_lib.extract_all_objects(recursive: false),
  build_key_lib.extract_all_objects(recursive: false),
  interp_lib.extract_all_objects(recursive: false),
  jit_objects,
  assembly_lib.extract_all_objects(recursive: false),
]

subdir('tools')

launcher = executable('gangway', launcher_sources,
  objects: vm_objects,
  include_directories: root_inc,
  dependencies: static_deps,
  link_depends: snapshots,
  install: true,
)

# Completes each library's folder, so that it can be a script's JAVA_HOME.
commands = []
foreach library : libraries
  commands += custom_target(
    input: [launcher, rehearsal],
    output: 'commands' + library['suffix'] + '.stamp',
    command: [add_commands, library['java_home'], '@INPUT@', '@OUTPUT@'],
    depends: snapshots_by_release[library['release']],
    build_by_default: library['suffix'] == '',
  )
endforeach
meson.add_install_script('tools/image/install_image.sh',
  java_home, get_option('libdir'), get_option('bindir'), rehearsal,
)

library_objects = [vm_objects, allocation_lib.extract_all_objects(recursive: false)]
major_version = meson.project_version().split('.')[0]
exports = meson.current_source_dir() / 'tools/package/exports.map'
shared_gangway = shared_library('gangway',
  objects: library_objects,
  dependencies: shared_deps,
  # Host threads call into it as they exit, so it must stay loaded.
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete', '-Wl,' + ','.join(wraps)],
  link_depends: [exports, snapshots],
  link_language: 'cpp',
  version: meson.project_version(),
  soversion: major_version,
  install: true,
)
sealed_object = custom_target('sealed_object',
  input: library_objects,
  output: 'gangway.o',
  command: [find_program('tools/package/seal.sh'), '@OUTPUT@', wraps, '@INPUT@'],
)
static_gangway = static_library('gangway', sealed_object, install: true)
install_headers('runtime/include/gangway.h')
alias_target('libgangway', shared_gangway, static_gangway)
subdir('tools/package')

gangway_dep = declare_dependency(
  link_with: shared_gangway,
  include_directories: include_directories('runtime/include'),
  sources: [class_library, snapshots],
)
meson.override_dependency('gangway', gangway_dep)
subdir('tools/superinstructions')

if not meson.is_subproject()
  gtest_main_dep = dependency('gtest_main', include_type: 'system')
  subdir('examples')
  subdir('tools/bench')
  subdir('tests')
endif

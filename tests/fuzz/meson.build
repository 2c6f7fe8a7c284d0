seed_programs = files('../verifier/Samples.java', 'Mutants.java')
foreach name : [
  'Arithmetic',
  'ArraysAndFields',
  'Concatenation',
  'ControlFlow',
  'Handles',
  'Initialization',
  'Lambdas',
  'NullMessages',
  'Operands',
  'Probe',
  'Records',
  'Reflection',
  'VarHandles',
]
  seed_programs += files('../java/programs' / name + '.java')
endforeach
seeds = custom_target('seeds', input: seed_programs, output: 'seeds.jar', command: make_jar)
small_jar = custom_target('small_jar', input: 'Entry.java', output: 'small.jar', command: make_jar)

fuzz_targets = static_library('fuzz_targets',
  files(
    '../../tools/launcher/argument_file.cc',
    '../../tools/launcher/command_line.cc',
    'class_model.cc',
    'class_mutator.cc',
    'class_target.cc',
    'code_mutator.cc',
    'options_target.cc',
    'target.cc',
  ),
  cpp_args: [
    '-DSEEDS="@0@"'.format(seeds.full_path()),
    '-DSMALL_JAR="@0@"'.format(small_jar.full_path()),
  ],
  dependencies: assembly_dep,
  override_options: ['optimization=1'],
)
fuzz_program = {
  'link_with': fuzz_targets,
  'objects': vm_objects,
  'include_directories': root_inc,
  'dependencies': shared_deps,
}
fuzz_test = {'depends': [seeds, small_jar, snapshots], 'workdir': meson.current_build_dir()}

fuzz_slice = executable('fuzz_slice', 'slice_main.cc', kwargs: fuzz_program)
test('fuzz-classes-slice', fuzz_slice, args: ['--classes', '10000'], timeout: 600, kwargs: fuzz_test)
test('fuzz-options-slice', fuzz_slice, args: ['--options', '5000'], timeout: 600, kwargs: fuzz_test)

if sanitizer == 'asan'
  fuzzer = executable('fuzzer', 'libfuzzer_main.cc', link_args: '-fsanitize=fuzzer', kwargs: fuzz_program)
  one_input = seeds.full_path() + '.classes/Arithmetic.class'
  test('fuzz-one-input', fuzzer, args: ['--classes', one_input], kwargs: fuzz_test)
  foreach name, longest : {'classes': 32768, 'options': 2048}
    test('fuzz-' + name, fuzzer,
      args: [
        '--' + name,
        '-max_total_time=1200',
        '-max_len=@0@'.format(longest),
        '-timeout=60',
        # A live VM has pointers where the check cannot see them. It still runs at the end.
        '-detect_leaks=0',
        '-print_final_stats=1',
        name + '-corpus',
      ],
      suite: ['stress', 'fuzz'],
      timeout: 0,
      kwargs: fuzz_test,
    )
  endforeach
endif

runtime_sources += files(
  'application_loader.cc',
  'class_path_wildcards.cc',
  'access_checks.cc',
  'loader_constraints.cc',
  'verifier/context.cc',
  'verifier/stack_map.cc',
  'verifier/structure.cc',
  'verifier/type_checker.cc',
  'verifier/type_inference.cc',
  'verifier/type_machine.cc',
  'verifier/verifier.cc',
)

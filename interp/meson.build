interp_support_sources = files(
  'exec/calls.cc',
  'exec/interpreter.cc',
  'exec/objects.cc',
  'exec/patching.cc',
  'exec/saving_frames.cc',
  'exec/unwinding.cc',
  'isa/code.cc',
  'isa/op_list_checks.cc',
  'translate/branches.cc',
  'translate/bytecode_survey.cc',
  'translate/calls.cc',
  'translate/disassembler.cc',
  'translate/emitter.cc',
  'translate/encoder.cc',
  'translate/graph_checker.cc',
  'translate/linkage.cc',
  'translate/liveness.cc',
  'translate/members.cc',
  'translate/method_builder.cc',
  'translate/operand_stack.cc',
  'translate/optimizer.cc',
  'translate/profile.cc',
  'translate/translator.cc',
  'translate/values.cc',
)

# Handlers are joined by tail calls, which only an optimising compiler turns into jumps.
interp_lib = static_library('gangway_interp', interp_support_sources, 'exec/handlers.cc',
  implicit_include_directories: false,
  cpp_pch: precompiled_header,
  dependencies: runtime_dep,
  # Java's square root of a negative number sets no errno.
  cpp_args: ['-fno-math-errno', handler_args],
  override_options: ['optimization=2'],
)
interp_dep = declare_dependency(link_with: interp_lib, dependencies: runtime_dep)

cpp.has_header('xbyak/xbyak.h', required: true)
jit_args = ['-DXBYAK_NO_EXCEPTION', '-DXBYAK_NO_OP_NAMES']
# Only its header is used at build time. The library is loaded if --disassemble needs it.
if cpp.has_header_symbol('Zydis/Zydis.h', 'ZydisDisassembleIntel')
  zydis_version = []
  foreach part : ['MAJOR', 'MINOR']
    zydis_version += cpp.compute_int('ZYDIS_VERSION_@0@(ZYDIS_VERSION)'.format(part),
      prefix: '#include <Zydis/Zydis.h>').to_string()
  endforeach
  jit_args += '-DGANGWAY_ZYDIS="libZydis.so.@0@"'.format('.'.join(zydis_version))
endif

# Its transitions end in tail calls, as the interpreter's handlers do.
jit_lib = static_library('gangway_jit',
  files(
    'build/calls.cc',
    'build/control.cc',
    'build/instructions.cc',
    'build/intrinsics.cc',
    'build/source.cc',
    'build/text.cc',
    'code/code_space.cc',
    'emit/site_writer.cc',
    'ir/graph.cc',
    'ir/printer.cc',
    'ir/verifier.cc',
    'ir/zone.cc',
    'passes/barriers.cc',
    'passes/dead_code.cc',
    'passes/folding.cc',
    'passes/hoist.cc',
    'passes/layout.cc',
    'passes/loops.cc',
    'passes/range_checks.cc',
    'passes/simplifier.cc',
    'passes/simplify.cc',
    'regalloc/lifetimes.cc',
    'regalloc/linear_scan.cc',
    'regalloc/moves.cc',
    'tier/code_store.cc',
    'tier/compiler.cc',
    'tier/compiler_threads.cc',
    'tier/exits.cc',
    'tier/log.cc',
    'tier/runs.cc',
    'tier/tier.cc',
    'tier/transitions.cc',
    'x64/arithmetic.cc',
    'x64/assembler.cc',
    'x64/branches.cc',
    'x64/calls.cc',
    'x64/disassembler.cc',
    'x64/emitter.cc',
    'x64/memory.cc',
    'x64/stubs.cc',
    'x64/target.cc',
  ),
  implicit_include_directories: false,
  cpp_pch: precompiled_header,
  dependencies: interp_dep,
  cpp_args: [jit_args, handler_args],
  override_options: ['optimization=2'],
)

engine_dep = declare_dependency(link_with: jit_lib, dependencies: interp_dep)
jit_objects = jit_lib.extract_all_objects(recursive: false)

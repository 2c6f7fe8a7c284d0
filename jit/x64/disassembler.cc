// Zydis is loaded only when it is needed, so that no program depends on it or waits for it.

#include <dlfcn.h>

#include "base/text.h"

#ifdef GANGWAY_ZYDIS
#include <Zydis/Zydis.h>
#endif
#include "jit/x64/target.h"

namespace gangway::jit {

#ifdef GANGWAY_ZYDIS
std::string Disassemble(std::span<const uint8_t> instructions) {
  static void* const library = dlopen(GANGWAY_ZYDIS, RTLD_NOW | RTLD_LOCAL);
  const auto disassemble = reinterpret_cast<decltype(&ZydisDisassembleIntel)>(
      library != nullptr ? dlsym(library, "ZydisDisassembleIntel") : nullptr);
  if (disassemble == nullptr)
    return "  Machine code is shown once " GANGWAY_ZYDIS " is installed.\n";
  std::string text;
  for (size_t offset = 0; offset < instructions.size();) {
    ZydisDisassembledInstruction instruction;
    const bool is_valid =
        ZYAN_SUCCESS(disassemble(ZYDIS_MACHINE_MODE_LONG_64, offset, &instructions[offset],
                                 instructions.size() - offset, &instruction));
    text += Format("  %04zx  %s\n", offset, is_valid ? instruction.text : "(data)");
    offset += is_valid ? instruction.info.length : 1;
  }
  return text;
}
#else
std::string Disassemble(std::span<const uint8_t> /*instructions*/) {
  return "  Machine code is shown if Gangway is built with libzydis-dev.\n";
}
#endif

}  // namespace gangway::jit

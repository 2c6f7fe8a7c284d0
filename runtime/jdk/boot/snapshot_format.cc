#include "runtime/jdk/boot/snapshot_format.h"

#include "base/memory/reservation.h"
#include "base/text.h"
#include "runtime/classfile/jimage.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {

std::string PropertyEntry(std::string_view name, std::string_view value) {
  return Cat('\0', name, '=', value, '\0');
}

uint64_t LibraryKey(const Vm& vm) {
  const std::span<const uint8_t> bytes = vm.image().bytes();
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return uint64_t{HashText(text.substr(0, kKiB))} << 32 ^ bytes.size();
}

std::string SnapshotPath(const Vm& vm) {
  return Cat(vm.options().java_home, "/lib/boot",
             8 * gc::ReferenceSize(vm.options().heap.collector), ".snapshot");
}

}  // namespace gangway

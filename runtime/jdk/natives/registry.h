// Binds the class library's methods to C++, by name and descriptor. A Method
// keeps only the number of its entry, which is the same in every process.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_REGISTRY_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_REGISTRY_H_

#include <span>
#include <string_view>

#include "runtime/object/class.h"
#include "runtime/object/slot.h"

namespace gangway {

class JavaThread;

struct LeafResult {
  Slot value;
  bool done;
};

using NativeFunction = Slot (*)(JavaThread& thread, Slot* arguments, const void* data);
using LeafFunction = LeafResult (*)(JavaThread& thread, Slot* arguments);

struct NativeEntry {
  std::string_view type;
  std::string_view name;
  std::string_view descriptor;
  NativeFunction native;
  LeafFunction leaf;
};

// Each file of natives defines a function that returns its entries, and names
// it in runtime/jdk/natives/tables.inc.
using NativeTable = std::span<const NativeEntry>;

struct NativeBinding {
  NativeFunction function = nullptr;
  const void* data = nullptr;  // For the library's natives, the Method.
};

// Sets Method::native and Method::leaf, in a library class being defined.
void BindLibraryMethods(Class& type);
// The value of Method::native that stands for an entry; 0 if there is none.
uint16_t NativeNumber(std::string_view type, std::string_view name);

LeafFunction LeafOf(const Method& method);
// Throws UnsatisfiedLinkError, and gives no function, if the method is unbound.
NativeBinding BindNative(JavaThread& thread, Method& method);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_REGISTRY_H_

// Binds methods of the class library to the C++ functions that implement them (see native.h).
//
// Each file of natives has a constant table of entries, and tables.inc lists the tables. As a class
// of the library is defined, each of its methods that has an entry is given that entry's number. A
// Method keeps the number and not the function's address, because the number is the same in every
// process and so can lie in the boot snapshot.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_REGISTRY_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_REGISTRY_H_

#include <span>
#include <string_view>
#include <vector>

#include "runtime/jdk/bindings/release.h"
#include "runtime/object/class.h"
#include "runtime/object/slot.h"

namespace gangway {

class JavaThread;

struct LeafResult {
  Slot value;
  bool done;  // False if the leaf has declined, so that the method must be called in the usual way.
};

// `arguments` are the method's slots, with the receiver first.
using NativeFunction = Slot (*)(JavaThread& thread, Slot* arguments, const void* data);
using LeafFunction = LeafResult (*)(JavaThread& thread, Slot* arguments);

// A method may have one entry with a native and another with a leaf.
struct NativeEntry {
  std::string_view type;
  std::string_view name;
  // Empty for a method that the VM makes up. It is a C string so that an entry fits in 64 bytes:
  // the tables hold addresses, so every process has its own copy of them.
  const char* descriptor;
  NativeFunction native;
  LeafFunction leaf;

  jdk::Presence presence = jdk::kAlways;
  // The rest is for CheckNatives. A descriptor does not say whether there is a receiver, so these
  // two tell for which kinds of method the function's parameters would be right.
  bool fits_static_method = true;
  bool fits_instance_method = true;
};

using NativeTable = std::span<const NativeEntry>;

struct NativeBinding {
  NativeFunction function = nullptr;
  // Passed to the function. It lies in the metaspace, and for the library's natives is the Method.
  const void* data = nullptr;
};

// A copy of the entries of all tables, to be checked against the library.
std::vector<NativeEntry> AllNativeEntries();

// Sets Method::native and Method::leaf, in a class of the library that is being defined.
void BindLibraryMethods(JavaThread& thread, Class& type);
// The value of Method::native that stands for the named entry, or 0 if there is none.
uint16_t NativeNumber(std::string_view type, std::string_view name);

// Null if the method has no leaf.
LeafFunction LeafOf(const Method& method);
// Finds the function behind a native method: the VM's own, or one that the host has bound. If there
// is none, it throws UnsatisfiedLinkError and the binding is empty.
NativeBinding BindNative(JavaThread& thread, Method& method);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_REGISTRY_H_

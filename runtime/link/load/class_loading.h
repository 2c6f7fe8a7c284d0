// Finds classes by name, and defines them from bytes (JVMS 5.3). Names have slashes. A Class* stays
// valid while its mirror, its loader or one of its instances is reachable.
#ifndef GANGWAY_RUNTIME_LINK_LOAD_CLASS_LOADING_H_
#define GANGWAY_RUNTIME_LINK_LOAD_CLASS_LOADING_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// The LoaderData of a ClassLoader, which is made on first use. A null loader is the boot loader.
LoaderData* LoaderDataOf(JavaThread& thread, Handle loader);
// Null for the boot loader.
Object* LoaderObject(JavaThread& thread, const LoaderData& loader);

// What `loader` already answers for a name, arrays included. Reaches no safepoint.
Class* FindLoadedClass(JavaThread& thread, const LoaderData& loader, std::string_view name);
// Null with nothing pending when the class library has no such class.
Class* LoadBootClassOrNull(JavaThread& thread, std::string_view name);
// As Class.forName, for which a missing class is a ClassNotFoundException.
Class* LoadClass(JavaThread& thread, LoaderData& loader, std::string_view name);
// As a reference from bytecode, for which a missing class is a NoClassDefFoundError.
Class* RequireClass(JavaThread& thread, LoaderData& loader, std::string_view name);
inline Class* RequireBootClass(JavaThread& thread, std::string_view name) {
  return RequireClass(thread, *thread.universe().boot_loader, name);
}
// Takes a descriptor, such as "I", "V", "[I" or "Ljava/lang/String;".
Class* RequireType(JavaThread& thread, LoaderData& loader, std::string_view descriptor);
Class* ArrayClassOf(JavaThread& thread, Class& component);
Object* NewArrayOf(JavaThread& thread, Class& element, int32_t length);

struct Definition {
  std::span<const uint8_t> bytes;       // Outside the heap. They are copied.
  std::string_view expected_name = {};  // Empty to accept any.
  Handle protection_domain = {};
  Handle class_data = {};
  uint16_t flags = 0;          // Of Class::kHidden, kTrusted and kPrivileged.
  bool weak = false;           // A hidden class that may be unloaded before its loader.
  Class* nest_host = nullptr;  // For a hidden class that joins a nest.
  // The VM has read it from a file, for a loader that is never unloaded. Other VMs may well have
  // too.
  bool is_shareable = false;
};

// `mirror` receives the mirror, without which a weak hidden class would not last.
Class* DefineClass(JavaThread& thread, LoaderData& loader, const Definition& definition,
                   Local& mirror);

// Holds Vm::metadata_mutex(), so `visit` must not reach a safepoint.
void ForEachClass(JavaThread& thread, absl::FunctionRef<void(Class&)> visit);
// Frees the classes and loaders that the collector found unreachable.
void UnloadClasses(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LOAD_CLASS_LOADING_H_

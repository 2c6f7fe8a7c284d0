#include "runtime/jdk/by_name.h"

#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

const Field* FindOldestField(const Class& type, std::string_view name) {
  const Field* inherited = type.super != nullptr ? FindOldestField(*type.super, name) : nullptr;
  return inherited != nullptr ? inherited : type.FindField(name);
}

Method* RequireMethod(JavaThread& thread, const Class& type, std::string_view name,
                      std::string_view descriptor) {
  Method* method = LookUpMethod(type, name, descriptor);
  if (method == nullptr)
    return Throw(thread, kNoSuchMethodError, Cat(type.JavaName(), ".", name, descriptor));
  return method;
}

}  // namespace

const Field& LibraryField(const Class& type, std::string_view name) {
  const Class* library = &type;
  while (!library->loader->is_library()) library = library->super;
  const Field* field = FindOldestField(*library, name);
  GW_CHECK(field != nullptr);
  return *field;
}

Method* LibraryMethod(JavaThread& thread, std::string_view type, std::string_view name,
                      std::string_view descriptor) {
  Class* holder = RequireBootClass(thread, type);
  if (holder == nullptr || !InitializeClass(thread, *holder)) return nullptr;
  return RequireMethod(thread, *holder, name, descriptor);
}

Method* VirtualMethod(JavaThread& thread, Handle receiver, std::string_view name,
                      std::string_view descriptor) {
  // Starting from the library's own declaration, a guest's private or static
  // method of the same name cannot take its place.
  Class& type = thread.ClassOf(*receiver);
  const Class* library = &type;
  while (!library->loader->is_library()) library = library->super;
  Method* resolved = LookUpMethod(*library, name, descriptor);
  if (resolved == nullptr) resolved = RequireMethod(thread, type, name, descriptor);
  if (resolved == nullptr) return nullptr;
  if (resolved->is_static()) {
    return Throw(thread, kIncompatibleClassChangeError,
                 Cat("Expecting non-static method '", resolved->Describe(), "'"));
  }
  return SelectMethod(thread, type, *resolved);
}

}  // namespace gangway

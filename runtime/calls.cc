#include "runtime/calls.h"

#include "runtime/engine.h"
#include "runtime/link/class_loading.h"
#include "runtime/link/dispatch.h"
#include "runtime/link/initialization.h"
#include "runtime/object/exceptions.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

Method* RequireMethod(JavaThread& thread, const Class& type, std::string_view name,
                      std::string_view descriptor) {
  Method* method = LookUpMethod(type, name, descriptor);
  if (method == nullptr)
    return Throw(thread, kNoSuchMethodError, Cat(type.JavaName(), ".", name, descriptor));
  return method;
}

}  // namespace

Slot Invoke(JavaThread& thread, Method& method, std::span<const Slot> arguments) {
  return thread.vm().engine().Invoke(thread, method, arguments);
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

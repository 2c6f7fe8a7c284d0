// Links a call site or makes a constant by calling the Java code of java.lang.invoke. This is the
// general path, which can link anything. The short cuts share its resolution of types.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_UPCALLS_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_UPCALLS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// Loads the class that a field descriptor names, and checks that `from` may use it.
Class* ResolveType(JavaThread& thread, Class& from, std::string_view descriptor);

// The classes that a method descriptor names.
struct Signature {
  std::vector<Class*> parameters;
  Class* result = nullptr;
};
// Applies ResolveType to each part of a method descriptor.
[[nodiscard]] bool ResolveSignature(JavaThread& thread, Class& from, std::string_view descriptor,
                                    Signature& signature);

// Throws unless the method is static exactly when a handle of this kind needs that.
[[nodiscard]] bool CheckHandleKind(JavaThread& thread, const Method& method,
                                   classfile::HandleKind kind);

// These link an invokedynamic and a signature-polymorphic call, whose constant is at `index`. Each
// gives the target of a LinkedSite, and sets its appendix.
Method* LinkDynamicInLibrary(JavaThread& thread, Class& from, uint16_t index, Local& appendix);
Method* LinkPolymorphicInLibrary(JavaThread& thread, Class& from, uint16_t index, Local& appendix);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_UPCALLS_H_

// Asks java.lang.invoke to link a site: the general path, which can link anything.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_UPCALLS_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_UPCALLS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

inline constexpr std::string_view kMethodHandleName = "java/lang/invoke/MethodHandle";
inline constexpr std::string_view kVarHandleName = "java/lang/invoke/VarHandle";

// Loads the class that a field descriptor names, and checks that `from` may use it.
Class* ResolveType(JavaThread& thread, Class& from, std::string_view descriptor);

struct Signature {
  std::vector<Class*> parameters;
  Class* result = nullptr;
};
[[nodiscard]] bool ResolveSignature(JavaThread& thread, Class& from, std::string_view descriptor,
                                    Signature& signature);

// Throws unless the method is static exactly when a handle of this kind needs that.
[[nodiscard]] bool CheckKind(JavaThread& thread, const Method& method, classfile::HandleKind kind);

// Each gives the target of a LinkedSite, and sets its appendix.
Method* LinkDynamicInLibrary(JavaThread& thread, Class& from, uint16_t index, Local& appendix);
Method* LinkPolymorphicInLibrary(JavaThread& thread, Class& from, uint16_t index, Local& appendix);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_UPCALLS_H_

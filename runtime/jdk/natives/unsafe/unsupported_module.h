// Makes the module jdk.unsupported safe for a guest that is not trusted. A trusted guest gets it
// as it is.
//
// Two of its classes, sun.misc.Unsafe and sun.reflect.ReflectionFactory, only pass each call on to
// an object of java.base that can do anything. In a VM that is not trusted, the static field that
// holds that object is null, so their bytecode can do nothing, whichever way it is called and
// whatever an update of the library adds to it. Natives that check their arguments replace the
// methods that can be made safe, and every other public method refuses.
//
// The choice is made as a class is defined. That is enough because the boot snapshot has neither
// class, and the template of a trusted VM takes only trusted tenants.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_UNSUPPORTED_MODULE_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_UNSUPPORTED_MODULE_H_

#include <string_view>

#include "runtime/object/class.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Call it for each class of the library, once its methods have been bound to their natives.
void AdaptToTrust(JavaThread& thread, Class& type);

// The module's packages are open to reflection, so any guest can get a Lookup in them. A class that
// it defined there would count as the library's, and could use the internal Unsafe. This throws
// SecurityException, and gives false, if `lookup` is in such a package and the guest is not
// trusted.
[[nodiscard]] bool CheckDefiningBeside(JavaThread& thread, const Class& lookup);

// Whether reflection leaves out the field. Libraries look for Buffer.address to learn whether they
// can use raw addresses, and some of them never expect a refusal once they have found it.
bool IsHiddenFromGuest(JavaThread& thread, const Field& field);

// Throws the SecurityException for something that only a trusted guest may do.
Thrown RefuseUntrusted(JavaThread& thread, std::string_view what);

// Whether an instance of `type` may exist without any constructor having run.
bool MayStayUnconstructed(const Universe& universe, const Class& type);

// The name under which the tables list the natives that AdaptToTrust binds to many methods.
inline constexpr std::string_view kRefusals = "<refusals>";

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_UNSUPPORTED_MODULE_H_

// Asks the library to run the bootstrap method of a call site or of a dynamic constant. 17 also
// wants to know the index of the constant.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_BOOTSTRAP_UPCALLS_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_BOOTSTRAP_UPCALLS_H_

#include <cstdint>

#include "runtime/object/handle.h"

namespace gangway {

struct BootstrapRequest {
  Handle caller;
  uint16_t index;  // In the caller's constant pool.
  Handle method;
  Handle name;
  Handle type;  // A MethodType for a call site, and a Class for a constant.
  Handle arguments;
};

// Gives the site's target as a MemberName, and stores its appendix in the array `appendix_out`.
Object* BootstrapCallSite(JavaThread& thread, const BootstrapRequest& request, Handle appendix_out);
Object* BootstrapConstant(JavaThread& thread, const BootstrapRequest& request);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_BOOTSTRAP_UPCALLS_H_

#include "runtime/jdk/releases/access_control.h"

#include "runtime/jdk/bindings/access.h"

namespace gangway {

bool HasSecurityManager(JavaThread& thread) {
  return jdk::ReleaseOf(thread) == jdk::Release::k17 &&
         GetStatic(thread, jdk::kSystemSecurity) != nullptr;
}

}  // namespace gangway

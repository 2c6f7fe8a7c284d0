// Verification by type checking (JVMS 4.10.1). The class file declares a frame for every branch
// target, so one pass over the code is enough. It checks that each way into such a place brings
// types which are assignable to the declared ones.
#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_CHECKER_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_CHECKER_H_

#include "runtime/link/verifier/structure.h"

namespace gangway::verifier {

bool CheckTypes(Context& context, const Body& body);

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_CHECKER_H_

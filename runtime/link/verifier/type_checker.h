#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_CHECKER_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_CHECKER_H_

#include "runtime/link/verifier/structure.h"

namespace gangway::verifier {

// One pass over the code, against its stack map (JVMS 4.10.1).
bool CheckTypes(Context& context, const Body& body);

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_CHECKER_H_

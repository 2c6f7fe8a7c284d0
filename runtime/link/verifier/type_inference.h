// Verification by type inference (JVMS 4.10.2), for classes that have no stack maps. It keeps a
// frame for every branch target, merges into it the types that each path brings, and runs the code
// from there again until no frame changes.
#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_INFERENCE_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_INFERENCE_H_

#include "runtime/link/verifier/structure.h"

namespace gangway::verifier {

bool InferTypes(Context& context, const Body& body);

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_INFERENCE_H_

#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_INFERENCE_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_INFERENCE_H_

#include "runtime/link/verifier/structure.h"

namespace gangway::verifier {

// Data-flow analysis, for classes that have no stack maps (JVMS 4.10.2).
bool InferTypes(Context& context, const Body& body);

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_INFERENCE_H_

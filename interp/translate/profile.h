// The profile is what earlier code has left in its instructions: whether a site
// was ever linked, and what its inline cache saw.
#ifndef GANGWAY_INTERP_TRANSLATE_PROFILE_H_
#define GANGWAY_INTERP_TRANSLATE_PROFILE_H_

#include <cstdint>

#include "interp/isa/code.h"
#include "runtime/thread/java_thread.h"

namespace gangway::interp {

struct CallProfile {
  bool has_run = false;
  // Of a virtual or interface call: the usual receiver, and what it selects.
  Class* receiver = nullptr;
  Method* target = nullptr;
  bool has_many_receivers = false;
  bool has_many_targets = false;
};

// Of the call at `bci` in `method`, from its own code and from `root`'s, into
// which it may have been inlined.
CallProfile ProfileOfCall(JavaThread& thread, const Method& root, const Method& method,
                          uint32_t bci);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_PROFILE_H_

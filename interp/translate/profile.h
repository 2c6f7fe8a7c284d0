// What earlier code of a method has seen at a call. Nothing is recorded for the profile's own sake.
// A call that has been linked must have run, and a virtual or interface call remembers its receiver
// classes in its inline cache. A later translation reads those to decide what to inline.
#ifndef GANGWAY_INTERP_TRANSLATE_PROFILE_H_
#define GANGWAY_INTERP_TRANSLATE_PROFILE_H_

#include <cstdint>

#include "interp/isa/code.h"
#include "runtime/thread/java_thread.h"

namespace gangway::interp {

struct CallProfile {
  bool has_run = false;
  // For a virtual or interface call: a receiver class from its cache, and the method that it
  // selects.
  Class* receiver = nullptr;
  Method* target = nullptr;
  bool has_many_receivers = false;
  bool has_many_targets = false;
};

// The profile of the call at `bci` in `method`. It comes from all code of that method, and of
// `root`, into which it may have been inlined.
CallProfile ProfileOfCall(JavaThread& thread, const Method& root, const Method& method,
                          uint32_t bci);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_PROFILE_H_

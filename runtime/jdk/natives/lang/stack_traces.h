#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_STACK_TRACES_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_STACK_TRACES_H_

#include <vector>

#include "runtime/jdk/natives/root_list.h"
#include "runtime/object/backtrace.h"
#include "runtime/object/handle.h"

namespace gangway {

// The visible frames of some thread at one moment. Their classes stay loaded while it lasts.
class StackSnapshot {
 public:
  // `target` is the caller, or is stopped. Reaches no safepoint.
  void Take(JavaThread& thread, const JavaThread& target, size_t max_depth);
  // A StackTraceElement[].
  Object* NewElements(JavaThread& thread) const;

 private:
  std::vector<StackFrame> frames_;
  RootList mirrors_;
};

[[nodiscard]] bool FillStackTraceElement(JavaThread& thread, Handle element, StackFrame frame);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_STACK_TRACES_H_

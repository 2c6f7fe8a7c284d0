// Turns frames into StackTraceElements, for exceptions, for Thread.getStackTrace and for
// ThreadMXBean. The recording of an exception's frames is in runtime/object/backtrace.h.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_STACK_TRACES_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_STACK_TRACES_H_

#include <vector>

#include "runtime/jdk/natives/root_list.h"
#include "runtime/object/backtrace.h"
#include "runtime/object/handle.h"
#include "runtime/vm/engine.h"

namespace gangway {

// The frames of some thread at one moment, without hidden ones. The snapshot keeps their classes
// from being unloaded for as long as it lasts.
class StackSnapshot {
 public:
  // `target` is the calling thread or a stopped one. Reaches no safepoint.
  void Take(JavaThread& thread, const JavaThread& target, size_t max_depth);
  // Takes the frames that `walk` gives to its visitor.
  void Take(JavaThread& thread, size_t max_depth,
            absl::FunctionRef<void(Engine::FrameVisitor)> walk);
  // Makes a StackTraceElement[] of the frames. Null after an exception.
  Object* NewElements(JavaThread& thread) const;

 private:
  std::vector<StackFrame> frames_;
  RootList mirrors_;
};

// Sets every field of `element`. The caller keeps the frame's class loaded. False after an
// exception.
[[nodiscard]] bool FillStackTraceElement(JavaThread& thread, Handle element, StackFrame frame);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_STACK_TRACES_H_

// Questions about a thread's stack, which decide whether it may be stopped or suspended where it
// is.
#ifndef GANGWAY_RUNTIME_THREAD_STOP_NEWEST_FRAMES_H_
#define GANGWAY_RUNTIME_THREAD_STOP_NEWEST_FRAMES_H_

#include <cstddef>
#include <string_view>

#include "runtime/thread/java_thread.h"
#include "runtime/vm/class_library.h"

namespace gangway {

inline bool IsLibraryCode(const Method& method) { return method.holder->loader->is_library(); }

inline bool IsHostFunction(const Method& method) {
  return method.is_native() && !IsLibraryCode(method);
}

// Whether an exception at `bci` would meet a handler, counting the unlocking of a synchronized
// method.
bool IsHandled(const Method& method, uint32_t bci, bool only_finally = false);

// Tells whose code a thread is in, counting inlined methods as frames. It reads no object.
class NewestFrames {
 public:
  // Looks at the stack without its `skipped` newest frames.
  explicit NewestFrames(const JavaThread& thread, size_t skipped = 0);

  // A thread with no frame at all is not in the library either.
  bool is_in_library() const { return method_ != nullptr && IsLibraryCode(*method_); }
  bool is_in_host_function() const { return method_ != nullptr && IsHostFunction(*method_); }
  const Method& method() const { return *method_; }
  const Slot* frame() const { return frame_; }

  // Whether the newest frame is of the library's code alone, with all that is inlined there.
  bool IsFrameAllLibrary() const;
  bool AreAllInLibrary() const;
  // Whether the newest method is of this kind.
  bool IsIn(CodeKind kind) const;
  // The same of the library's frames down to the first guest frame, and none older than `oldest`.
  bool AnyInLibrary(CodeKind kind, const Slot* oldest = nullptr) const;
  // The same of every frame.
  bool Any(CodeKind kind) const;

  // For a parked thread: the newest frames, as far as they are CodeKind::kLock.
  struct LockFrames {
    size_t count = 0;
    bool is_in_condition = false;  // They include Condition.await.
  };
  LockFrames FindLockFrames() const;

  // The handlers that cover the place where the newest frame is, inlined methods' included.
  struct Handlers {
    bool of_library = false;
    bool guest_finally = false;
  };
  Handlers FindHandlers() const;

 private:
  const JavaThread& thread_;
  const size_t skipped_;
  const Method* method_ = nullptr;
  const Slot* frame_ = nullptr;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_STOP_NEWEST_FRAMES_H_

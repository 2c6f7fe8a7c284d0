#ifndef GANGWAY_RUNTIME_THREAD_NEWEST_FRAMES_H_
#define GANGWAY_RUNTIME_THREAD_NEWEST_FRAMES_H_

#include <cstddef>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

inline constexpr std::string_view kConcurrencyPackage = "java/util/concurrent/";

inline bool IsLibraryCode(const Method& method) { return method.holder->loader->is_library(); }

inline bool IsHostFunction(const Method& method) {
  return method.is_native() && !IsLibraryCode(method);
}

// java.util.concurrent and its subpackages. Their code changes shared state in several steps with
// no lock that the VM could see, so it must not be left or put aside half way.
bool IsConcurrencyCode(const Method& method);

// Whether an exception at `bci` would meet a handler, counting the unlocking of a synchronized
// method.
bool IsHandled(const Method& method, uint32_t bci, bool only_finally = false);

// Tells whose code a thread is in, counting inlined methods as frames. It reads no object.
class NewestFrames {
 public:
  using Test = absl::FunctionRef<bool(const Method&)>;

  // Looks at the stack without its `skipped` newest frames.
  explicit NewestFrames(const JavaThread& thread, size_t skipped = 0);

  // A thread with no frame at all is not in the library either.
  bool is_in_library() const { return method_ != nullptr && IsLibraryCode(*method_); }
  bool is_in_host_function() const { return method_ != nullptr && IsHostFunction(*method_); }
  const Method& method() const { return *method_; }
  const Slot* frame() const { return frame_; }

  // Whether the newest frame is of the library's code alone, with all that is inlined there.
  bool IsFrameAllLibrary() const;
  // Tests the library's frames down to the first guest frame, and none older than `oldest`.
  bool AnyInLibrary(Test test, const Slot* oldest = nullptr) const;
  // Tests every frame.
  bool Any(Test test) const;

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

#endif  // GANGWAY_RUNTIME_THREAD_NEWEST_FRAMES_H_

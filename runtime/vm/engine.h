// What the runtime needs from whatever runs Java code. The interpreter lies above the runtime, and
// implements this.
#ifndef GANGWAY_RUNTIME_VM_ENGINE_H_
#define GANGWAY_RUNTIME_VM_ENGINE_H_

#include <memory>
#include <span>

#include "absl/functional/function_ref.h"
#include "runtime/object/frame_reference.h"
#include "runtime/object/member.h"
#include "runtime/object/slot.h"

namespace gangway {

struct FrameCopy;
class JavaThread;
struct SavedFrames;
class Vm;

class Engine {
 public:
  // A visitor of frames returns false to end the walk. `bci`, the bytecode index, is 0 in a native
  // method.
  using FrameVisitor = absl::FunctionRef<bool(Method& method, int bci)>;
  using PlaceVisitor = absl::FunctionRef<bool(const Method& method, int bci, const Slot* frame)>;
  using InvocationVisitor = absl::FunctionRef<void(const void* native_frame, size_t depth)>;
  using DepthVisitor = absl::FunctionRef<void(size_t depth)>;
  using SlotVisitor = absl::FunctionRef<void(FrameReference reference)>;

  // While a virtual thread is mounted, the stack holds its frames above those of its carrier.
  enum class Whose : uint8_t { kCurrentThread, kPlatformThread, kBoth };

  virtual ~Engine() = default;

  // Calls exactly this method, whose class the caller has initialised. The
  // arguments are copied before any safepoint, so they may be raw references.
  virtual Slot Invoke(JavaThread& thread, Method& method, std::span<const Slot> arguments) = 0;

  // Continuations and templates use these three; see runtime/thread/continuation/continuation.h.
  //
  // Describes the frames that one Invoke or Resume has put above the frame `base`, or if that
  // is null, all of them. False if C++ lies between them, which cannot be copied. The thread is the
  // caller, or is not running. It reaches no safepoint.
  [[nodiscard]] virtual bool CopyFrames(JavaThread& thread, const Slot* base, FrameCopy& copy) = 0;
  // Puts the frames back on the stack, which has room for them. The newest was in a native method
  // with no result but zero, or was entering a monitor. `finish` completes that step and may throw,
  // and the frames then run until the oldest ends.
  virtual void Resume(JavaThread& thread, const SavedFrames& frames,
                      absl::FunctionRef<void()> finish) = 0;
  // As WalkFrames.
  virtual void WalkSavedFrames(const JavaThread& thread, const SavedFrames& frames,
                               FrameVisitor visit) = 0;

  // The rest are for the calling thread or one that is not running, and reach no safepoint.
  //
  // Frames come newest first, inlined and hidden ones included, and no object is read.
  virtual void WalkFrames(const JavaThread& thread, FrameVisitor visit,
                          Whose whose = Whose::kCurrentThread) = 0;
  // As WalkFrames, with the address of each frame. An inlined method shares its caller's.
  virtual void WalkPlaces(const JavaThread& thread, PlaceVisitor visit) = 0;
  // For mixing Java's frames with those of C++. Gives each Invoke that is under way, newest first:
  // an address in its native frame, and how many of WalkFrames' frames have been entered since it
  // began. `visit_compiled` gets the number of each of those frames that is in machine code.
  virtual void WalkInvocations(const JavaThread& thread, InvocationVisitor visit,
                               DepthVisitor visit_compiled) = 0;
  // Gives each slot of the frames that holds a live reference.
  virtual void VisitReferences(JavaThread& thread, SlotVisitor visit) = 0;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_ENGINE_H_

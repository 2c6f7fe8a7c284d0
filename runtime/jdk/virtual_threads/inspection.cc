#include "runtime/jdk/virtual_threads/inspection.h"

#include <utility>

#include "runtime/jdk/bindings/access.h"
#include "runtime/thread/continuation/stack_chunk.h"
#include "runtime/thread/thread_object.h"
#include "runtime/vm/vm.h"

namespace gangway {

Object* ChunkOfVirtualThread(JavaThread& self, Object* virtual_thread) {
  return GetField(self, GetField(self, virtual_thread, jdk::kVirtualThreadContinuation),
                  jdk::kContinuationFrames);
}

JavaThread* CarrierOfVirtualThread(JavaThread& self, Object* virtual_thread) {
  Object* object = GetField(self, virtual_thread, jdk::kVirtualThreadCarrier);
  if (object == nullptr || ChunkOfVirtualThread(self, virtual_thread) != nullptr) return nullptr;
  JavaThread* found = nullptr;
  WithJavaThread(self, object, [&](JavaThread& carrier) {
    if (carrier.frames.virtual_base != nullptr) found = &carrier;
  });
  return found;
}

bool IsVirtualThreadAlive(JavaThread& self, Object* virtual_thread) {
  const int32_t state = GetField(self, virtual_thread, jdk::kVirtualThreadState);
  return state != GetStatic(self, jdk::kVirtualThreadNew) &&
         state != GetStatic(self, jdk::kVirtualThreadTerminated);
}

ThreadStatus StatusOfUnmounted(JavaThread& self, Object* virtual_thread) {
  constexpr std::pair<jdk::StaticFieldBinding<int32_t>, ThreadStatus> kWaits[] = {
      {jdk::kVirtualThreadParked, ThreadStatus::kParked},
      {jdk::kVirtualThreadTimedParked, ThreadStatus::kTimedParked},
      {jdk::kVirtualThreadBlocked, ThreadStatus::kBlocked},
      {jdk::kVirtualThreadInWait, ThreadStatus::kWaiting},
      {jdk::kVirtualThreadInTimedWait, ThreadStatus::kTimedWaiting},
  };
  const int32_t state = GetField(self, virtual_thread, jdk::kVirtualThreadState);
  for (const auto& [constant, status] : kWaits) {
    if (state == GetStatic(self, constant)) return status;
  }
  return ThreadStatus::kRunnable;
}

void WalkVirtualThread(JavaThread& self, Object* virtual_thread, Engine::FrameVisitor visit) {
  const NoSafepointScope no_safepoint(self);
  if (Object* chunk = ChunkOfVirtualThread(self, virtual_thread)) {
    self.vm().engine().WalkSavedFrames(self, StackChunk(self, chunk).frames(), visit);
  } else if (const JavaThread* carrier = CarrierOfVirtualThread(self, virtual_thread)) {
    self.vm().engine().WalkFrames(*carrier, visit);
  }
}

}  // namespace gangway

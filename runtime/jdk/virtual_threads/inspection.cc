#include "runtime/jdk/virtual_threads/inspection.h"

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

void WalkVirtualThread(JavaThread& self, Object* virtual_thread, Engine::FrameVisitor visit) {
  const NoSafepointScope no_safepoint(self);
  if (Object* chunk = ChunkOfVirtualThread(self, virtual_thread)) {
    self.vm().engine().WalkSavedFrames(self, StackChunk(self, chunk).frames(), visit);
  } else if (const JavaThread* carrier = CarrierOfVirtualThread(self, virtual_thread)) {
    self.vm().engine().WalkFrames(*carrier, visit);
  }
}

}  // namespace gangway

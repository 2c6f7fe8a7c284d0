#include "runtime/room.h"

#include "gc/heap.h"
#include "runtime/link/class_loading.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

// More than a chunk of metadata and a step of a stack, and less than a growing heap leaves.
constexpr size_t kMarginBytes = size_t{128} << 10;

// True if only a collection could help.
bool StaysShort(Vm& vm, size_t bytes) {
  const gc::MemoryAccount& account = vm.memory();
  const size_t wanted = bytes + kMarginBytes;
  if (bytes > account.limit() || account.headroom() >= wanted || gc::IsSystemShort()) return false;
  vm.heap().ReleaseFreeRegions(wanted);
  return account.headroom() < wanted;
}

}  // namespace

bool IsNearLimit(const gc::MemoryAccount& account) { return account.headroom() < kMarginBytes; }

void MakeRoom(JavaThread& thread, size_t bytes) {
  if (!StaysShort(thread.vm(), bytes) || thread.termination() != Termination::kNone) return;
  thread.heap->Collect(thread, "Memory Limit");
  UnloadClasses(thread);
  StaysShort(thread.vm(), bytes);
}

void MakeRoomSoon(JavaThread& thread) {
  if (thread.is_running() && StaysShort(thread.vm(), 0)) thread.RequestRoom();
}

}  // namespace gangway

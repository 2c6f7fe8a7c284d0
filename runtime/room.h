// Stacks, metadata and native memory share the memory limit with the heap, which holds on to
// garbage and free regions until it is asked.
#ifndef GANGWAY_RUNTIME_ROOM_H_
#define GANGWAY_RUNTIME_ROOM_H_

#include <cstddef>

namespace gangway {

namespace gc {
class MemoryAccount;
}
class JavaThread;

bool IsNearLimit(const gc::MemoryAccount& account);

// Before charging `bytes`: if that would come near the limit, takes free regions from the heap
// and, if they are too few, collects. It may reach a safepoint.
void MakeRoom(JavaThread& thread, size_t bytes);

// For a charge that is made where no safepoint may be reached. Those rely on the margin that
// MakeRoom leaves, and this restores it at the thread's next call or loop.
void MakeRoomSoon(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_ROOM_H_

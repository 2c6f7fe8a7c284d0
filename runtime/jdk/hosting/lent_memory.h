// Wraps memory of the host's in a ByteBuffer that can be revoked.
//
// A direct buffer may belong to a memory segment. Its views and slices then belong to the same one,
// and the library asks the segment's scope at each access whether it is still valid
// (runtime/jdk/releases/lent_scope.h).
#ifndef GANGWAY_RUNTIME_JDK_HOSTING_LENT_MEMORY_H_
#define GANGWAY_RUNTIME_JDK_HOSTING_LENT_MEMORY_H_

#include <cstdint>

#include "runtime/object/handle.h"

namespace gangway {

// These two give null after an exception. The scope is the object by which a loan is revoked.
Object* NewLentScope(JavaThread& thread);
Object* NewLentBuffer(JavaThread& thread, Handle scope, void* memory, int32_t length,
                      bool writable);

// Returns once no thread can touch the memory of the scope's buffers. It runs no Java.
void RevokeLentScope(JavaThread& thread, Handle scope);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_HOSTING_LENT_MEMORY_H_

// The "scope" of a buffer that the host lends: the object that the library asks, at each access,
// whether the memory is still valid. Its class is generated, since no scope of the library's own
// refuses a channel.
//
// In 25 it is a memory session, and the buffer's segment is a real one. In 17 the module that has
// the segments is not in the image, so the scope also serves as the segment.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_LENT_SCOPE_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_LENT_SCOPE_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/object/handle.h"

namespace gangway {

std::string_view LentScopeClassName(JavaThread& thread);
// An instance of the class is valid with all its fields zero, and needs no constructor.
std::vector<uint8_t> WriteLentScopeClass(JavaThread& thread);

// What a direct buffer at `address` takes as its segment. Null after an exception.
Object* SegmentInLentScope(JavaThread& thread, Handle scope, int64_t address, int64_t length);

// Makes every later access fail. It reaches no safepoint.
void CloseLentScope(JavaThread& thread, Object* scope);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_LENT_SCOPE_H_

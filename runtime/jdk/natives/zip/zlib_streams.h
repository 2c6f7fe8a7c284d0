// What a template needs of the streams behind Inflater and Deflater.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_ZIP_ZLIB_STREAMS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_ZIP_ZLIB_STREAMS_H_

#include "base/memory/off_heap_allocator.h"

namespace gangway {

// Takes the address that the library keeps of a stream, which no other thread may be using. Gives
// that of a copy, which lies wholly in `memory`. Null if that has no room.
void* CopyZlibStream(void* stream, OffHeapAllocator& memory);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_ZIP_ZLIB_STREAMS_H_

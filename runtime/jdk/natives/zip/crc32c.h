// CRC32C, by the instruction of SSE 4.2 where the processor has it. It is written here because
// neither zlib nor libdeflate has it, and Debian ships ISA-L only as a shared library.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_ZIP_CRC32C_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_ZIP_CRC32C_H_

#include <cstddef>
#include <cstdint>

namespace gangway {

// Extends Castagnoli's CRC (RFC 3720) over the bytes. The inversions at its start and end are left
// to the caller.
uint32_t Crc32c(uint32_t crc, const uint8_t* bytes, size_t size);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_ZIP_CRC32C_H_

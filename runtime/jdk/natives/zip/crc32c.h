#ifndef GANGWAY_RUNTIME_JDK_NATIVES_ZIP_CRC32C_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_ZIP_CRC32C_H_

#include <cstddef>
#include <cstdint>

namespace gangway {

// Castagnoli's CRC (RFC 3720), without the inversions at its start and end.
uint32_t Crc32c(uint32_t crc, const uint8_t* bytes, size_t size);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_ZIP_CRC32C_H_

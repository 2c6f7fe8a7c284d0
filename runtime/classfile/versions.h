// The major versions of the class file format at which its rules changed.
#ifndef GANGWAY_RUNTIME_CLASSFILE_VERSIONS_H_
#define GANGWAY_RUNTIME_CLASSFILE_VERSIONS_H_

#include <cstdint>

namespace gangway::classfile {

inline constexpr uint16_t kJava1 = 45;
inline constexpr uint16_t kJava4 = 48;
inline constexpr uint16_t kJava5 = 49;
inline constexpr uint16_t kJava6 = 50;
inline constexpr uint16_t kJava7 = 51;
inline constexpr uint16_t kJava8 = 52;
inline constexpr uint16_t kJava9 = 53;
inline constexpr uint16_t kJava11 = 55;
inline constexpr uint16_t kJava12 = 56;
inline constexpr uint16_t kJava16 = 60;
inline constexpr uint16_t kJava17 = 61;
inline constexpr uint16_t kJava25 = 69;

// Add it to the number of a release, such as 17, to get its major version.
inline constexpr int kReleaseToMajor = 44;

inline constexpr uint16_t kNewestMajorVersion = kJava25;
// The minor version of a class that uses the preview features of its release (JVMS 4.1).
inline constexpr uint16_t kPreviewMinorVersion = 0xFFFF;

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_VERSIONS_H_

// The layout of every heap object. The header is one word:
//
//    63            32 31          7 6   3   2    1 0
//   +----------------+-------------+-----+------+---+
//   |    shape id    |    hash     | age | self |tag|
//   +----------------+-------------+-----+------+---+
//
// The runtime changes the hash and the lock state in the tag, by CAS. The collector owns the rest:
// the age, and the `self` bit, which says that the object could not be copied. While the tag is
// kForwarded the object has moved, and the collector owns the whole word.
#ifndef GANGWAY_GC_OBJECT_H_
#define GANGWAY_GC_OBJECT_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace gangway::gc {

// The byte offset of a Shape from HeapConfig::shape_base.
using ShapeId = uint32_t;

inline constexpr size_t kObjectAlignment = 8;
inline constexpr uint32_t kHeaderSize = 8;
inline constexpr uint32_t kArrayLengthOffset = 8;
inline constexpr uint32_t kArrayDataOffset = 16;

namespace header {
inline constexpr uint64_t kTagMask = 3;
inline constexpr uint64_t kUnlocked = 0;
inline constexpr uint64_t kThinLocked = 1;
inline constexpr uint64_t kInflated = 2;
inline constexpr uint64_t kForwarded = 3;
inline constexpr uint64_t kSelfForwarded = 4;
inline constexpr int kAgeShift = 3;
inline constexpr uint64_t kAgeMask = uint64_t{15} << kAgeShift;
inline constexpr int kHashShift = 7;
inline constexpr int kHashBits = 25;
inline constexpr uint64_t kHashMask = ((uint64_t{1} << kHashBits) - 1) << kHashShift;
inline constexpr int kShapeShift = 32;
}  // namespace header

constexpr size_t AlignObjectSize(size_t bytes) {
  return (bytes + kObjectAlignment - 1) & ~(kObjectAlignment - 1);
}

// An `Object*` is a raw reference: a plain address, valid until the next
// safepoint. Fields hold encoded references, read only through gc/select/access.h.
class Object {
 public:
  Object() = delete;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  // Turns zeroed memory into an object.
  static Object* Format(void* memory, ShapeId shape) {
    auto* object = static_cast<Object*>(memory);
    object->header().store(uint64_t{shape} << header::kShapeShift, std::memory_order_relaxed);
    return object;
  }

  std::atomic<uint64_t>& header() { return header_; }
  const std::atomic<uint64_t>& header() const { return header_; }

  ShapeId shape_id() const {
    return __atomic_load_n(At<ShapeId>(sizeof(uint32_t)), __ATOMIC_RELAXED);
  }

  template <typename T = void>
  T* At(size_t offset) {
    return reinterpret_cast<T*>(reinterpret_cast<char*>(this) + offset);
  }
  template <typename T>
  const T* At(size_t offset) const {
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(this) + offset);
  }

  // Arrays only.
  int32_t length() const { return *At<int32_t>(kArrayLengthOffset); }
  template <typename T>
  T* elements() {
    return At<T>(kArrayDataOffset);
  }

 private:
  std::atomic<uint64_t> header_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_OBJECT_H_

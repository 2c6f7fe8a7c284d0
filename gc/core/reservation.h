#ifndef GANGWAY_GC_CORE_RESERVATION_H_
#define GANGWAY_GC_CORE_RESERVATION_H_

#include <cstddef>

namespace gangway::gc {

inline constexpr size_t kKiB = size_t{1} << 10;
inline constexpr size_t kMiB = size_t{1} << 20;
inline constexpr size_t kPageBytes = 4 * kKiB;
inline constexpr size_t kHugePageBytes = 2 * kMiB;

constexpr size_t DivideUp(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }
constexpr size_t AlignUp(size_t value, size_t unit) { return DivideUp(value, unit) * unit; }

// Address space that reads as zero and costs memory only where it is written.
// Protections never change, so it stays one mapping however it is used.
class Reservation {
 public:
  Reservation() = default;
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  [[nodiscard]] bool Reserve(size_t bytes, size_t alignment = kPageBytes);
  char* start() const { return start_; }

  // Gives back the pages that lie wholly in the range; they read as zero again.
  static void Discard(void* start, size_t bytes);

 private:
  void* mapping_ = nullptr;
  size_t mapped_bytes_ = 0;
  char* start_ = nullptr;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_RESERVATION_H_

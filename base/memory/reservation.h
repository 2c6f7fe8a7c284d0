// Ownership of a range of addresses, and committing it step by step. A VM reserves far more
// addresses than it will use, so that its heap and tables never have to move. See base/os/pages.h
// for the states of a page.
#ifndef GANGWAY_BASE_MEMORY_RESERVATION_H_
#define GANGWAY_BASE_MEMORY_RESERVATION_H_

#include <cstddef>

#include "base/os/pages.h"

namespace gangway {

// A part of a Reservation that is committed from its start, as far as it has ever been needed.
// So it takes at most two of the process's mappings, however it is used. It is not thread-safe.
class GrowingRange {
 public:
  GrowingRange() = default;

  char* start() const { return start_; }
  // Commits the first `bytes`, or all of the range if it is shorter. False if the system refuses.
  [[nodiscard]] bool CommitUpTo(size_t bytes) { return bytes <= committed_ || Grow(bytes); }

 private:
  friend class Reservation;

  GrowingRange(char* start, size_t capacity, size_t committed)
      : start_(start), capacity_(capacity), committed_(committed) {}
  bool Grow(size_t bytes);

  char* start_ = nullptr;
  size_t capacity_ = 0;
  size_t committed_ = 0;
};

// Call either ReserveAndCommit or ReserveForGrowth, once. The destructor unmaps the range.
class Reservation {
 public:
  Reservation() = default;
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  // For memory that will mostly be used. It commits all of it.
  [[nodiscard]] bool ReserveAndCommit(size_t bytes);
  // For memory that will mostly stay unused. Commit it through the ranges that RangeAt returns.
  [[nodiscard]] bool ReserveForGrowth(size_t bytes, size_t alignment = kPageBytes);

  char* start() const { return start_; }
  // The offset and the capacity are whole pages.
  GrowingRange RangeAt(size_t offset, size_t capacity) const {
    return {start_ + offset, capacity, grows_ ? 0 : capacity};
  }

 private:
  bool Reserve(size_t bytes, size_t alignment);

  char* mapping_ = nullptr;
  size_t mapped_bytes_ = 0;
  char* start_ = nullptr;
  // Whether it is committed range by range, and not all at once.
  bool grows_ = false;
};

}  // namespace gangway

#endif  // GANGWAY_BASE_MEMORY_RESERVATION_H_

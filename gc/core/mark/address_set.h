// A set of addresses, for work that a collection puts aside when the guest decides how much of it
// there is. A list of pointers could outgrow the heap. This takes one bit for each place where a T
// can lie, and keeps those bits only for the stretches of memory that hold a member.
#ifndef GANGWAY_GC_CORE_MARK_ADDRESS_SET_H_
#define GANGWAY_GC_CORE_MARK_ADDRESS_SET_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "base/memory/charged_vector.h"

namespace gangway::gc {

// It is not thread-safe.
template <typename T>
class AddressSet {
 public:
  explicit AddressSet(MemoryAccount& account) : chunks_(account) {}

  bool empty() const { return chunks_.empty(); }
  void Clear() { chunks_.clear(); }

  void Add(T* item) {
    const uintptr_t place = reinterpret_cast<uintptr_t>(item) / alignof(T);
    const uintptr_t word = place / kBits % kBits;
    Chunk& chunk = chunks_[place / kBits / kBits];
    chunk.used_words |= uint64_t{1} << word;
    chunk.words[word] |= uint64_t{1} << place % kBits;
  }

  // Removes the lowest. Null if there is none.
  T* Take() {
    if (empty()) return nullptr;
    auto& [index, chunk] = *chunks_.begin();
    const auto word = static_cast<size_t>(std::countr_zero(chunk.used_words));
    uint64_t& bits = chunk.words[word];
    const uintptr_t place =
        (index * kBits + word) * kBits + static_cast<size_t>(std::countr_zero(bits));
    bits &= bits - 1;
    if (bits == 0) chunk.used_words &= chunk.used_words - 1;
    if (chunk.used_words == 0) chunks_.erase(chunks_.begin());
    return reinterpret_cast<T*>(place * alignof(T));  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  static constexpr size_t kBits = 64;

  // The bits for 4,096 places. `used_words` has a bit for each word that is not zero. An empty
  // chunk is removed.
  struct Chunk {
    uint64_t used_words = 0;
    std::array<uint64_t, kBits> words{};
  };

  std::map<uintptr_t, Chunk, std::less<>, ChargingAllocator<std::pair<const uintptr_t, Chunk>>>
      chunks_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_MARK_ADDRESS_SET_H_

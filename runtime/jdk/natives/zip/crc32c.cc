#include "runtime/jdk/natives/zip/crc32c.h"

#include <nmmintrin.h>

#include <cstring>

#include "base/check.h"

namespace gangway {
namespace {

// A CRC is a polynomial over GF(2), with x^0 in its highest bit.
constexpr uint32_t kOne = 1U << 31;

constexpr uint32_t TimesX(uint32_t value) { return value >> 1 ^ (-(value & 1) & 0x82f63b78); }

constexpr uint32_t Multiply(uint32_t left, uint32_t right) {
  uint32_t product = 0;
  for (; left != 0; left <<= 1, right = TimesX(right)) product ^= -(left >> 31) & right;
  return product;
}

// The result of the instruction takes three cycles to arrive, so three neighbouring runs of bytes,
// the lanes, are summed side by side and then combined.
constexpr size_t kLaneBytes = 4096;
// What a CRC is multiplied by as a lane of zeros passes through it.
constexpr uint32_t kLaneOfZeros = [] {
  uint32_t factor = kOne;
  for (size_t bit = 0; bit < 8 * kLaneBytes; ++bit) factor = TimesX(factor);
  return factor;
}();

[[gnu::target("sse4.2")]] uint64_t AddWord(uint64_t crc, const uint8_t* bytes) {
  uint64_t word;
  std::memcpy(&word, bytes, sizeof word);
  return _mm_crc32_u64(crc, word);
}

// `size` is a multiple of eight.
[[gnu::target("sse4.2")]] uint32_t AddWords(uint32_t crc, const uint8_t* bytes, size_t size) {
  GW_ASSERT(size % sizeof(uint64_t) == 0);
  for (; size >= 3 * kLaneBytes; size -= 3 * kLaneBytes, bytes += 3 * kLaneBytes) {
    uint64_t first = crc, second = 0, third = 0;
    for (size_t i = 0; i < kLaneBytes; i += sizeof(uint64_t)) {
      first = AddWord(first, bytes + i);
      second = AddWord(second, bytes + kLaneBytes + i);
      third = AddWord(third, bytes + 2 * kLaneBytes + i);
    }
    crc = Multiply(kLaneOfZeros, Multiply(kLaneOfZeros, first) ^ second) ^ third;
  }
  for (size_t i = 0; i < size; i += sizeof(uint64_t)) crc = AddWord(crc, bytes + i);
  return crc;
}

}  // namespace

uint32_t Crc32c(uint32_t crc, const uint8_t* bytes, size_t size) {
  size_t done = __builtin_cpu_supports("sse4.2") ? size - size % sizeof(uint64_t) : 0;
  if (done != 0) crc = AddWords(crc, bytes, done);
  for (; done < size; ++done) {
    crc ^= bytes[done];
    for (int bit = 0; bit < 8; ++bit) crc = TimesX(crc);
  }
  return crc;
}

}  // namespace gangway

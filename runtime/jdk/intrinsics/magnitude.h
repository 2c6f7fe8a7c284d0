// Arithmetic on the magnitudes of BigInteger: arrays of 32-bit words, the most significant first.
// The functions work on the library's arrays in place. GMP's would need each number copied, since
// it keeps 64-bit words in the opposite order.
#ifndef GANGWAY_RUNTIME_JDK_INTRINSICS_MAGNITUDE_H_
#define GANGWAY_RUNTIME_JDK_INTRINSICS_MAGNITUDE_H_

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/check.h"

namespace gangway::magnitude {

using Word = uint32_t;
using Words = std::span<Word>;
using ConstWords = std::span<const Word>;

// Adds x * factor + carry to the words from `target` on, as many as x has. Gives the carry.
inline Word AddProduct(Word* target, ConstWords x, Word factor, Word carry = 0) {
  for (size_t i = x.size(); i-- > 0;) {
    uint64_t sum = uint64_t{x[i]} * factor + target[i] + carry;
    target[i] = static_cast<Word>(sum);
    carry = static_cast<Word>(sum >> 32);
  }
  return carry;
}

// Subtracts x * factor + borrow from the words from `target` on, as many as x has. Gives the
// borrow.
inline Word SubtractProduct(Word* target, ConstWords x, Word factor, Word borrow = 0) {
  for (size_t i = x.size(); i-- > 0;) {
    uint64_t product = uint64_t{x[i]} * factor + borrow;
    auto low = static_cast<Word>(product);
    borrow = static_cast<Word>(product >> 32) + (target[i] < low);
    target[i] -= low;
  }
  return borrow;
}

// These two add a carry or subtract a borrow at the low end of x, and give what is left over at the
// top.
inline Word PropagateCarry(Words x, Word carry) {
  for (size_t i = x.size(); carry != 0 && i-- > 0;) carry = (x[i] += carry) < carry;
  return carry;
}
inline Word PropagateBorrow(Words x, Word borrow) {
  for (size_t i = x.size(); borrow != 0 && i-- > 0;) borrow = x[i]-- == 0;
  return borrow;
}

// Gives -1, 0 or 1. Either the two are equally long, or neither has leading zeros.
inline int Compare(ConstWords a, ConstWords b) {
  if (a.size() != b.size()) return a.size() < b.size() ? -1 : 1;
  auto [x, y] = std::mismatch(a.begin(), a.end(), b.begin());
  return x == a.end() ? 0 : *x < *y ? -1 : 1;
}

inline ConstWords WithoutLeadingZeros(ConstWords x) {
  while (!x.empty() && x.front() == 0) x = x.subspan(1);
  return x;
}

// The upper word of the pair (high, low) after a shift left by 0 to 32 bits.
inline Word Funnel(Word high, Word low, int shift) {
  return static_cast<Word>((uint64_t{high} << 32 | low) << shift >> 32);
}

// Both shift by less than a word, and drop what falls out. `target` may be x, which is not empty.
inline void ShiftLeft(Word* target, ConstWords x, int shift) {
  GW_ASSERT(!x.empty() && shift >= 0 && shift < 32);
  for (size_t i = 0; i + 1 < x.size(); ++i) target[i] = Funnel(x[i], x[i + 1], shift);
  target[x.size() - 1] = x.back() << shift;
}
inline void ShiftRight(Word* target, ConstWords x, int shift) {
  GW_ASSERT(!x.empty() && shift >= 0 && shift < 32);
  for (size_t i = x.size() - 1; i > 0; --i) target[i] = Funnel(x[i - 1], x[i], 32 - shift);
  target[0] = x.front() >> shift;
}

// Writes x / divisor to `quotient`, which may be x, and gives the remainder.
inline Word DivideByWord(Word* quotient, ConstWords x, Word divisor) {
  uint64_t rest = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    rest = rest << 32 | x[i];
    quotient[i] = static_cast<Word>(rest / divisor);
    rest %= divisor;
  }
  return static_cast<Word>(rest);
}

// `product` is as long as x and y together, and overlaps neither.
inline void Multiply(Words product, ConstWords x, ConstWords y) {
  GW_ASSERT(product.size() == x.size() + y.size());
  if (x.size() < y.size()) std::swap(x, y);
  std::ranges::fill(product.last(x.size()), 0);
  for (size_t i = y.size(); i-- > 0;) product[i] = AddProduct(&product[i + 1], x, y[i]);
}

// Long division, by Knuth's algorithm D. The divisor has its top bit set, and is greater than the
// number that as many leading words of `x` form. Afterwards the last divisor.size() words of `x`
// are the remainder, and those before them the quotient.
inline void DivideInPlace(Words x, ConstWords divisor) {
  for (size_t i = 0; i + divisor.size() < x.size(); ++i) {
    // This estimate of the next digit is at most two too large.
    auto digit = static_cast<Word>(
        std::min<uint64_t>((uint64_t{x[i]} << 32 | x[i + 1]) / divisor[0], ~Word{0}));
    int64_t top = int64_t{x[i]} - SubtractProduct(&x[i + 1], divisor, digit);
    for (; top < 0; --digit) top += AddProduct(&x[i + 1], divisor, 1);
    x[i] = digit;
  }
}

}  // namespace gangway::magnitude

#endif  // GANGWAY_RUNTIME_JDK_INTRINSICS_MAGNITUDE_H_

// Reduces an angle by the nearest multiple of pi/2. Most of its digits may cancel, so pi/2 is
// needed to far more than a double's precision. For a small angle, pi/2 is subtracted piece by
// piece (Cody and Waite). A large one is multiplied by just those digits of 2/pi that matter (Payne
// and Hanek).
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "runtime/jdk/natives/math/approximation.h"

namespace gangway::strict {
namespace {

constexpr double kHalfPi = std::numbers::pi / 2;

// pi/2 in pieces of 33 bits, whose small multiples are exact. `rest` is all that follows the piece.
struct HalfPiPiece {
  double bits;
  double rest;
};
constexpr HalfPiPiece kPieces[] = {
    {1.57079632673412561417e+00, 6.07710050650619224932e-11},
    {6.07710050630396597660e-11, 2.02226624879595063154e-21},
    {2.02226624871116645580e-21, 8.47842766036889956997e-32},
};

ReducedAngle Subtract(int quadrant, double x, double small) {
  double head = x - small;
  return {quadrant, head, (x - head) - small};
}

// For an angle whose nearest multiple is pi/2 itself.
ReducedAngle ReduceOnce(double x) {
  double left = x - kPieces[0].bits;
  if (Top(x) != Top(kHalfPi)) return Subtract(1, left, kPieces[0].rest);
  return Subtract(1, left - kPieces[1].bits, kPieces[1].rest);
}

ReducedAngle ReduceInPieces(double x) {
  int quadrant = static_cast<int>(std::floor(x * (2 * std::numbers::inv_pi) + 0.5));
  double left = x - quadrant * kPieces[0].bits;
  double small = quadrant * kPieces[0].rest;
  bool may_cancel = quadrant >= 32 || Top(x) == Top(quadrant * kHalfPi);
  constexpr int kBitsToSpare[] = {16, 49};
  for (int i = 0; may_cancel && i < 2; ++i) {
    if ((Top(x) >> 20) - (Top(left - small) >> 20) <= kBitsToSpare[i]) break;
    ReducedAngle next = Subtract(quadrant, left, quadrant * kPieces[i + 1].bits);
    left = next.head;
    small = quadrant * kPieces[i + 1].rest - next.tail;
  }
  return Subtract(quadrant, left, small);
}

constexpr int kDigitBits = 24;
constexpr int64_t kDigitMask = (1 << kDigitBits) - 1;
constexpr int kSignificantDigits = 5;
constexpr int kMaxDigits = 20;

constexpr int32_t kTwoOverPiDigits[] = {
    0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163,
    0xABDEBB, 0xC561B7, 0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129,
    0xA73EE8, 0x8235F5, 0x2EBB44, 0x84E99C, 0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C,
    0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F, 0xEF2F11, 0x8B5A0A, 0x6D1F6D, 0x367ECF,
    0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7, 0x8A5292,
    0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B, 0x6BABF0, 0xCFBC20, 0x9AF436, 0x1DA9E3,
    0x91615E, 0xE61B08, 0x659985, 0x5F14A0, 0x68408D, 0xFFD880, 0x4D7327, 0x310606, 0x1556CA,
    0x73A8C9, 0x60E27B, 0xC08C6B};
constexpr double kHalfPiDigits[kSignificantDigits] = {0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48,
                                                      0x1.8cc516p-72, 0x1.01b838p-96};

// x * 2/pi modulo 4, as the nearest quadrant and the distance from it, in base 2^24.
class Quadrants {
 public:
  Quadrants(double x, int size) : size_(size) {
    int exponent = std::ilogb(x) - (kDigitBits - 1);
    std::array<int64_t, 3> parts{};
    double rest = std::ldexp(x, -exponent);
    for (int64_t& part : parts) {
      part = static_cast<int64_t>(rest);
      rest = std::ldexp(rest - static_cast<double>(part), kDigitBits);
    }
    // Earlier digits of 2/pi would add only whole turns.
    int skipped = std::max((exponent - 3) / kDigitBits, 0);
    scale_ = exponent - kDigitBits * skipped;
    for (int i = 1; i < size_; ++i) {
      for (int j = 0; j < 3 && j < skipped + i; ++j) {
        digits_[i] += parts[j] * kTwoOverPiDigits[skipped + i - 1 - j];
      }
    }
    Carry();
    overshot_ = Bit(-1);
    quadrant_ = 2 * Bit(1) + Bit(0) + overshot_;
    if (overshot_) {
      for (int64_t& digit : digits_) digit = -digit;
      Carry();
    }
    for (int i = 0; i < size_; ++i) {
      digits_[i] &= (int64_t{1} << std::clamp(-Weight(i), 0, kDigitBits)) - 1;
    }
    while (first_ < size_ && digits_[first_] == 0) ++first_;
  }

  // How many more digits it takes to make up for those that cancelled.
  int shortfall() const { return kSignificantDigits - (size_ - first_); }

  ReducedAngle ToAngle() const {
    int count = size_ - first_;
    std::array<double, kMaxDigits> terms{};
    for (int i = 0; i < count; ++i) {
      for (int k = 0; k <= i && k < kSignificantDigits; ++k) {
        int digit = first_ + i - k;
        terms[i] +=
            kHalfPiDigits[k] * std::ldexp(static_cast<double>(digits_[digit]), Weight(digit));
      }
    }
    double head = 0;
    for (int i = count - 1; i >= 0; --i) head += terms[i];
    double tail = terms[0] - head;
    for (int i = 1; i < count; ++i) tail += terms[i];
    return overshot_ ? ReducedAngle{quadrant_, -head, -tail} : ReducedAngle{quadrant_, head, tail};
  }

 private:
  // The power of two that a digit counts.
  int Weight(int digit) const { return scale_ - kDigitBits * digit; }

  int Bit(int weight) const {
    int digit = 0;
    while (Weight(digit) > weight) ++digit;
    return static_cast<int>(digits_[digit] >> (weight - Weight(digit)) & 1);
  }

  void Carry() {
    for (int i = size_ - 1; i > 0; --i) {
      digits_[i - 1] += digits_[i] >> kDigitBits;
      digits_[i] &= kDigitMask;
    }
  }

  std::array<int64_t, kMaxDigits> digits_{};  // The most significant first.
  int size_;
  int first_ = 0;
  int scale_;
  int quadrant_;
  bool overshot_;
};

ReducedAngle ReduceByDigits(double x) {
  for (int size = kSignificantDigits + 1;;) {
    Quadrants quadrants(x, size);
    if (quadrants.shortfall() <= 0) return quadrants.ToAngle();
    size += quadrants.shortfall();
  }
}

}  // namespace

ReducedAngle ReduceAngle(double x) {
  if (Top(x) <= Top(kHalfPi / 2)) return {0, x, 0};
  if (Top(x) < Top(kHalfPi * 1.5)) return ReduceOnce(x);
  return Top(x) <= Top(kHalfPi * 0x1p20) ? ReduceInPieces(x) : ReduceByDigits(x);
}

}  // namespace gangway::strict

// The semantics of moves, constants, arithmetic and conversions. Each operation is a type with a
// function Apply, which works on plain values and gives Java's result.
#ifndef GANGWAY_INTERP_EXEC_ARITHMETIC_H_
#define GANGWAY_INTERP_EXEC_ARITHMETIC_H_

#include <cmath>
#include <limits>
#include <type_traits>

#include "interp/exec/dispatch.h"

namespace gangway::interp {

// The instruction's constant, as a T of the same size.
template <typename T>
GW_INLINE T ConstantOf(auto at) {
  if constexpr (sizeof(T) == sizeof(int32_t)) {
    return std::bit_cast<T>(at.Get(kConstant32));
  } else {
    return std::bit_cast<T>(at.Get(kConstant64));
  }
}

// Java's integers wrap around, which in C++ only unsigned ones do.
template <typename T>
auto Wrapping(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else {
    return value;
  }
}

// Java uses only the low five or six bits of the distance of a shift.
template <typename T>
int ShiftOf(T distance) {
  return static_cast<int>(distance) & (8 * static_cast<int>(sizeof(T)) - 1);
}

#define GW_OPERATION(name, expression)   \
  struct name {                          \
    template <typename T>                \
    static T Apply(T x, T y) {           \
      return static_cast<T>(expression); \
    }                                    \
  }
GW_OPERATION(Add, Wrapping(x) + Wrapping(y));
GW_OPERATION(Subtract, Wrapping(x) - Wrapping(y));
GW_OPERATION(Multiply, Wrapping(x) * Wrapping(y));
GW_OPERATION(Divide, x / y);
GW_OPERATION(And, x& y);
GW_OPERATION(Or, x | y);
GW_OPERATION(Xor, x ^ y);
GW_OPERATION(ShiftLeft, Wrapping(x) << ShiftOf(y));
GW_OPERATION(ShiftRight, x >> ShiftOf(y));
GW_OPERATION(ShiftRightUnsigned, Wrapping(x) >> ShiftOf(y));
GW_OPERATION(Minimum, x < y ? x : y);
GW_OPERATION(Maximum, x > y ? x : y);
#undef GW_OPERATION

// Java's % on doubles. A remainder is always exact, so this serves floats too.
inline double FloatingRemainder(double x, double y) {
  double size = std::fabs(y);
  double quotient = std::fabs(x) / size;
  if (!(quotient < 0x1p52) || std::isinf(size)) [[unlikely]] {
    // For long double this is one x87 instruction, whereas for double it is a loop over the bits.
    return static_cast<double>(std::fmod(static_cast<long double>(x), static_cast<long double>(y)));
  }
  // Rounding makes the quotient at most one too large.
  double rest = std::fma(-static_cast<double>(static_cast<int64_t>(quotient)), size, std::fabs(x));
  return std::copysign(rest < 0 ? rest + size : rest, x);
}

struct Remainder {
  template <typename T>
  static T Apply(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
      return x % y;
    } else {
      return static_cast<T>(FloatingRemainder(x, y));
    }
  }
};

// Gives -1, 0 or 1, and `kUnordered` if either input is NaN.
template <int kUnordered>
struct Compare {
  template <typename T>
  static int32_t Apply(T x, T y) {
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isunordered(x, y)) return kUnordered;
    }
    return static_cast<int32_t>(x > y) - static_cast<int32_t>(x < y);
  }
};

struct Negate {
  template <typename T>
  static T Apply(T x) {
    return static_cast<T>(-Wrapping(x));
  }
};

struct SquareRoot {
  static double Apply(double x) { return std::sqrt(x); }
};

// From floating point to an integer, NaN gives 0, and a value out of range gives the nearest limit.
template <typename To>
struct Convert {
  template <typename From>
  static To Apply(From x) {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
      constexpr From kBeyond = -static_cast<From>(std::numeric_limits<To>::min());
      if (!(std::fabs(x) < kBeyond)) [[unlikely]] {
        return std::isnan(x) ? 0
               : x < 0       ? std::numeric_limits<To>::min()
                             : std::numeric_limits<To>::max();
      }
    }
    return static_cast<To>(x);
  }
};

struct Nop {
  GW_RUN { return at.Next(); }
};

struct Move {
  GW_RUN { return at.Produce(at.b().bits); }
};

template <typename T>
struct Constant {
  GW_RUN { return at.Produce(ConstantOf<T>(at)); }
};

template <typename T, typename Operation>
struct Unary {
  GW_RUN { return at.Produce(Operation::Apply(As<T>(at.b()))); }
};

template <typename T, typename Operation>
struct Binary {
  GW_RUN { return at.Produce(Operation::Apply(As<T>(at.b()), As<T>(at.c()))); }
};

template <typename T, typename Operation>
struct BinaryConstant {
  GW_RUN { return at.Produce(Operation::Apply(As<T>(at.b()), ConstantOf<T>(at))); }
};

template <typename T, typename Operation>
struct CheckedDivision {
  GW_RUN {
    T x = As<T>(at.b());
    T y = As<T>(at.c());
    if (y == 0) [[unlikely]]
      return at.SlowPath(ThrowDivisionByZero);
    // The least integer divided by -1 would trap. Its negation divided by 1 gives Java's answers.
    if (y == -1) [[unlikely]] {
      x = Negate::Apply(x);
      y = 1;
    }
    return at.Produce(Operation::Apply(x, y));
  }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_ARITHMETIC_H_

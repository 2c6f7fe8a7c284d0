// The leaves of Math and StrictMath. StrictMath must give fdlibm's results, so it uses
// strict_math.h. Math may be one ulp off, so it uses the C library's functions where they keep
// within that. Methods of Math that are not bound here go on to StrictMath, as they do on HotSpot.
#include <cmath>
#include <limits>
#include <optional>

#include "runtime/jdk/natives/math/strict_math.h"
#include "runtime/jdk/natives/native.h"

namespace gangway {
namespace {

template <double (*Function)(double)>
double Unary(JavaThread& thread, double x) {
  return Function(x);
}

template <double (*Function)(double, double)>
double Binary(JavaThread& thread, double x, double y) {
  return Function(x, y);
}

double SquareRoot(double x) {
  return x < 0 ? std::numeric_limits<double>::quiet_NaN() : std::sqrt(x);
}

// The C library may be several ulps off for huge angles near a multiple of pi/2.
template <double (*Quick)(double), double (*Strict)(double)>
double OfAngle(JavaThread& thread, double x) {
  return std::fabs(x) < 0x1p20 ? Quick(x) : Strict(x);
}

// The C library's pow differs from Java's over signalling NaNs, and gives 1 for a base of 1 or -1
// where the exponent is not finite.
double Power(double x, double y) {
  if (y == 0) return 1;
  if (y == 2) return x * x;
  if (std::fabs(x) == 1 && !std::isfinite(y)) return std::numeric_limits<double>::quiet_NaN();
  return std::pow(x, y);
}

template <typename T>
T FusedMultiplyAdd(JavaThread& thread, T a, T b, T c) {
  return std::fma(a, b, c);
}

template <typename T>
T Minimum(JavaThread& thread, T a, T b) {
  return a < b || std::isnan(a) || (a == b && std::signbit(a)) ? a : b;
}

template <typename T>
T Maximum(JavaThread& thread, T a, T b) {
  return a > b || std::isnan(a) || (a == b && std::signbit(b)) ? a : b;
}

template <typename T>
T Absolute(JavaThread& thread, T x) {
  return std::fabs(x);
}

// A half is rounded towards positive infinity.
template <typename Integer, typename T>
Integer Round(JavaThread& thread, T x) {
  using Limits = std::numeric_limits<Integer>;
  constexpr auto kLowest = static_cast<T>(Limits::min());
  if (!(x > kLowest && x < -kLowest))
    return std::isnan(x) ? 0 : x > 0 ? Limits::max() : Limits::min();
  T below = std::floor(x);
  return static_cast<Integer>(below) + (x - below >= T{0.5});
}

int64_t MultiplyHigh(JavaThread& thread, int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<__int128_t>(a) * b >> 64);
}

// This and the functions below decline where the Java code would throw or C++ could overflow.
template <typename T>
std::optional<T> FloorDivide(JavaThread& thread, T a, T b) {
  if (b == 0 || b == -1) return std::nullopt;
  return a / b - (a % b != 0 && (a ^ b) < 0);
}

template <typename T>
std::optional<T> FloorModulo(JavaThread& thread, T a, T b) {
  if (b == 0 || b == -1) return std::nullopt;
  T rest = a % b;
  return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

template <typename T>
std::optional<T> AddExact(JavaThread& thread, T a, T b) {
  return __builtin_add_overflow(a, b, &a) ? std::nullopt : std::optional(a);
}

template <typename T>
std::optional<T> SubtractExact(JavaThread& thread, T a, T b) {
  return __builtin_sub_overflow(a, b, &a) ? std::nullopt : std::optional(a);
}

template <typename T>
std::optional<T> MultiplyExact(JavaThread& thread, T a, T b) {
  return __builtin_mul_overflow(a, b, &a) ? std::nullopt : std::optional(a);
}

}  // namespace

NativeTable MathNatives() {
  constexpr std::string_view kMath = "java/lang/Math";
  constexpr std::string_view kStrict = "java/lang/StrictMath";
  static constexpr NativeEntry kEntries[] = {
      Leaf<Unary<strict::Sin>>(kStrict, "sin", "(D)D"),
      Leaf<Unary<strict::Cos>>(kStrict, "cos", "(D)D"),
      Leaf<Unary<strict::Tan>>(kStrict, "tan", "(D)D"),
      Leaf<Unary<strict::Asin>>(kStrict, "asin", "(D)D"),
      Leaf<Unary<strict::Acos>>(kStrict, "acos", "(D)D"),
      Leaf<Unary<strict::Atan>>(kStrict, "atan", "(D)D"),
      Leaf<Binary<strict::Atan2>>(kStrict, "atan2", "(DD)D"),
      Leaf<Unary<strict::Exp>>(kStrict, "exp", "(D)D"),
      Leaf<Unary<strict::Expm1>>(kStrict, "expm1", "(D)D"),
      Leaf<Unary<strict::Log>>(kStrict, "log", "(D)D"),
      Leaf<Unary<strict::Log10>>(kStrict, "log10", "(D)D"),
      Leaf<Unary<strict::Log1p>>(kStrict, "log1p", "(D)D"),
      Leaf<Unary<strict::Sinh>>(kStrict, "sinh", "(D)D"),
      Leaf<Unary<strict::Cosh>>(kStrict, "cosh", "(D)D"),
      Leaf<Unary<strict::Tanh>>(kStrict, "tanh", "(D)D"),
      // These have one right answer, so the C library's will do.
      Leaf<Unary<SquareRoot>>(kStrict, "sqrt", "(D)D"),
      Leaf<Binary<remainder>>(kStrict, "IEEEremainder", "(DD)D"),
      Leaf<Unary<floor>>(kStrict, "floor", "(D)D"),
      Leaf<Unary<ceil>>(kStrict, "ceil", "(D)D"),
      Leaf<Unary<rint>>(kStrict, "rint", "(D)D"),

      Leaf<Unary<SquareRoot>>(kMath, "sqrt", "(D)D"),
      Leaf<Unary<floor>>(kMath, "floor", "(D)D"),
      Leaf<Unary<ceil>>(kMath, "ceil", "(D)D"),
      Leaf<Unary<rint>>(kMath, "rint", "(D)D"),
      Leaf<OfAngle<sin, strict::Sin>>(kMath, "sin", "(D)D"),
      Leaf<OfAngle<cos, strict::Cos>>(kMath, "cos", "(D)D"),
      Leaf<OfAngle<tan, strict::Tan>>(kMath, "tan", "(D)D"),
      Leaf<Unary<exp>>(kMath, "exp", "(D)D"),
      Leaf<Unary<log>>(kMath, "log", "(D)D"),
      // The C library's log10 may be two ulps off.
      Leaf<Unary<strict::Log10>>(kMath, "log10", "(D)D"),
      Leaf<Binary<Power>>(kMath, "pow", "(DD)D"),
      Leaf<FusedMultiplyAdd<double>>(kMath, "fma", "(DDD)D"),
      Leaf<FusedMultiplyAdd<float>>(kMath, "fma", "(FFF)F"),
      Leaf<Minimum<double>>(kMath, "min", "(DD)D"),
      Leaf<Minimum<float>>(kMath, "min", "(FF)F"),
      Leaf<Maximum<double>>(kMath, "max", "(DD)D"),
      Leaf<Maximum<float>>(kMath, "max", "(FF)F"),
      Leaf<Absolute<double>>(kMath, "abs", "(D)D"),
      Leaf<Absolute<float>>(kMath, "abs", "(F)F"),
      Leaf<Binary<copysign>>(kMath, "copySign", "(DD)D"),
      Leaf<Round<int64_t, double>>(kMath, "round", "(D)J"),
      Leaf<Round<int32_t, float>>(kMath, "round", "(F)I"),
      Leaf<MultiplyHigh>(kMath, "multiplyHigh", "(JJ)J"),
      Leaf<FloorDivide<int32_t>>(kMath, "floorDiv", "(II)I"),
      Leaf<FloorDivide<int64_t>>(kMath, "floorDiv", "(JJ)J"),
      Leaf<FloorModulo<int32_t>>(kMath, "floorMod", "(II)I"),
      Leaf<FloorModulo<int64_t>>(kMath, "floorMod", "(JJ)J"),
      Leaf<AddExact<int32_t>>(kMath, "addExact", "(II)I"),
      Leaf<AddExact<int64_t>>(kMath, "addExact", "(JJ)J"),
      Leaf<SubtractExact<int32_t>>(kMath, "subtractExact", "(II)I"),
      Leaf<SubtractExact<int64_t>>(kMath, "subtractExact", "(JJ)J"),
      Leaf<MultiplyExact<int32_t>>(kMath, "multiplyExact", "(II)I"),
      Leaf<MultiplyExact<int64_t>>(kMath, "multiplyExact", "(JJ)J"),
  };
  return kEntries;
}

}  // namespace gangway

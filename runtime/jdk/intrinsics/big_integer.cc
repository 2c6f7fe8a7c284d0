// Intrinsics for whole operations of BigInteger, on numbers that are small enough for a leaf. They
// make no object but the result. Larger numbers go through the library's algorithms, whose inner
// loops are in big_integer_loops.cc.
#include <bit>

#include "runtime/jdk/intrinsics/magnitude.h"
#include "runtime/jdk/intrinsics/text_access.h"

namespace gangway {
namespace {

using magnitude::ConstWords;
using magnitude::Word;
using magnitude::Words;

// Results are made on the stack, since their length is known only afterwards.
constexpr size_t kMaxWords = 2048;

// A BigInteger's fields, each read once.
struct Big {
  Big(JavaThread& thread, Object* number) : sign(GetField(thread, number, jdk::kBigIntegerSignum)) {
    // The array is null if the constructor threw, and a subclass's finalizer can still use such a
    // number.
    if (Object* array = GetField(thread, number, jdk::kBigIntegerMagnitude)) {
      words = ConstWords(array->elements<Word>(), array->length());
    }
  }

  // Whether the number suits these leaves. Zero is left to the library, which has short cuts for
  // it.
  bool is_ordinary() const { return !words.empty() && words.size() < kMaxWords && words[0] != 0; }

  int32_t sign;
  ConstWords words;
};

// Makes a BigInteger with a copy of `words`, or declines if the TLAB has no room.
std::optional<Object*> NewBig(JavaThread& thread, Object* operand, int32_t sign, ConstWords words) {
  // The operand may be of a subclass, so BigInteger is found among its superclasses, where it comes
  // after Object and Number.
  const Class& actual = thread.ClassOf(operand);
  const Class& type = actual.Sibling(actual.display[2]);
  GW_ASSERT(Is(type, jdk::kBigInteger));
  words = magnitude::WithoutLeadingZeros(words);
  if (words.empty()) return UnlessNull(GetStatic(thread, jdk::kBigIntegerZero));
  Object* array = TryNewArray(thread, BasicType::kInt, static_cast<int32_t>(words.size()));
  Object* number = array == nullptr ? nullptr : TryNewObject(thread, type);
  if (number == nullptr) return std::nullopt;
  std::ranges::copy(words, array->elements<Word>());
  SetField(thread, number, jdk::kBigIntegerSignum, sign);
  SetField(thread, number, jdk::kBigIntegerMagnitude, array);
  return number;
}

template <int Sign>
std::optional<Object*> Sum(JavaThread& thread, Object* self, Big a, Big b) {
  b.sign *= Sign;
  if (magnitude::Compare(a.words, b.words) < 0) std::swap(a, b);
  Word buffer[kMaxWords];
  Words sum(buffer, a.words.size() + 1);
  sum[0] = 0;
  std::ranges::copy(a.words, &sum[1]);
  Words upper = sum.first(sum.size() - b.words.size());
  if (a.sign == b.sign) {
    magnitude::PropagateCarry(upper, magnitude::AddProduct(&sum[upper.size()], b.words, 1));
  } else {
    magnitude::PropagateBorrow(upper, magnitude::SubtractProduct(&sum[upper.size()], b.words, 1));
  }
  return NewBig(thread, self, a.sign, sum);
}

std::optional<Object*> Product(JavaThread& thread, Object* self, Big a, Big b) {
  size_t size = a.words.size() + b.words.size();
  if (size > kMaxWords || a.words.size() * b.words.size() > kShortWork) return std::nullopt;
  Word buffer[kMaxWords];
  magnitude::Multiply({buffer, size}, a.words, b.words);
  return NewBig(thread, self, a.sign * b.sign, {buffer, size});
}

enum class Outcome : uint8_t { kQuotient, kRemainder, kModulus };

template <Outcome Wanted>
std::optional<Object*> Division(JavaThread& thread, Object* self, Big a, Big b) {
  if (Wanted == Outcome::kModulus && (a.sign < 0 || b.sign < 0)) return std::nullopt;
  if (a.words.size() < b.words.size()) {
    return NewBig(thread, self, a.sign, Wanted == Outcome::kQuotient ? ConstWords() : a.words);
  }
  size_t digits = a.words.size() + 1 - b.words.size();
  if (digits * b.words.size() > kShortWork / 2) return std::nullopt;
  Word dividend[kMaxWords];
  Word divisor[kMaxWords];
  int shift = std::countl_zero(b.words[0]);
  dividend[0] = magnitude::Funnel(0, a.words[0], shift);
  magnitude::ShiftLeft(dividend + 1, a.words, shift);
  magnitude::ShiftLeft(divisor, b.words, shift);
  magnitude::DivideInPlace({dividend, a.words.size() + 1}, {divisor, b.words.size()});
  if (Wanted == Outcome::kQuotient)
    return NewBig(thread, self, a.sign * b.sign, {dividend, digits});
  Words rest(dividend + digits, b.words.size());
  magnitude::ShiftRight(rest.data(), rest, shift);
  return NewBig(thread, self, a.sign, rest);
}

template <auto Operation>
std::optional<Object*> OfOrdinary(JavaThread& thread, Object* self, Object* other) {
  if (other == nullptr) return std::nullopt;
  Big a(thread, self);
  Big b(thread, other);
  return a.is_ordinary() && b.is_ordinary() ? Operation(thread, self, a, b) : std::nullopt;
}

// A subclass may have overridden the remainder that the library's mod goes through.
std::optional<Object*> Modulus(JavaThread& thread, Object* self, Object* other) {
  if (!thread.ClassOf(self).Has(Class::kTrusted)) return std::nullopt;
  return OfOrdinary<Division<Outcome::kModulus>>(thread, self, other);
}

std::optional<int32_t> CompareMagnitude(JavaThread& thread, Object* self, Object* other) {
  if (other == nullptr) return std::nullopt;
  ConstWords words = Big(thread, self).words;
  if (words.size() > kShortWork) return std::nullopt;
  return magnitude::Compare(words, Big(thread, other).words);
}

std::optional<Object*> BigToString(JavaThread& thread, Object* self) {
  constexpr size_t kMaxPrinted = 128;
  Big number(thread, self);
  if (!number.is_ordinary() || number.words.size() > kMaxPrinted ||
      !thread.ClassOf(self).Has(Class::kTrusted)) {
    return std::nullopt;
  }
  Word buffer[kMaxPrinted];
  Words rest(buffer, std::ranges::copy(number.words, buffer).out);
  char digits[10 * kMaxPrinted + 10];
  char* first = std::end(digits);
  while (!rest.empty()) {
    Word group = magnitude::DivideByWord(rest.data(), rest, 1'000'000'000);
    for (int i = 0; i < 9; ++i, group /= 10) *--first = static_cast<char>('0' + group % 10);
    if (rest[0] == 0) rest = rest.subspan(1);
  }
  while (*first == '0') ++first;
  if (number.sign < 0) *--first = '-';
  return TryCopyString(thread, CharsOf({first, std::end(digits)}));
}

}  // namespace

NativeTable BigIntegerIntrinsics() {
  constexpr std::string_view kBinary = "(Ljava/math/BigInteger;)Ljava/math/BigInteger;";
  static constexpr NativeEntry kEntries[] = {
      Leaf<OfOrdinary<Sum<1>>>(jdk::kBigInteger, "add", kBinary),
      Leaf<OfOrdinary<Sum<-1>>>(jdk::kBigInteger, "subtract", kBinary),
      Leaf<OfOrdinary<Product>>(jdk::kBigInteger, "multiply", kBinary),
      Leaf<OfOrdinary<Product>>(jdk::kBigInteger, "multiply",
                                "(Ljava/math/BigInteger;Z)Ljava/math/BigInteger;", jdk::kOnlyIn17),
      Leaf<OfOrdinary<Product>>(jdk::kBigInteger, "multiply",
                                "(Ljava/math/BigInteger;ZZI)Ljava/math/BigInteger;",
                                jdk::kOnlyIn25),
      Leaf<OfOrdinary<Division<Outcome::kQuotient>>>(jdk::kBigInteger, "divide", kBinary),
      Leaf<OfOrdinary<Division<Outcome::kRemainder>>>(jdk::kBigInteger, "remainder", kBinary),
      Leaf<Modulus>(jdk::kBigInteger, "mod", kBinary),
      Leaf<CompareMagnitude>(jdk::kBigInteger, "compareMagnitude", "(Ljava/math/BigInteger;)I"),
      Leaf<BigToString>(jdk::kBigInteger, "toString", "()Ljava/lang/String;"),
  };
  return kEntries;
}

}  // namespace gangway

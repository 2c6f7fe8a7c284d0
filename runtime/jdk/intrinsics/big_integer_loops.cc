// Intrinsics for the inner loops of BigInteger and MutableBigInteger, which serve whatever
// big_integer.cc leaves to the library. Each takes the parameters of the private method that it
// replaces; the table at the end says which that is.
#include <cstring>

#include "runtime/jdk/intrinsics/intrinsic.h"
#include "runtime/jdk/intrinsics/magnitude.h"

namespace gangway {
namespace {

using magnitude::AddProduct;
using magnitude::SubtractProduct;
using magnitude::Word;
using magnitude::Words;

// The `count` words of `array` from `offset` on. Empty unless they are within its bounds, and few
// enough for a leaf.
Words ShortRange(Object* array, int64_t offset, int64_t count) {
  return Holds(array, offset, count) && count <= kShortWork ? Words(At<Word>(array, offset), count)
                                                            : Words();
}
Words AllOf(Object* array) {
  return array == nullptr ? Words() : ShortRange(array, 0, array->length());
}

// The functions that take Handles are natives. They can allocate whatever the state of the TLAB, so
// an operation that a leaf declined for lack of room still runs its loop in C++.

// Runs `Kernel`, which is AddProduct or SubtractProduct, in steps: on the first `count` words of x,
// and those of `target` from `offset` on. Gives the carry or borrow.
template <auto Kernel>
Word ApplyRow(JavaThread& thread, Handle target, int32_t offset, Handle x, int32_t count,
              Word factor) {
  Word carry = 0;
  InSteps<Handle>(thread, count, [&](int32_t begin, int32_t end) {
    carry = Kernel(At<Word>(target, offset + count - end),
                   Words(At<Word>(x, count - end), end - begin), factor, carry);
    return true;
  });
  return carry;
}

// Gives `words` itself if `top` is zero, and otherwise a copy that begins with `top`.
Object* WithWordInFront(JavaThread& thread, Handle words, Word top) {
  if (thread.has_exception()) return nullptr;
  if (top == 0) return *words;
  Local longer(thread, NewArray(thread, BasicType::kInt, words->length() + 1));
  if (!longer) return nullptr;
  *At<Word>(*longer, 0) = top;
  ApplyRow<AddProduct>(thread, longer, 1, words, words->length(), 1);
  return *longer;
}

Object* AddArrays(JavaThread& thread, Handle x, Handle y) {
  if (x->length() < y->length()) std::swap(x, y);
  Local sum(thread, CloneObject(thread, x));
  if (!sum) return nullptr;
  int32_t upper = x->length() - y->length();
  Word carry = ApplyRow<AddProduct>(thread, sum, upper, y, y->length(), 1);
  return WithWordInFront(thread, sum,
                         magnitude::PropagateCarry(Words(At<Word>(*sum, 0), upper), carry));
}

Object* SubtractArrays(JavaThread& thread, Handle big, Handle little) {
  int32_t upper = big->length() - little->length();
  if (upper < 0) return Throw(thread, kArrayIndexOutOfBoundsException);
  Local difference(thread, CloneObject(thread, big));
  if (!difference) return nullptr;
  Word borrow = ApplyRow<SubtractProduct>(thread, difference, upper, little, little->length(), 1);
  magnitude::PropagateBorrow(Words(At<Word>(*difference, 0), upper), borrow);
  return *difference;
}

Object* MultiplyByWord(JavaThread& thread, Handle x, int32_t factor, int32_t sign) {
  Local product(thread, NewArray(thread, BasicType::kInt, x->length()));
  if (!product) return nullptr;
  product.set(WithWordInFront(thread, product,
                              ApplyRow<AddProduct>(thread, product, 0, x, x->length(), factor)));
  return product ? Construct(thread, jdk::kNewBigIntegerOfMagnitude, product, sign) : nullptr;
}

// `scratch` is used for the product if it is long enough.
Object* MultiplyArrays(JavaThread& thread, Handle x, int32_t x_count, Handle y, int32_t y_count,
                       Handle scratch) {
  if (!Holds(x, 0, x_count) || !Holds(y, 0, y_count))
    return Throw(thread, kArrayIndexOutOfBoundsException);
  if (x_count < y_count) return MultiplyArrays(thread, y, y_count, x, x_count, scratch);
  int32_t count = x_count + y_count;
  bool reuse = Holds(scratch, 0, count) && count <= kShortWork;
  Local product(thread, reuse ? *scratch : NewArray(thread, BasicType::kInt, count));
  if (!product) return nullptr;
  if (reuse) std::fill_n(At<Word>(*product, 0), count, 0);
  for (int32_t i = y_count; i-- > 0 && !thread.has_exception();) {
    Word carry = ApplyRow<AddProduct>(thread, product, i + 1, x, x_count, *At<Word>(y, i));
    *At<Word>(*product, i) = carry;
  }
  return *product;
}

Object* SquareArray(JavaThread& thread, Handle x, int32_t count, Handle scratch) {
  return MultiplyArrays(thread, x, count, x, count, scratch);
}

// Adds in * factor to `out`, and gives the carry. Here `offset` counts from the end of `out`.
std::optional<int32_t> MultiplyAdd(JavaThread& thread, Object* out, Object* in, int32_t offset,
                                   int32_t count, int32_t factor) {
  Words x = ShortRange(in, 0, count);
  Words target =
      out == nullptr ? Words() : ShortRange(out, int64_t{out->length()} - offset - count, count);
  if (x.empty() || target.empty()) return std::nullopt;
  return AddProduct(target.data(), x, factor);
}

// Montgomery's reduction: adds the multiple of the modulus that clears the lower half of `number`,
// and leaves the result in the upper half.
std::optional<Object*> Reduce(JavaThread& thread, Object* number, Object* modulus_array,
                              int32_t count, int32_t inverse) {
  Words n = AllOf(number);
  Words modulus = ShortRange(modulus_array, 0, count);
  if (modulus.empty() || n.size() != 2 * modulus.size() || int64_t{count} * count > kShortWork)
    return std::nullopt;
  Word overflow = 0;
  for (size_t start = modulus.size(); start > 0; --start) {
    Word carry = AddProduct(&n[start], modulus, n[start + count - 1] * inverse);
    overflow += magnitude::PropagateCarry(n.first(start), carry);
  }
  while (overflow > 0 || magnitude::Compare(n.first(count), modulus) >= 0) {
    overflow -= SubtractProduct(n.data(), modulus, 1);
  }
  return number;
}

// x = x * factor + addend, for parsing.
Done ScaleAndAdd(JavaThread& thread, Object* array, int32_t factor, int32_t addend) {
  Words x = AllOf(array);
  if (x.empty() || factor == 0) return Done::kNo;
  AddProduct(x.data(), x, static_cast<Word>(factor) - 1, addend);
  return Done::kYes;
}

bool IsPartOfWord(int32_t shift) { return shift > 0 && shift < 32; }

// Makes each of `count` words of the result from two neighbours in `from`. The library may pass one
// array as both, with an `index` of 0 for a shift left and 1 for a shift right, so each direction
// runs towards the words that it has not yet read.
template <bool Left>
Done ShiftWords(JavaThread& thread, Object* to, Object* from, int32_t index, int32_t shift,
                int32_t count) {
  Words target = ShortRange(to, index, count);
  Words x = ShortRange(from, 0, int64_t{count} + 1);
  if (target.empty() || x.empty() || !IsPartOfWord(shift) || (!Left && index > 1)) return Done::kNo;
  for (int32_t step = 0; step < count; ++step) {
    int32_t i = Left ? step : count - 1 - step;
    target[i] = magnitude::Funnel(x[i], x[i + 1], Left ? shift : 32 - shift);
  }
  return Done::kYes;
}

Words WordsOfMutable(JavaThread& thread, Object* number) {
  return ShortRange(GetField(thread, number, jdk::kMutableBigIntegerWords),
                    GetField(thread, number, jdk::kMutableBigIntegerOffset),
                    GetField(thread, number, jdk::kMutableBigIntegerLength));
}

// Makes `words`, which lie in the array of `number`, its value.
void SetMutable(JavaThread& thread, Object* number, Object* array, magnitude::ConstWords words) {
  words = magnitude::WithoutLeadingZeros(words);
  SetField(thread, number, jdk::kMutableBigIntegerLength, static_cast<int32_t>(words.size()));
  SetField(thread, number, jdk::kMutableBigIntegerOffset,
           words.empty() ? 0 : static_cast<int32_t>(words.data() - At<Word>(array, 0)));
}

template <auto Shift>
Done ShiftMutable(JavaThread& thread, Object* self, int32_t shift) {
  Words x = WordsOfMutable(thread, self);
  if (x.empty() || !IsPartOfWord(shift)) return Done::kNo;
  Shift(x.data(), x, shift);
  return Done::kYes;
}

// Leaves the number as it is, unless the result is put in its place.
template <auto Shift>
Done ShiftMutableInto(JavaThread& thread, Object* self, int32_t shift, Object* to, int32_t offset) {
  Words x = WordsOfMutable(thread, self);
  Words target = ShortRange(to, offset, static_cast<int64_t>(x.size()));
  if (target.empty() || !IsPartOfWord(shift)) return Done::kNo;
  std::memmove(target.data(), x.data(), x.size_bytes());
  Shift(target.data(), target, shift);
  return Done::kYes;
}

Done CopyShifted(JavaThread& thread, Object* from, int32_t from_offset, int32_t count, Object* to,
                 int32_t to_offset, int32_t shift) {
  Words x = ShortRange(from, from_offset, count);
  Words target = ShortRange(to, to_offset, count);
  if (x.empty() || target.empty() || !IsPartOfWord(shift)) return Done::kNo;
  magnitude::ShiftLeft(target.data(), x, shift);
  return Done::kYes;
}

// Subtracts array * factor from the words of `from` that begin one after `offset`. Gives the
// borrow.
std::optional<int32_t> MultiplySubtract(JavaThread& thread, Object* self, Object* from,
                                        Object* array, int32_t factor, int32_t count,
                                        int32_t offset) {
  Words x = ShortRange(array, 0, count);
  Words target = ShortRange(from, int64_t{offset} + 1, count);
  if (x.empty() || target.empty()) return std::nullopt;
  return SubtractProduct(target.data(), x, factor);
}

// What MultiplySubtract would give, with nothing written.
std::optional<int32_t> BorrowOnly(JavaThread& thread, Object* self, Object* from, Object* array,
                                  int32_t factor, int32_t count, int32_t offset) {
  std::optional<int32_t> borrow =
      MultiplySubtract(thread, self, from, array, factor, count, offset);
  if (borrow) AddProduct(At<Word>(from, offset + 1), ShortRange(array, 0, count), factor);
  return borrow;
}

std::optional<int32_t> AddBack(JavaThread& thread, Object* self, Object* array, Object* to,
                               int32_t offset) {
  Words x = AllOf(array);
  Words target = ShortRange(to, offset, static_cast<int64_t>(x.size()));
  if (target.empty()) return std::nullopt;
  return AddProduct(target.data(), x, 1);
}

std::optional<int32_t> DivideOneWord(JavaThread& thread, Object* self, int32_t divisor,
                                     Object* quotient) {
  Words x = WordsOfMutable(thread, self);
  if (x.empty() || x.size() > kShortWork / 8 || divisor == 0 || quotient == nullptr ||
      quotient == self)
    return std::nullopt;
  auto count = static_cast<int32_t>(x.size());
  Object* array = GetField(thread, quotient, jdk::kMutableBigIntegerWords);
  if (!Holds(array, 0, count)) {
    if ((array = TryNewArray(thread, BasicType::kInt, count)) == nullptr) return std::nullopt;
    SetField(thread, quotient, jdk::kMutableBigIntegerWords, array);
  }
  Word rest = magnitude::DivideByWord(At<Word>(array, 0), x, divisor);
  SetMutable(thread, quotient, array, ShortRange(array, 0, count));
  return rest;
}

// Subtracts the smaller of the two numbers from the larger, in place, and gives how they compared.
std::optional<int32_t> Difference(JavaThread& thread, Object* self, Object* other) {
  if (other == nullptr) return std::nullopt;
  Words larger = WordsOfMutable(thread, self);
  Words smaller = WordsOfMutable(thread, other);
  if (larger.empty() || smaller.empty()) return std::nullopt;
  int order = magnitude::Compare(larger, smaller);
  if (order == 0) return 0;
  if (order < 0) std::swap(larger, smaller);
  Words upper = larger.first(larger.size() - smaller.size());
  magnitude::PropagateBorrow(upper, SubtractProduct(&larger[upper.size()], smaller, 1));
  Object* changed = order > 0 ? self : other;
  SetMutable(thread, changed, GetField(thread, changed, jdk::kMutableBigIntegerWords), larger);
  return order;
}

}  // namespace

NativeTable BigIntegerLoopIntrinsics() {
  static constexpr NativeEntry kEntries[] = {
      Native<AddArrays>(jdk::kBigInteger, "add", "([I[I)[I"),
      Native<SubtractArrays>(jdk::kBigInteger, "subtract", "([I[I)[I"),
      Native<MultiplyByWord>(jdk::kBigInteger, "multiplyByInt", "([III)Ljava/math/BigInteger;"),
      Native<MultiplyArrays>(jdk::kBigInteger, "multiplyToLen", "([II[II[I)[I"),
      Native<SquareArray>(jdk::kBigInteger, "squareToLen", "([II[I)[I"),
      Leaf<MultiplyAdd>(jdk::kBigInteger, "mulAdd", "([I[IIII)I"),
      Leaf<Reduce>(jdk::kBigInteger, "montReduce", "([I[III)[I"),
      Leaf<ScaleAndAdd>(jdk::kBigInteger, "destructiveMulAdd", "([III)V"),
      Leaf<ShiftWords<true>>(jdk::kBigInteger, "shiftLeftImplWorker", "([I[IIII)V"),
      Leaf<ShiftWords<false>>(jdk::kBigInteger, "shiftRightImplWorker", "([I[IIII)V"),
      Leaf<ShiftMutable<magnitude::ShiftLeft>>(jdk::kMutableBigInteger, "primitiveLeftShift",
                                               "(I)V"),
      Leaf<ShiftMutable<magnitude::ShiftRight>>(jdk::kMutableBigInteger, "primitiveRightShift",
                                                "(I)V"),
      Leaf<CopyShifted>(jdk::kMutableBigInteger, "copyAndShift", "([III[III)V", jdk::kOnlyIn17),
      Leaf<ShiftMutableInto<magnitude::ShiftLeft>>(jdk::kMutableBigInteger, "primitiveLeftShift",
                                                   "(I[II)V", jdk::kOnlyIn25),
      Leaf<ShiftMutableInto<magnitude::ShiftRight>>(jdk::kMutableBigInteger, "primitiveRightShift",
                                                    "(I[II)V", jdk::kOnlyIn25),
      Leaf<MultiplySubtract>(jdk::kMutableBigInteger, "mulsub", "([I[IIII)I"),
      Leaf<BorrowOnly>(jdk::kMutableBigInteger, "mulsubBorrow", "([I[IIII)I"),
      Leaf<AddBack>(jdk::kMutableBigInteger, "divadd", "([I[II)I"),
      Leaf<DivideOneWord>(jdk::kMutableBigInteger, "divideOneWord",
                          "(ILjava/math/MutableBigInteger;)I"),
      Leaf<Difference>(jdk::kMutableBigInteger, "difference", "(Ljava/math/MutableBigInteger;)I"),
  };
  return kEntries;
}

}  // namespace gangway

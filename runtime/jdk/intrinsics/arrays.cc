// Intrinsics of java.util.Arrays: filling, hashing, comparing, copying and sorting. Floating-point
// values are only moved here, so they are treated as integers of their size.
#include <algorithm>
#include <cstring>

#include "runtime/jdk/intrinsics/hashing.h"
#include "runtime/jdk/intrinsics/intrinsic.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"

namespace gangway {
namespace {

template <typename T>
void FillElements(T* elements, int32_t count, T value) {
  if (sizeof(T) == 1 || value == 0 || value == static_cast<T>(-1)) {
    std::memset(elements, static_cast<uint8_t>(value), count * sizeof(T));
    return;
  }
  // The loop over whole blocks is there for the compiler to vectorise.
  constexpr int kBlock = 16;
  for (; count >= kBlock; count -= kBlock, elements += kBlock) std::fill_n(elements, kBlock, value);
  std::fill_n(elements, count, value);
}

template <typename Ref, typename T>
Done FillRange(JavaThread& thread, Ref array, int32_t from, int32_t to, T value) {
  if (!Holds(array, from, int64_t{to} - from)) {
    if constexpr (!kIsLeaf<Ref>) {
      if (array) {
        Call(thread, jdk::kArraysRangeCheck, array->length(), from, to);
      } else {
        Throw(thread, kNullPointerException);
      }
    }
    return Done::kNo;
  }
  return DoneIf(InSteps<Ref>(thread, to - from, [&](int32_t begin, int32_t end) {
    FillElements(At<T>(array, from + begin), end - begin, value);
    return true;
  }));
}

template <typename Ref, typename T>
Done Fill(JavaThread& thread, Ref array, T value) {
  return FillRange<Ref>(thread, array, 0, array ? array->length() : 0, value);
}

Done FillReferenceRange(JavaThread& thread, Object* array, int32_t from, int32_t to,
                        Object* value) {
  if (!Holds(array, from, int64_t{to} - from) || to - from > kShortWork / 4) return Done::kNo;
  if (value != nullptr && !thread.ClassOf(value).IsSubtypeOf(*thread.ClassOf(array).component))
    return Done::kNo;
  for (int32_t i = from; i < to; ++i) SetElement(thread, array, i, value);
  return Done::kYes;
}

Done FillReferences(JavaThread& thread, Object* array, Object* value) {
  return array == nullptr ? Done::kNo
                          : FillReferenceRange(thread, array, 0, array->length(), value);
}

template <typename Ref, typename T>
std::optional<int32_t> HashOfArray(JavaThread& thread, Ref array) {
  return array ? HashInSteps<T>(thread, 1, array, array->length()) : 0;
}

// The first index at which the two differ, or `count` if there is none.
template <typename T>
int32_t FirstDifference(const T* a, const T* b, int32_t count) {
  constexpr int32_t kBlock = 32 / sizeof(T);
  int32_t i = 0;
  while (i + kBlock <= count && std::memcmp(a + i, b + i, kBlock * sizeof(T)) == 0) i += kBlock;
  while (i < count && a[i] == b[i]) ++i;
  return i;
}

template <typename Ref, typename T>
std::optional<int32_t> MismatchFrom(JavaThread& thread, Ref a, int32_t a_from, Ref b,
                                    int32_t b_from, int32_t count) {
  if (!Holds(a, a_from, count) || !Holds(b, b_from, count)) return std::nullopt;
  std::optional<int32_t> found = FindInSteps<Ref>(thread, count, [&](int32_t begin, int32_t end) {
    return begin + FirstDifference(At<T>(a, a_from + begin), At<T>(b, b_from + begin), end - begin);
  });
  return found == count ? -1 : found;
}

template <typename Ref, typename T>
std::optional<int32_t> Mismatch(JavaThread& thread, Ref a, Ref b, int32_t count) {
  return MismatchFrom<Ref, T>(thread, a, 0, b, 0, count);
}

// The library uses this one for buffers and for floating point. It names each place by a base and
// an offset, as for Unsafe, and has checked them.
std::optional<int32_t> MismatchInMemory(JavaThread& thread, Object* a, int64_t a_offset, Object* b,
                                        int64_t b_offset, int32_t count, int32_t log_size) {
  if (count < 0 || count > kShortWork) return std::nullopt;
  int32_t found = 0;
  auto compare = [&] {
    found = FirstDifference(UnsafeAddress<uint8_t>(a, a_offset),
                            UnsafeAddress<uint8_t>(b, b_offset), count << log_size) >>
            log_size;
  };
  if (a != nullptr && b != nullptr) {
    compare();
  } else if (!TryMemoryAccess(compare)) {
    return std::nullopt;
  }
  return found == count ? -1 : found;
}

template <typename T>
std::optional<Object*> CopyOfRange(JavaThread& thread, Object* array, int32_t from, int32_t to) {
  if (!Holds(array, from, 0) || to < from || to - from > kShortWork) return std::nullopt;
  Object* copy = TryNewArray(thread, thread.ClassOf(array), to - from);
  if (copy == nullptr) return std::nullopt;
  int32_t count = std::min(to, array->length()) - from;
  if constexpr (std::is_same_v<T, Object*>) {
    gc::WithPolicy(thread.collector, [&]<typename P>(P) {
      using Field = typename P::Field;
      P::Copy(thread, copy, At<Field>(copy, 0), At<Field>(array, from), count);
    });
  } else {
    std::memcpy(At<T>(copy, 0), At<T>(array, from), count * sizeof(T));
  }
  return copy;
}

template <typename T>
std::optional<Object*> CopyOf(JavaThread& thread, Object* array, int32_t length) {
  return CopyOfRange<T>(thread, array, 0, length);
}

// Sorts a short range. The library's quicksort calls this method again for each part, so long sorts
// gain too. It works on a copy, since std::sort may run off an array that another thread changes
// under it.
template <typename T>
Done SortPart(JavaThread& thread, Object* parallel_sorter, Object* array, int32_t depth,
              int32_t from, int32_t to) {
  constexpr int32_t kMaxCount = 2048;
  if (parallel_sorter != nullptr || !Holds(array, from, int64_t{to} - from) ||
      to - from > kMaxCount)
    return Done::kNo;
  T copy[kMaxCount];
  T* end = std::copy(At<T>(array, from), At<T>(array, to), copy);
  std::sort(copy, end);
  std::copy(copy, end, At<T>(array, from));
  return Done::kYes;
}

}  // namespace

#define GW_MOVES(T, D)                                                        \
  GW_LONG_LOOP(Fill, (T), jdk::kArrays, "fill", "([" D D ")V"),               \
      GW_LONG_LOOP(FillRange, (T), jdk::kArrays, "fill", "([" D "II" D ")V"), \
      Leaf<CopyOf<T>>(jdk::kArrays, "copyOf", "([" D "I)[" D),                \
      Leaf<CopyOfRange<T>>(jdk::kArrays, "copyOfRange", "([" D "II)[" D)
#define GW_INTEGERS(T, D)                                                                \
  GW_MOVES(T, D), GW_LONG_LOOP(HashOfArray, (T), jdk::kArrays, "hashCode", "([" D ")I"), \
      GW_LONG_LOOP(Mismatch, (T), kSupport, "mismatch", "([" D "[" D "I)I"),             \
      GW_LONG_LOOP(MismatchFrom, (T), kSupport, "mismatch", "([" D "I[" D "II)I")

NativeTable ArraysIntrinsics() {
  constexpr std::string_view kSupport = "jdk/internal/util/ArraysSupport";
  constexpr std::string_view kSort = "java/util/DualPivotQuicksort";
  static constexpr NativeEntry kEntries[] = {
      GW_INTEGERS(int8_t, "B"),
      GW_INTEGERS(char16_t, "C"),
      GW_INTEGERS(int16_t, "S"),
      GW_INTEGERS(int32_t, "I"),
      GW_INTEGERS(int64_t, "J"),
      GW_MOVES(int8_t, "Z"),
      GW_MOVES(int32_t, "F"),
      GW_MOVES(int64_t, "D"),
      Leaf<FillReferences>(jdk::kArrays, "fill", "([Ljava/lang/Object;Ljava/lang/Object;)V"),
      Leaf<FillReferenceRange>(jdk::kArrays, "fill", "([Ljava/lang/Object;IILjava/lang/Object;)V"),
      Leaf<CopyOf<Object*>>(jdk::kArrays, "copyOf", "([Ljava/lang/Object;I)[Ljava/lang/Object;"),
      Leaf<CopyOfRange<Object*>>(jdk::kArrays, "copyOfRange",
                                 "([Ljava/lang/Object;II)[Ljava/lang/Object;"),
      Leaf<MismatchInMemory>(kSupport, "vectorizedMismatch",
                             "(Ljava/lang/Object;JLjava/lang/Object;JII)I"),
      Leaf<SortPart<int32_t>>(kSort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V"),
      Leaf<SortPart<int64_t>>(kSort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V"),
  };
  return kEntries;
}

#undef GW_INTEGERS
#undef GW_MOVES

}  // namespace gangway

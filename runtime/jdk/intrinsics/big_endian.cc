// Intrinsics that read and write big-endian numbers in arrays of bytes. In 25, data streams,
// serialization and RandomAccessFile do that through VarHandles, which are slow in an interpreter.
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/jdk/intrinsics/intrinsic.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"

namespace gangway {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename T>
std::optional<T> Get(JavaThread& thread, Object* bytes, int32_t offset) {
  if (!Holds(bytes, offset, sizeof(T))) return std::nullopt;
  T bits;
  std::memcpy(&bits, At<uint8_t>(bytes, offset), sizeof(T));
  return ReverseBytes(bits);
}

std::optional<int32_t> GetUnsignedShort(JavaThread& thread, Object* bytes, int32_t offset) {
  return Get<char16_t>(thread, bytes, offset);
}

template <typename T, typename Value = T>
Done Set(JavaThread& thread, Object* bytes, int32_t offset, Value value) {
  if (!Holds(bytes, offset, sizeof(T))) return Done::kNo;
  const T bits = ReverseBytes(static_cast<T>(value));
  std::memcpy(At<uint8_t>(bytes, offset), &bits, sizeof(T));
  return Done::kYes;
}

// Declines for a NaN, which the library writes in its canonical form.
template <typename Bits, typename Real>
Done SetReal(JavaThread& thread, Object* bytes, int32_t offset, Real value) {
  return std::isnan(value) ? Done::kNo
                           : Set<Bits>(thread, bytes, offset, std::bit_cast<Bits>(value));
}

}  // namespace

NativeTable BigEndianIntrinsics() {
  using jdk::kOnlyIn25;
  constexpr std::string_view kType = "jdk/internal/util/ByteArray";
  static constexpr NativeEntry kEntries[] = {
      Leaf<Get<char16_t>>(kType, "getChar", "([BI)C", kOnlyIn25),
      Leaf<Get<int16_t>>(kType, "getShort", "([BI)S", kOnlyIn25),
      Leaf<GetUnsignedShort>(kType, "getUnsignedShort", "([BI)I", kOnlyIn25),
      Leaf<Get<int32_t>>(kType, "getInt", "([BI)I", kOnlyIn25),
      Leaf<Get<int32_t>>(kType, "getFloat", "([BI)F", kOnlyIn25),
      Leaf<Get<int64_t>>(kType, "getLong", "([BI)J", kOnlyIn25),
      Leaf<Get<int64_t>>(kType, "getDouble", "([BI)D", kOnlyIn25),
      Leaf<Set<char16_t>>(kType, "setChar", "([BIC)V", kOnlyIn25),
      Leaf<Set<int16_t>>(kType, "setShort", "([BIS)V", kOnlyIn25),
      Leaf<Set<char16_t, int32_t>>(kType, "setUnsignedShort", "([BII)V", kOnlyIn25),
      Leaf<Set<int32_t>>(kType, "setInt", "([BII)V", kOnlyIn25),
      Leaf<SetReal<int32_t, float>>(kType, "setFloat", "([BIF)V", kOnlyIn25),
      Leaf<Set<int64_t>>(kType, "setLong", "([BIJ)V", kOnlyIn25),
      Leaf<SetReal<int64_t, double>>(kType, "setDouble", "([BID)V", kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway

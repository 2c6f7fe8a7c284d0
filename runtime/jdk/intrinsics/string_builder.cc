// Intrinsics for the common methods of StringBuilder and StringBuffer.
#include <charconv>

#include "runtime/jdk/intrinsics/text_access.h"
#include "runtime/jdk/releases/string_builders.h"

namespace gangway {
namespace {

// A builder's fields, each read once. A racing thread may have left them at odds with each other,
// so `count` must be checked against `storage`, which is the whole array.
struct Builder {
  Builder(JavaThread& thread, Object* builder)
      : count(GetField(thread, builder, jdk::kAbstractBuilderCount)) {
    Object* value = GetField(thread, builder, jdk::kAbstractBuilderValue);
    auto coder = static_cast<uint8_t>(GetField(thread, builder, jdk::kAbstractBuilderCoder));
    if (value != nullptr) storage = {value->elements<uint8_t>(), value->length() >> coder, coder};
  }

  bool is_consistent() const { return count >= 0 && count <= storage.length; }
  bool Has(int32_t index) const { return index >= 0 && index < count && index < storage.length; }
  StringChars text() const { return Slice(storage, 0, count); }

  StringChars storage{nullptr, -1, kLatin1};
  int32_t count;
};

// Makes room for `extra` more characters, with the capacity that the library would choose.
[[gnu::noinline]] bool Grow(JavaThread& thread, Object* self, Builder& builder, int32_t extra) {
  if (builder.storage.length > kShortWork) return false;
  int32_t capacity = std::max(builder.count + extra, 2 * builder.storage.length + 2);
  Object* value = TryNewArray(thread, BasicType::kByte, capacity << builder.storage.coder);
  if (value == nullptr) return false;
  StringChars grown{value->elements<uint8_t>(), capacity, builder.storage.coder};
  CopyText(grown, builder.text());
  SetField(thread, self, jdk::kAbstractBuilderValue, value);
  builder.storage = grown;
  return true;
}

// Declines if a builder in Latin-1 would have to change to UTF-16, which is rare.
[[gnu::always_inline]] inline std::optional<Object*> Append(JavaThread& thread, Object* self,
                                                            const StringChars& text) {
  Builder builder(thread, self);
  if (!builder.is_consistent() || text.length > kShortWork) return std::nullopt;
  if (builder.storage.is_latin1() && CoderFor(text) != kLatin1) return std::nullopt;
  if (text.length > builder.storage.length - builder.count &&
      !Grow(thread, self, builder, text.length))
    return std::nullopt;
  CopyText(Slice(builder.storage, builder.count, builder.storage.length), text);
  SetField(thread, self, jdk::kAbstractBuilderCount, builder.count + text.length);
  return self;
}

std::optional<Object*> AppendString(JavaThread& thread, Object* self, Object* string) {
  return Append(thread, self, string == nullptr ? CharsOf("null") : CharsOf(thread, string));
}

std::optional<Object*> AppendChar(JavaThread& thread, Object* self, char16_t c) {
  return Append(thread, self, {reinterpret_cast<uint8_t*>(&c), 1, kUtf16});
}

template <typename T>
std::optional<Object*> AppendNumber(JavaThread& thread, Object* self, T number) {
  char digits[20];
  return Append(thread, self,
                CharsOf({digits, std::to_chars(digits, std::end(digits), number).ptr}));
}

std::optional<Object*> AppendArray(JavaThread& thread, Object* self, Object* array, int32_t offset,
                                   int32_t count) {
  std::optional<StringChars> text = CharsInArray(array, offset, count);
  return text ? Append(thread, self, *text) : std::nullopt;
}

std::optional<Object*> AppendRange(JavaThread& thread, Object* self, Object* sequence,
                                   int32_t begin, int32_t end) {
  if (sequence == nullptr || &thread.ClassOf(sequence) != thread.universe().string_class)
    return std::nullopt;
  StringChars text = CharsOf(thread, sequence);
  if (begin < 0 || begin > end || end > text.length) return std::nullopt;
  return Append(thread, self, Slice(text, begin, end));
}

std::optional<Object*> BuilderToString(JavaThread& thread, Object* self) {
  Builder builder(thread, self);
  return builder.is_consistent() ? TryCopyString(thread, builder.text()) : std::nullopt;
}

std::optional<char16_t> BuilderCharAt(JavaThread& thread, Object* self, int32_t index) {
  Builder builder(thread, self);
  return builder.Has(index) ? std::optional(builder.storage[index]) : std::nullopt;
}

Done SetCharAt(JavaThread& thread, Object* self, int32_t index, char16_t c) {
  Builder builder(thread, self);
  if (!builder.Has(index) || (builder.storage.is_latin1() && c > 0xff)) return Done::kNo;
  WithChars(builder.storage, [&](auto* chars) { chars[index] = c; });
  if (!builder.storage.is_latin1()) NoteBuilderMayFitLatin1(thread, self);
  return Done::kYes;
}

Done Shorten(JavaThread& thread, Object* self, int32_t length) {
  Builder builder(thread, self);
  if (length < 0 || length > builder.count) return Done::kNo;
  SetField(thread, self, jdk::kAbstractBuilderCount, length);
  if (!builder.storage.is_latin1()) NoteBuilderMayFitLatin1(thread, self);
  return Done::kYes;
}

// Declines for UTF-16, where the halves of a surrogate pair would have to keep their order.
std::optional<Object*> Reverse(JavaThread& thread, Object* self) {
  Builder builder(thread, self);
  if (!builder.is_consistent() || !builder.storage.is_latin1() || builder.count > kShortWork)
    return std::nullopt;
  std::reverse(builder.storage.bytes, builder.storage.bytes + builder.count);
  return self;
}

Done BuilderGetChars(JavaThread& thread, Object* self, int32_t begin, int32_t end, Object* array,
                     int32_t offset) {
  Builder builder(thread, self);
  return builder.is_consistent() ? TryGetChars(builder.text(), begin, end, array, offset)
                                 : Done::kNo;
}

}  // namespace

// Binds a method both in StringBuilder and in the common superclass, which StringBuffer calls once
// it has taken its lock.
#define GW_IN_BOTH(function, name, parameters)                                       \
  Leaf<function>(jdk::kStringBuilder, name, parameters "Ljava/lang/StringBuilder;"), \
      Leaf<function>(jdk::kAbstractBuilder, name, parameters "Ljava/lang/AbstractStringBuilder;")

NativeTable StringBuilderIntrinsics() {
  static constexpr NativeEntry kEntries[] = {
      GW_IN_BOTH(AppendString, "append", "(Ljava/lang/String;)"),
      GW_IN_BOTH(AppendChar, "append", "(C)"),
      GW_IN_BOTH(AppendNumber<int32_t>, "append", "(I)"),
      GW_IN_BOTH(AppendNumber<int64_t>, "append", "(J)"),
      GW_IN_BOTH(AppendArray, "append", "([CII)"),
      GW_IN_BOTH(AppendRange, "append", "(Ljava/lang/CharSequence;II)"),
      GW_IN_BOTH(Reverse, "reverse", "()"),
      Leaf<BuilderToString>(jdk::kStringBuilder, "toString", "()Ljava/lang/String;"),
      Leaf<BuilderCharAt>(jdk::kStringBuilder, "charAt", "(I)C"),
      Leaf<BuilderCharAt>(jdk::kAbstractBuilder, "charAt", "(I)C"),
      Leaf<SetCharAt>(jdk::kAbstractBuilder, "setCharAt", "(IC)V"),
      Leaf<Shorten>(jdk::kAbstractBuilder, "setLength", "(I)V"),
      Leaf<BuilderGetChars>(jdk::kAbstractBuilder, "getChars", "(II[CI)V"),
  };
  return kEntries;
}

#undef GW_IN_BOTH

}  // namespace gangway

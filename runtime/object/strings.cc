#include "runtime/object/strings.h"

#include <algorithm>

#include "runtime/classfile/modified_utf8.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

constexpr int32_t kLongestName = 1 << 18;

template <typename Char>
Object* NewStringOf(JavaThread& thread, std::basic_string_view<Char> text, bool latin1) {
  auto length = static_cast<int32_t>(std::min<size_t>(text.size(), INT32_MAX));
  Object* string = NewBlankString(thread, length, latin1);
  if (string == nullptr) return nullptr;
  StringChars chars = CharsOf(thread, string);
  if (latin1) {
    std::copy(text.begin(), text.end(), reinterpret_cast<char*>(chars.latin1()));
  } else {
    std::copy(text.begin(), text.end(), chars.utf16());
  }
  return string;
}

std::string Encode(JavaThread& thread, Object* string, std::string (*encode)(std::u16string_view),
                   bool keeps_nul) {
  const NoSafepointScope no_safepoint(thread);
  if (string == nullptr) return {};
  StringChars chars = CharsOf(thread, string);
  chars.length = std::min(chars.length, kLongestName);
  if (!chars.is_latin1()) return encode({chars.utf16(), static_cast<size_t>(chars.length)});
  std::string_view bytes(reinterpret_cast<char*>(chars.latin1()), chars.length);
  if (classfile::IsAscii(bytes) && (keeps_nul || bytes.find('\0') == std::string_view::npos)) {
    return std::string(bytes);
  }
  return encode(std::u16string(chars.latin1(), chars.latin1() + chars.length));
}

}  // namespace

Object* NewBlankString(JavaThread& thread, int32_t length, bool latin1) {
  if (!latin1 && length > INT32_MAX / 2)
    return ThrowOutOfMemory(thread, "Requested array size exceeds VM limit");
  Local value(thread, NewArray(thread, BasicType::kByte, latin1 ? length : 2 * length));
  if (!value) return nullptr;
  Object* string = NewObject(thread, *thread.universe().string_class);
  if (string == nullptr) return nullptr;
  SetField<Object*>(thread, string, thread.fields().string_value, *value);
  SetField<uint8_t>(thread, string, thread.fields().string_coder, latin1 ? 0 : 1);
  return string;
}

Object* NewString(JavaThread& thread, std::u16string_view utf16) {
  return NewStringOf(thread, utf16,
                     std::ranges::all_of(utf16, [](char16_t c) { return c <= 0xff; }));
}

Object* NewString(JavaThread& thread, std::string_view utf8) {
  if (classfile::IsAscii(utf8)) return NewStringOf(thread, utf8, true);
  // Where a text is valid in both encodings, it means the same in both.
  return NewString(thread, classfile::IsValidModifiedUtf8(utf8)
                               ? classfile::ModifiedUtf8ToUtf16(utf8)
                               : classfile::Utf8ToUtf16(utf8));
}

Object* NewInternedString(JavaThread& thread, std::string_view utf8) {
  Object* string = NewString(thread, utf8);
  return string == nullptr ? nullptr : Intern(thread, string);
}

std::string ToUtf8(JavaThread& thread, Object* string) {
  return Encode(thread, string, classfile::Utf16ToUtf8, true);
}

std::string ToModifiedUtf8(JavaThread& thread, Object* string) {
  return Encode(thread, string, classfile::Utf16ToModifiedUtf8, false);
}

}  // namespace gangway

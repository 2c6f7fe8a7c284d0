// Makes and reads java.lang.String from C++, and interns strings.
#ifndef GANGWAY_RUNTIME_OBJECT_STRINGS_H_
#define GANGWAY_RUNTIME_OBJECT_STRINGS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/object/fields.h"
#include "runtime/object/handle.h"

namespace gangway {

// The characters of a java.lang.String, valid until the next safepoint.
struct StringChars {
  char16_t operator[](int32_t i) const { return is_latin1() ? latin1()[i] : utf16()[i]; }
  bool is_latin1() const { return coder == 0; }
  uint8_t* latin1() const { return bytes; }
  char16_t* utf16() const { return reinterpret_cast<char16_t*>(bytes); }
  size_t size_bytes() const { return static_cast<size_t>(length) << coder; }

  uint8_t* bytes;
  int32_t length;
  uint8_t coder;
};

inline StringChars CharsOf(JavaThread& thread, Object* string) {
  Object* value = GetField<Object*>(thread, string, thread.fields().string_value);
  auto coder = GetField<uint8_t>(thread, string, thread.fields().string_coder);
  return {value->elements<uint8_t>(), value->length() >> coder, coder};
}

// The text must lie outside the heap. The first takes standard or modified UTF-8.
Object* NewString(JavaThread& thread, std::string_view utf8);
Object* NewString(JavaThread& thread, std::u16string_view utf16);
// The caller fills it, through CharsOf. The library compares strings by their bytes, so `latin1`
// must be true for any text that Latin-1 can hold.
Object* NewBlankString(JavaThread& thread, int32_t length, bool latin1);

Object* Intern(JavaThread& thread, Object* string);
Object* NewInternedString(JavaThread& thread, std::string_view utf8);
// Forgets the interned strings that have died, if they are many. It reaches no safepoint.
void SweepStringTable(JavaThread& thread);

// For names, paths and messages. Null gives an empty text. One far longer than any valid
// name or path is cut short, since the copy is outside the memory limit.
std::string ToUtf8(JavaThread& thread, Object* string);
std::string ToModifiedUtf8(JavaThread& thread, Object* string);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_STRINGS_H_

#include "runtime/diagnostics/reports/json_writer.h"

#include <charconv>
#include <cstdio>

#include "runtime/classfile/modified_utf8.h"

namespace gangway {

JsonWriter& JsonWriter::Token(std::string_view token) {
  if (needs_comma_) text_ += ',';
  text_ += token;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::Open(char bracket) {
  Token({&bracket, 1});
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::Close(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::Key(std::string_view name) {
  Value(name).text_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::Value(std::string_view text) {
  Token("\"");
  for (const char16_t unit : classfile::Utf8ToUtf16(text)) {
    if (unit < ' ' || unit > '~' || unit == '"' || unit == '\\' || unit == '<') {
      char escape[8];
      std::snprintf(escape, sizeof(escape), "\\u%04x", static_cast<unsigned>(unit));
      text_ += escape;
    } else {
      text_ += static_cast<char>(unit);
    }
  }
  text_ += '"';
  return *this;
}

// Unlike printf, to_chars ignores the host's locale.
JsonWriter& JsonWriter::Value(double number) {
  char digits[32];
  return Token({digits, std::to_chars(digits, digits + sizeof(digits), number).ptr});
}

}  // namespace gangway

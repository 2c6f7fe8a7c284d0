#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_JSON_WRITER_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_JSON_WRITER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace gangway {

// Writes JSON on one line. No text can put a '<' in it, so it is safe inside a
// page's script element.
class JsonWriter {
 public:
  // `bracket` is one of {[ and then of }].
  JsonWriter& Open(char bracket);
  JsonWriter& Close(char bracket);
  JsonWriter& Key(std::string_view name);

  // Any bytes; what is not UTF-8 becomes U+FFFD.
  JsonWriter& Value(std::string_view text);
  JsonWriter& Value(double number);
  template <typename T>
    requires std::is_integral_v<T>
  JsonWriter& Value(T number) {
    return Token(std::to_string(number));
  }

  template <typename T>
  JsonWriter& Field(std::string_view name, const T& value) {
    return Key(name).Value(value);
  }

  const std::string& text() const { return text_; }

 private:
  JsonWriter& Token(std::string_view token);

  std::string text_;
  bool needs_comma_ = false;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_JSON_WRITER_H_

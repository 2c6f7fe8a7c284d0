// Writes JSON on one line. It escapes every '<', so that the result is safe inside a page's script
// element whatever a guest has named its threads.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_JSON_WRITER_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_JSON_WRITER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace gangway {

class JsonWriter {
 public:
  // Open takes '{' or '[', and Close the matching bracket.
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

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_JSON_WRITER_H_

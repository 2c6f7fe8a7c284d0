// Parses the declarations by which a host names a field or a method, such as "int add(int, int)".
// They are spelt as in Java source, but most of their parts may be left out.
#ifndef GANGWAY_RUNTIME_API_CALLS_DECLARATION_H_
#define GANGWAY_RUNTIME_API_CALLS_DECLARATION_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gangway {

// A type as the host has written it.
struct TypeSpelling {
  // Whether `descriptor` is this type. Its package may have been left out.
  bool Matches(std::string_view descriptor) const;

  std::string name;  // Empty if it was left out, and then it matches any type.
  int dimensions = 0;
};

// A field's or a method's declaration. Only a method's has `parameters`.
struct Declaration {
  // Takes text such as "int count" or "static int add(int a, int b) throws E". Empty if the text is
  // no declaration.
  static std::optional<Declaration> Parse(std::string_view text);

  TypeSpelling type;
  std::string name;
  std::optional<std::vector<TypeSpelling>> parameters;
};

// Whether one name could be a mistyping of the other.
bool AreNamesAlike(std::string_view first, std::string_view second);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_DECLARATION_H_

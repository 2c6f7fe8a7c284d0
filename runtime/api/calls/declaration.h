// Java's own spelling of a type or a member, as a host writes it.
#ifndef GANGWAY_RUNTIME_API_CALLS_DECLARATION_H_
#define GANGWAY_RUNTIME_API_CALLS_DECLARATION_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gangway {

struct TypeSpelling {
  // Whether `descriptor` is this type. Its package may have been left out.
  bool Matches(std::string_view descriptor) const;

  std::string name;  // Empty if it was left out, and then it matches any type.
  int dimensions = 0;
};

struct Declaration {
  // "int count" or "static int add(int a, int b) throws E". Empty if it is neither.
  static std::optional<Declaration> Parse(std::string_view text);

  TypeSpelling type;
  std::string name;
  std::optional<std::vector<TypeSpelling>> parameters;
};

// Whether one name could be a slip for the other.
bool AreNamesAlike(std::string_view first, std::string_view second);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_DECLARATION_H_

// Parses a jar's META-INF/MANIFEST.MF, for the class path's short cut and the launcher. It keeps
// the main attributes and those of packages, and drops the sections of single files.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_MANIFEST_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_MANIFEST_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace gangway {

class Manifest {
 public:
  // Empty for anything that the library would refuse, warn of, or read only in part,
  // and for more attributes than are worth keeping outside the heap.
  static std::optional<Manifest> Parse(std::string_view text);

  // `name` is in lower case. Null if there is no such attribute. One that a package, such as "a/b",
  // does not set comes from the main attributes.
  const std::string* Find(std::string_view name, std::string_view package = {}) const;
  size_t attribute_count() const { return attribute_count_; }
  bool seals_anything() const { return seals_anything_; }

 private:
  using Attributes = std::map<std::string, std::string, std::less<>>;

  bool AddSection(Attributes attributes, bool is_main);

  Attributes main_;
  std::map<std::string, Attributes, std::less<>> packages_;
  size_t attribute_count_ = 0;
  bool seals_anything_ = false;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_MANIFEST_H_

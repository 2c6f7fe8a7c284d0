// The search follows URLClassPath's order, over the same URLs, and gives up for good at the first
// element that it cannot read.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_SEARCH_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_SEARCH_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/jdk/class_path/jar.h"
#include "runtime/object/handle.h"
#include "runtime/vm/vm.h"

namespace gangway {

// A folder or a jar. But for `domain` and `packages`, it does not change once the search has passed
// it.
struct ClassPathElement {
  // False if the search must go on. Otherwise `bytes` stay empty if they cannot be read.
  bool Holds(JavaThread& thread, const std::string& file_name,
             std::optional<std::vector<uint8_t>>& bytes) const;

  std::string folder;
  std::unique_ptr<Jar> jar;
  gc::RootId url = 0;
  gc::RootId domain = 0;
  std::set<std::string, std::less<>> packages;  // That the loader has accepted from here.
};

// Guarded by the monitor of the loader's URLClassPath.
class ClassPathSearch : public VmPart {
 public:
  static constexpr PartId kId = PartId::kClassPath;

  explicit ClassPathSearch(Vm& vm);

  // Null at the end of what can be read.
  ClassPathElement* At(JavaThread& thread, Handle java_path, size_t index);

 private:
  void Push(JavaThread& thread, Object* urls, int32_t count);
  // Pushes the URLs that a manifest names.
  bool FollowReferences(JavaThread& thread, const ClassPathElement& element);
  void OpenNext(JavaThread& thread);

  bool started_ = false;
  bool stuck_;
  std::deque<ClassPathElement> opened_;
  std::vector<gc::RootId> unopened_;  // The next one comes last.
  std::set<std::string> seen_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_SEARCH_H_

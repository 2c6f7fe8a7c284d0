// Opens the elements of the class path for the short cut (class_path.h), one by one as a search
// reaches them. It takes the same URLs as the library's URLClassPath, in the same order. At the
// first element that it cannot read it gives up for good, since a class found later might be hidden
// by one in that element.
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

// One folder or jar of the class path. Once it is open, only `domain` and `packages` change.
struct ClassPathElement {
  // False if the element has no such file, so that the search goes on. On true, `bytes` holds the
  // file, or is empty if that could not be read.
  bool Find(JavaThread& thread, const std::string& file_name,
            std::optional<std::vector<uint8_t>>& bytes) const;

  std::string folder;  // Empty for a jar.
  std::shared_ptr<Jar> jar;
  gc::RootId url = 0;
  gc::RootId domain = 0;  // The ProtectionDomain, made for the first class from here.
  std::set<std::string, std::less<>> packages;  // Those that the loader has accepted from here.
};

// The state of a VM's search. Opening an element calls Java, so no Mutex can guard this. The
// monitor of the application loader's URLClassPath guards it, and its elements too.
class ClassPathSearch : public VmPart {
 public:
  static constexpr PartId kId = PartId::kClassPath;

  explicit ClassPathSearch(Vm& vm);

  // Opens elements until there is one at `index`. Null past the last that can be read. The caller
  // holds the monitor of `url_class_path`.
  ClassPathElement* ElementAt(JavaThread& thread, Handle url_class_path, size_t index);

  void AddTo(Capture& capture) override;

 private:
  // The first `count` URLs of the array will be opened next, in their order.
  void PushUrls(JavaThread& thread, Object* urls, int32_t count);
  // Follows the jar's Class-Path attribute. False if that cannot be parsed.
  bool PushUrlsOfManifest(JavaThread& thread, const ClassPathElement& element);
  void OpenNext(JavaThread& thread);

  bool has_started_ = false;
  bool has_given_up_;
  std::deque<ClassPathElement> opened_;
  std::vector<gc::RootId> unopened_;  // The next one comes last.
  std::set<std::string> seen_paths_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_SEARCH_H_

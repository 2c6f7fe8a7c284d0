// A growing list of strong roots. A Local holds one object for one scope; this holds any number,
// for code that finds them where it cannot allocate an array, such as with the world stopped.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_ROOT_LIST_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_ROOT_LIST_H_

#include <vector>

#include "gc/heap.h"
#include "runtime/jdk/natives/results.h"

namespace gangway {

class RootList {
 public:
  RootList() = default;
  RootList(const RootList&) = delete;
  RootList& operator=(const RootList&) = delete;
  ~RootList() {
    for (gc::RootId root : roots_) heap_->roots().Remove(root);
  }

  // Reaches no safepoint. False, with nothing thrown, when out of memory.
  bool Add(JavaThread& thread, Object* object) {
    const NoSafepointScope no_safepoint(thread);
    heap_ = thread.heap;
    gc::RootId root = AddRoot(thread, gc::RootKind::kStrong, object);
    if (root != 0) roots_.push_back(root);
    return root != 0;
  }

  size_t size() const { return roots_.size(); }
  // Null for an index beyond the end.
  Object* Get(JavaThread& thread, size_t index) const {
    return index < size() ? GetRoot(thread, roots_[index]) : nullptr;
  }
  // Allocates an array of `element` with the objects in it. Null after an exception.
  Object* ToArray(JavaThread& thread, Class* element) const {
    return NewArrayFrom(thread, element, size(), [&](size_t i) { return Get(thread, i); });
  }

 private:
  std::vector<gc::RootId> roots_;
  gc::Heap* heap_ = nullptr;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_ROOT_LIST_H_

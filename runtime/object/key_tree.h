// A set in the metaspace that only grows, and so can be read without a lock.
#ifndef GANGWAY_RUNTIME_OBJECT_KEY_TREE_H_
#define GANGWAY_RUNTIME_OBJECT_KEY_TREE_H_

#include <cstdint>

#include "runtime/object/rel.h"

namespace gangway {

// An item has an integer `key` and two `branches` of this type. Each level branches on one more bit
// of the key, so no choice of keys makes a path longer than a key has bits.
template <typename T>
class KeyTree {
 public:
  T* Find(uint64_t key) const {
    T* item = root_;
    for (uint64_t bits = key; item != nullptr && item->key != key; bits >>= 1)
      item = item->branches[bits & 1].root_;
    return item;
  }

  // Gives the item that was added first with this key. Callers hold Vm::metadata_mutex().
  T& Add(T& item) {
    KeyTree* tree = this;
    for (uint64_t bits = item.key; tree->root_ != nullptr; bits >>= 1) {
      if (tree->root_->key == item.key) return *tree->root_;
      tree = &tree->root_->branches[bits & 1];
    }
    tree->root_ = &item;
    return item;
  }

  template <typename Visitor>
  void ForEach(Visitor visit) const {
    if (root_ == nullptr) return;
    visit(*root_);
    for (const KeyTree& branch : root_->branches) branch.ForEach(visit);
  }

 private:
  Rel<T> root_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_KEY_TREE_H_

#ifndef GANGWAY_RUNTIME_API_VALUES_LOCAL_TABLE_H_
#define GANGWAY_RUNTIME_API_VALUES_LOCAL_TABLE_H_

#include <cstdint>
#include <vector>

#include "runtime/api/values/handle_table.h"
#include "runtime/include/gangway.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// The host's locals on one Java thread: a stack, which hangs from the far end of
// the thread's chain of Locals. Only that thread uses it, while running.
class LocalTable {
 public:
  // A position to return to.
  struct Mark {
    uint32_t top;
    uint32_t scope;
  };
  static constexpr uint32_t kLimit = 1U << 20;

  explicit LocalTable(JavaThread& thread);
  LocalTable(const LocalTable&) = delete;
  LocalTable& operator=(const LocalTable&) = delete;

  // At the limit, or out of memory. If not, there is room for the arguments of a call.
  bool is_full() { return top_ > assured_ && !AssureMore(); }
  bool is_at_limit() const { return top_ > kLimit; }

  gw_local Add(Object* object) { return {object == nullptr ? 0 : Push(object).id}; }
  // Replaces the one before.
  gw_local AddException(Object* exception);

  // False for a stale local.
  [[nodiscard]] bool Get(gw_local local, Object*& object) const {
    uint32_t index = HandleIds::IndexOf(local.id);
    bool found = index < top_ && entries_[index].id == local.id;
    object = found ? entries_[index].root.object : nullptr;
    return found || local.id == 0;
  }

  gw_scope OpenScope();
  // False unless it is the innermost.
  [[nodiscard]] bool CloseScope(gw_scope scope);

  Mark mark() const { return {top_, scope_}; }
  // Opens a scope that the host cannot close.
  Mark OpenCallbackScope() {
    Mark outside = mark();
    scope_ = kCallbackScope;
    return outside;
  }
  void Restore(Mark mark) {
    top_ = mark.top;
    scope_ = mark.scope;
    anchor_.previous = &entries_[top_ - 1].root;
  }
  void ReleaseUnscoped() {
    if (scope_ == kNoScope) Restore({1, kNoScope});
  }

 private:
  // Entry 0 holds the last exception. A scope is an entry with no object.
  struct Entry {
    JavaThread::LocalRoot root;
    uint64_t id;
    uint32_t outer_scope;
  };
  static constexpr uint32_t kNoScope = 0;
  static constexpr uint32_t kCallbackScope = HandleIds::kCapacity;

  Entry& Push(Object* object) {
    if (top_ == entries_.size()) [[unlikely]]
      Grow();
    Entry& entry = entries_[top_];
    entry.root.object = object;
    entry.id = ids_.Next(top_++);
    anchor_.previous = &entry.root;
    return entry;
  }
  void Grow();
  bool AssureMore();
  void Relink();

  std::vector<Entry> entries_;
  uint32_t top_ = 0;
  uint32_t scope_ = kNoScope;
  // Twice this many entries take no large allocation.
  uint32_t assured_ = 2048;
  HandleIds ids_;
  JavaThread::LocalRoot anchor_ = {};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VALUES_LOCAL_TABLE_H_

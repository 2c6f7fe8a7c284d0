// The host's local handles on one Java thread.
//
// They form a stack, so closing a scope only lowers its top. The collector needs to know nothing of
// the table: each entry is a JavaThread::LocalRoot that points to the entry below, and `anchor_`,
// which is the last link in the thread's chain of Locals, points to the top one.
//
// Only the thread itself uses the table, and only while it is running.
#ifndef GANGWAY_RUNTIME_API_VALUES_LOCAL_TABLE_H_
#define GANGWAY_RUNTIME_API_VALUES_LOCAL_TABLE_H_

#include <cstdint>
#include <vector>

#include "runtime/api/values/handle_table.h"
#include "runtime/include/gangway.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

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

  // True at the limit, and when the process has no memory for the table to grow. Otherwise there is
  // room for at least all the arguments of one call.
  bool is_full() { return top_ > unchecked_size_ && !ReserveMore(); }
  bool is_at_limit() const { return top_ > kLimit; }

  gw_local Add(Object* object) { return {object == nullptr ? 0 : Push(object).id}; }
  // Makes the local that gw_error_exception gives. That of the exception before becomes stale.
  gw_local AddException(Object* exception);

  // False for a stale local.
  [[nodiscard]] bool Get(gw_local local, Object*& object) const {
    uint32_t index = HandleIds::IndexOf(local.id);
    bool found = index < top_ && entries_[index].id == local.id;
    object = found ? entries_[index].root.object : nullptr;
    return found || local.id == 0;
  }

  gw_scope OpenScope();
  // False unless `scope` is the innermost open one.
  [[nodiscard]] bool CloseScope(gw_scope scope);

  Mark mark() const { return {top_, scope_}; }
  // Opens a scope that the host cannot close.
  Mark OpenCallbackScope() {
    Mark outside = mark();
    scope_ = kCallbackScope;
    return outside;
  }
  void Restore(Mark mark) {
    GW_ASSERT(mark.top >= 1 && mark.top <= entries_.size());
    top_ = mark.top;
    scope_ = mark.scope;
    anchor_.previous = &entries_[top_ - 1].root;
  }
  // Ends the locals that were made outside any scope, unless a scope is open now.
  void ReleaseUnscoped() {
    if (scope_ == kNoScope) ReleaseAll();
  }
  void ReleaseAll() { Restore({1, kNoScope}); }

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
  bool ReserveMore();
  void Relink();

  std::vector<Entry> entries_;
  uint32_t top_ = 0;
  // The index of the innermost scope's entry, or one of the two constants.
  uint32_t scope_ = kNoScope;
  // Push cannot fail, so it must never need a large allocation, which the process could refuse. The
  // table can grow to twice this size without one. Beyond this size, is_full reserves more in
  // advance.
  uint32_t unchecked_size_ = 2048;
  HandleIds ids_;
  JavaThread::LocalRoot anchor_ = {};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VALUES_LOCAL_TABLE_H_

#include "runtime/api/values/local_table.h"

#include <algorithm>

namespace gangway {

LocalTable::LocalTable(JavaThread& thread) {
  Push(nullptr);
  JavaThread::LocalRoot** end = &thread.locals;
  while (*end != nullptr) end = &(*end)->previous;
  *end = &anchor_;
}

void LocalTable::Grow() {
  entries_.resize(std::max<size_t>(8, 2 * entries_.size()));
  Relink();
}

bool LocalTable::ReserveMore() {
  if (is_at_limit() || !TryReserve(entries_, 4 * size_t{unchecked_size_})) return false;
  unchecked_size_ *= 2;
  Relink();
  Restore(mark());
  return true;
}

void LocalTable::Relink() {
  for (size_t i = 1; i < entries_.size(); ++i) entries_[i].root.previous = &entries_[i - 1].root;
}

gw_local LocalTable::AddException(Object* exception) {
  entries_[0].root.object = exception;
  return {entries_[0].id = ids_.Next(0)};
}

gw_scope LocalTable::OpenScope() {
  Entry& entry = Push(nullptr);
  entry.outer_scope = scope_;
  scope_ = top_ - 1;
  return {entry.id};
}

bool LocalTable::CloseScope(gw_scope scope) {
  if (scope_ == kNoScope || scope_ == kCallbackScope || entries_[scope_].id != scope.id) {
    return false;
  }
  Restore({scope_, entries_[scope_].outer_scope});
  return true;
}

}  // namespace gangway

#include "base/lock_order.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/check.h"

namespace gangway::held_locks {
namespace {

struct Entry {
  const void* lock;
  LockRank rank;
};

// A library loaded by dlopen has little room for thread-local data, so only a checked build has
// any.
constinit thread_local std::array<Entry, kCheckedBuild ? 8 : 0> entries{};
constinit thread_local uint8_t count = 0;

std::span<Entry> Held() { return {entries.data(), count}; }

const char* NameOf(LockRank rank) {
  static constexpr const char* kNames[] = {
#define GW_NAME(name) #name,
      GW_LOCK_RANKS(GW_NAME)
#undef GW_NAME
  };
  return kNames[static_cast<size_t>(rank)];
}

}  // namespace

void CheckMayWaitFor(LockRank rank) {
  for (const Entry& held : Held()) {
    if (held.rank >= rank) {
      Crash("lock order reversed: about to take %s while holding %s; see base/lock_order.h",
            NameOf(rank), NameOf(held.rank));
    }
  }
}

void Add(const void* lock, LockRank rank) {
  GW_CHECK(count < entries.size());
  ++count;
  Held().back() = {lock, rank};
}

void Remove(const void* lock) {
  const auto found = std::ranges::find(Held(), lock, &Entry::lock);
  GW_CHECK(found != Held().end() && "a lock is released by the thread that holds it");
  *found = Held().back();
  --count;
}

bool Contains(const void* lock) { return std::ranges::count(Held(), lock, &Entry::lock) != 0; }

void CheckNoneAtSafepoint() {
  if (!Held().empty())
    Crash("about to reach a safepoint while holding the lock %s", NameOf(Held().front().rank));
}

void ForgetAll() { count = 0; }

}  // namespace gangway::held_locks

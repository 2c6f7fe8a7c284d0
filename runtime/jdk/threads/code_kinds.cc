#include "runtime/jdk/threads/code_kinds.h"

#include <algorithm>
#include <initializer_list>

#include "runtime/jdk/bindings/access.h"

namespace gangway {
namespace {

using Prefixes = std::initializer_list<std::string_view>;

constexpr std::string_view kConcurrencyPackage = "java/util/concurrent/";

bool StartsWithAny(std::string_view name, Prefixes prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

// The prefixes are of the class's name within java.util.concurrent.
bool IsOfConcurrencyClass(const Method& method, Prefixes prefixes) {
  return IsInConcurrencyPackage(*method.holder) &&
         StartsWithAny(method.holder->name().substr(kConcurrencyPackage.size()), prefixes);
}

// Virtual threads, scoped values and the containers of threads keep their state as
// java.util.concurrent does, though they lie outside it.
bool IsOfThreadingClass(const Class& type) {
  return type.loader->is_library() &&
         StartsWithAny(
             type.name(),
             {"java/lang/ScopedValue", "java/lang/VirtualThread", "jdk/internal/misc/Blocker",
              "jdk/internal/misc/CarrierThread", "jdk/internal/misc/ThreadFlock",
              "jdk/internal/vm/Continuation", "jdk/internal/vm/ScopedValueContainer",
              "jdk/internal/vm/SharedThreadContainer", "jdk/internal/vm/StackableScope",
              "jdk/internal/vm/ThreadContainer"});
}

// The three that are left out have long loops, and share no state of their own.
bool IsConcurrencyCode(const Method& method) {
  return HasVitalHandlers(*method.holder) &&
         !IsOfConcurrencyClass(method,
                               {"AbstractExecutorService", "ExecutorService", "ThreadLocalRandom"});
}

// The concurrent collections are whole after each round of their loops. The exceptions are the
// methods that move or count entries, and publish the outcome only at the end.
bool HasLoopThatMustFinish(const Method& method) {
  if (!IsOfConcurrencyClass(method, {"Concurrent", "CopyOnWrite"}))
    return IsConcurrencyCode(method);
  return StartsWithAny(method.name(), {"transfer", "clear", "doPut", "doRemove", "addIndices"});
}

// A waiter that vanishes from these only gets a needless unpark later. Closing an executor or a
// scope waits for its threads, however often it is interrupted.
bool IsAbandonableWait(const Method& method) {
  return IsOfConcurrencyClass(method, {"CompletableFuture", "ForkJoinTask", "Phaser"}) ||
         (IsConcurrencyCode(method) && StartsWithAny(method.name(), {"close", "awaitTermination"}));
}

// A virtual thread that cannot leave its carrier reaches Unsafe.park through System and through
// its own class.
bool IsParking(const Method& method) {
  return method.name().starts_with("park") &&
         StartsWithAny(method.holder->name(), {"jdk/internal/misc/Unsafe", "sun/misc/Unsafe",
                                               "java/lang/System$", "java/lang/VirtualThread"});
}

bool IsLockCode(const Method& method) {
  return IsOfConcurrencyClass(method, {"locks/", "Semaphore", "CountDownLatch"}) ||
         (IsOfConcurrencyClass(method, {"ForkJoinPool"}) && method.name().ends_with("Block")) ||
         IsParking(method);
}

}  // namespace

bool IsInConcurrencyPackage(const Class& type) {
  return type.loader->is_library() && type.name().starts_with(kConcurrencyPackage);
}

bool HasVitalHandlers(const Class& type) {
  return IsInConcurrencyPackage(type) || IsOfThreadingClass(type);
}

bool IsOfKind(const Method& method, CodeKind kind) {
  const Class& holder = *method.holder;
  if (!holder.loader->is_library()) return false;
  switch (kind) {
    case CodeKind::kConcurrency:
      return IsConcurrencyCode(method);
    case CodeKind::kLoopThatMustFinish:
      return HasLoopThatMustFinish(method);
    case CodeKind::kAbandonableWait:
      return IsAbandonableWait(method);
    case CodeKind::kLock:
      return IsLockCode(method);
    case CodeKind::kCondition:
      return Is(holder, jdk::kIntSyncCondition) || Is(holder, jdk::kLongSyncCondition);
    case CodeKind::kEndlessRetry:
      return IsOfConcurrencyClass(method, {"locks/"}) && method.name() == "reacquire";
    case CodeKind::kInputOutput:
      // A virtual thread waits for a descriptor in the poller, where another would in a native.
      return method.is_native()
                 ? StartsWithAny(holder.name(), {"java/io/", "java/util/zip/", "sun/nio/"})
                 : holder.name() == "sun/nio/ch/Poller";
    case CodeKind::kReferenceQueue:
      return Is(holder, jdk::kReferenceQueue);
  }
  return false;
}

}  // namespace gangway

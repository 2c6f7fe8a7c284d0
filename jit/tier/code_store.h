// Owns a VM's machine code: installs it, retires it, and frees it.
//
// Code is entered through two doors, its method's entry cell and a Heat instruction's handler.
// Retiring it closes both. No safepoint lies between reading a door and being in the code, so with
// the world stopped every thread that has got in shows as a frame.
//
// A template takes over the code space as it is, and its tenants run that code at the same address.
// Each VM puts any later code into a new space, which has stubs of its own within reach.

#ifndef GANGWAY_JIT_TIER_CODE_STORE_H_
#define GANGWAY_JIT_TIER_CODE_STORE_H_

#include <memory>
#include <optional>
#include <vector>

#include "base/mutex.h"
#include "jit/code/code_space.h"
#include "jit/code/machine_code.h"
#include "jit/ir/graph.h"
#include "jit/tier/records.h"
#include "runtime/vm/vm.h"

namespace gangway::jit {

class CodeStore {
 public:
  // What a template keeps of the store. The records of the code are in the metaspace.
  struct Shared {
    std::vector<std::shared_ptr<const void>> spaces;
    const uint8_t* start;
    StubOffsets stubs;
    MetaOffset first;
  };

  explicit CodeStore(Vm& vm) : vm_(vm), space_(vm.memory()) {}

  // Makes the stubs, unless it has them. Until it succeeds, nothing below may be called but what
  // retires or frees code.
  Refusal Prepare(Zone& zone, const JavaThread& thread);
  const uint8_t* start() const { return start_; }
  const uint8_t* AddressOf(Stub stub) const { return start_ + stubs_[static_cast<size_t>(stub)]; }

  // Null for lack of memory.
  MethodRecord* RecordOf(JavaThread& thread, Method& method);

  // The thread is running. It sets `address` if it refuses nothing.
  Refusal Install(JavaThread& thread, const Graph& graph, const MachineCode& code,
                  int32_t exits_allowed, const uint8_t*& address);
  void Retire(JavaThread& thread, InstalledCode& code);
  void FreeCodeOf(const LoaderData& loader);

  // With the world stopped.
  Shared Share();
  // For a store that is still empty.
  void Adopt(const Shared& shared);

  // The rest stop the world.
  void Invalidate(JavaThread& thread, Method& overridden,
                  absl::FunctionRef<void(Method&)> on_invalid);
  // It does nothing unless enough retired code has gathered.
  void FreeRetiredCode(JavaThread& thread);
  void FreeAllCode(JavaThread& thread);

 private:
  std::optional<uint32_t> Copy(const MachineCode& code, MetaOffset installed)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void RetireLocked(JavaThread& thread, InstalledCode& code) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Sweep(JavaThread& thread) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Frees the code for which `visit` gives true.
  void Visit(absl::FunctionRef<bool(InstalledCode&)> visit) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Vm& vm_;
  Mutex mutex_{LockRank::kCompiledCode};
  CodeSpace space_ ABSL_GUARDED_BY(mutex_);
  bool has_stubs_ ABSL_GUARDED_BY(mutex_) = false;  // In `space_`.
  std::vector<std::shared_ptr<const void>> shared_spaces_ ABSL_GUARDED_BY(mutex_);
  // These two are set once, before any machine code runs. `start_` is that of the oldest space.
  const uint8_t* start_ = nullptr;
  StubOffsets stubs_{};
  bool is_forbidden_ ABSL_GUARDED_BY(mutex_) = false;
  MetaOffset first_ ABSL_GUARDED_BY(mutex_) = 0;
  // What has been retired since the last sweep.
  size_t retired_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_TIER_CODE_STORE_H_

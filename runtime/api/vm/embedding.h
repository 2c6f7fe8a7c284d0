// What a gw_vm is: the part of a Vm in which the C API keeps its handles and the host's limits.
#ifndef GANGWAY_RUNTIME_API_VM_EMBEDDING_H_
#define GANGWAY_RUNTIME_API_VM_EMBEDDING_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "base/mutex.h"
#include "runtime/api/calls/members.h"
#include "runtime/api/user_data.h"
#include "runtime/api/values/handle_table.h"
#include "runtime/api/vm/budgets.h"
#include "runtime/api/vm/process.h"
#include "runtime/include/gangway.h"
#include "runtime/vm/vm.h"

namespace gangway {

struct HostTask;

// Maps the host's handles to roots in the heap's RootStorage. When a handle is freed, its entry
// keeps the emptied root for the next handle, which saves finding a new one.
struct RootTable {
  SpinLock lock{LockRank::kHandles};
  HandleTable<gc::RootId> handles ABSL_GUARDED_BY(lock);
};

}  // namespace gangway

struct gw_vm final : gangway::VmPart {
  static constexpr gangway::PartId kId = gangway::PartId::kEmbedding;

  explicit gw_vm(gangway::Vm& owner);

  void Stop() override { budget.Cancel(); }
  void AddTo(gangway::Capture& capture) override;  // See templates.cc.

  gangway::Vm& core;
  // Unlike the address, this is never reused by a later VM.
  const uint64_t serial;
  // It differs from Process::Get() in the child of a fork.
  const gangway::Process* const process;
  std::atomic<uint64_t> time_limit{0};
  std::atomic<uint64_t> call_budget{0};
  gangway::VmBudget budget{core};
  std::atomic<bool> is_paused{false};  // It is changed under `mutex`.
  // The host has ever set a budget or paused the VM. Until then a call need not look at either.
  std::atomic<bool> is_rationed{false};
  // The VM is "damaged" once a thread has been stopped where that may have left shared state
  // inconsistent, and can then only be inspected and freed. This literal says what the thread was
  // doing.
  std::atomic<const char*> damage{nullptr};

  // Of the configuration, for a template: the class path as the host wrote it, and a hash of each
  // class that was given in memory.
  std::string given_class_path;
  std::vector<size_t> memory_class_hashes;
  // What gw_get_data gives. `owned_data` keeps it alive.
  std::atomic<void*> data{nullptr};

  // Entries are added to these two under `mutex`, and found without it.
  gangway::PermanentTable<gangway::HostSignature> methods;
  gangway::PermanentTable<gangway::FieldAccess> fields;
  gangway::RootTable roots;
  gangway::RootTable weak_roots;
  gangway::RootTable loans;

  gangway::Mutex mutex{gangway::LockRank::kEmbedding};
  std::unordered_map<const gangway::Member*, uint64_t> member_ids ABSL_GUARDED_BY(mutex);
  gangway::UserData owned_data ABSL_GUARDED_BY(mutex);
  // Each value is the ServiceThread's ListenerId.
  gangway::HandleTable<uint64_t> listeners ABSL_GUARDED_BY(mutex);
  gangway::HandleTable<std::shared_ptr<gangway::HostTask>> tasks ABSL_GUARDED_BY(mutex);

  // The host threads that have a Java thread here.
  std::unordered_set<gangway::HostThread*> host_threads
      ABSL_GUARDED_BY(gangway::Process::Get().attach_mutex);
  // How many of them are exiting, and still ending their Java threads.
  std::atomic<int> leaving_threads{0};
};

namespace gangway {

// Refuses null, and a VM inherited across fork. It is for functions that need no Java thread.
gw_error* CheckVm(gw_vm* vm);

// Unwinds and frees all tasks, in a VM whose threads have been terminated.
void FreeAllTasks(gw_vm& vm);

// All of gw_vm_new but the choice of an engine, which `start` makes; see tools/assembly/start.h.
using VmStarter = absl::FunctionRef<absl::Status(Vm& vm)>;
gw_error* NewEmbeddedVm(const gw_config* config, VmStarter start, gw_vm** out);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_EMBEDDING_H_

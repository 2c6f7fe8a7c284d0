#ifndef GANGWAY_RUNTIME_API_VM_EMBEDDING_H_
#define GANGWAY_RUNTIME_API_VM_EMBEDDING_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "absl/status/status.h"
#include "base/mutex.h"
#include "runtime/api/calls/members.h"
#include "runtime/api/values/handle_table.h"
#include "runtime/include/gangway.h"
#include "runtime/vm/vm.h"

namespace gangway {

struct HostTask;
struct HostThread;
struct Process;

// An entry that is freed keeps its slot of the heap's RootStorage, for the next.
struct RootTable {
  SpinLock lock{LockRank::kHandles};
  HandleTable<gc::RootId> handles;
};

}  // namespace gangway

// The part of a Vm that the C API keeps.
struct gw_vm final : gangway::VmPart {
  static constexpr gangway::PartId kId = gangway::PartId::kEmbedding;

  explicit gw_vm(gangway::Vm& owner);

  gangway::Vm& core;
  const uint64_t serial;
  const gangway::Process* const process;
  std::atomic<uint64_t> time_limit{0};
  // A literal, once a termination has left the VM fit only to be inspected.
  std::atomic<const char*> damage{nullptr};

  gangway::PermanentTable<gangway::HostSignature> methods;
  gangway::PermanentTable<gangway::FieldAccess> fields;
  gangway::RootTable roots;
  gangway::RootTable weak_roots;
  gangway::RootTable loans;

  // Never held across a safepoint.
  gangway::Mutex mutex{gangway::LockRank::kEmbedding};
  std::unordered_map<const gangway::Member*, uint64_t> member_ids;
  gangway::HandleTable<uint64_t> listeners;
  gangway::HandleTable<std::shared_ptr<gangway::HostTask>> tasks;

  std::unordered_set<gangway::HostThread*> host_threads;
  std::atomic<int> leaving_threads{0};
};

namespace gangway {

// For a function that needs no Java thread.
gw_error* CheckVm(gw_vm* vm);

// Unwinds and frees all tasks, in a VM whose threads have been terminated.
void FreeAllTasks(gw_vm& vm);

// All of gw_vm_new but the choice of an engine, which `start` makes; see tools/assembly/start.h.
using VmStarter = absl::Status (*)(Vm& vm);
gw_error* NewEmbeddedVm(const gw_config* config, VmStarter start, gw_vm** out);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_EMBEDDING_H_

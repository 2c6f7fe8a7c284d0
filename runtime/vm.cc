#include "runtime/vm.h"

#include <ranges>

#include "gc/heap.h"
#include "gc/off_heap_allocator.h"
#include "runtime/classfile/jimage.h"
#include "runtime/diagnostics/diagnostics.h"
#include "runtime/engine.h"
#include "runtime/heap_host.h"
#include "runtime/options.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/monitors.h"
#include "runtime/thread/thread_list.h"

namespace gangway {

Vm::Vm(const Options& options)
    : options_(std::make_unique<Options>(options)),
      off_heap_(std::make_unique<gc::OffHeapAllocator>(memory_)),
      heap_host_(std::make_unique<HeapHost>(*this)),
      threads_(std::make_unique<ThreadList>(*this)),
      starter_(std::make_unique<ThreadStarter>()),
      monitors_(std::make_unique<MonitorTable>()),
      initialization_ended_(std::make_unique<WaitQueue>()),
      references_pending_(std::make_unique<WaitQueue>()) {}

void Vm::StopThreads() {
  threads_->TerminateAll(Termination::kShutdown);
  for (auto& part : parts_) {
    if (VmPart* made = part.load()) made->Stop();
  }
  starter_->JoinAll();
}

Vm::~Vm() {
  StopThreads();
  if (heap_ != nullptr) heap_->Stop();
  threads_->ForEach([&](JavaThread& thread) { heap_->Detach(thread); });
  for (auto& part : std::views::reverse(parts_)) delete part.exchange(nullptr);
  heap_.reset();
}

VmPart& Vm::MakePart(PartId id, VmPart* (*make)(Vm&)) {
  std::lock_guard lock(parts_mutex_);
  std::atomic<VmPart*>& part = parts_[static_cast<size_t>(id)];
  if (part == nullptr) part = make(*this);
  return *part;
}

void Vm::Exit(int code) {
  if (on_exit != nullptr) {
    if (auto* diagnostics = FindPart<Diagnostics>()) diagnostics->WriteReportsOrTell();
    on_exit(code);
  }
  int64_t none = INT64_MIN;
  exit_code_.compare_exchange_strong(none, code);
  threads_->TerminateAll(Termination::kExit);
}

std::optional<int> Vm::exit_code() const {
  int64_t code = exit_code_;
  return code == INT64_MIN ? std::nullopt : std::optional(static_cast<int>(code));
}

}  // namespace gangway

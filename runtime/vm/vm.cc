#include "runtime/vm/vm.h"

#include <ranges>

#include "base/memory/off_heap_allocator.h"
#include "base/mutex.h"
#include "gc/heap.h"
#include "runtime/classfile/jimage.h"
#include "runtime/options/options.h"
#include "runtime/thread/launch.h"
#include "runtime/thread/os_thread_pool.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/thread/thread_census.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/heap_host.h"
#include "runtime/vm/observer.h"

namespace gangway {

Vm::Vm(const Options& options)
    : options_(std::make_unique<Options>(options)),
      off_heap_(std::make_unique<OffHeapAllocator>(memory_)),
      heap_host_(std::make_unique<HeapHost>(*this)),
      threads_(std::make_unique<ThreadList>(*this)),
      census_(std::make_unique<ThreadCensus>()),
      os_threads_(std::make_unique<OsThreadPool>()),
      monitors_(std::make_unique<MonitorTable>()),
      initialization_ended_(std::make_unique<WaitQueue>()) {}

void Vm::StopThreads() {
  threads_->TerminateAll(Termination::kShutdown);
  for (auto& part : parts_) {
    if (VmPart* made = part.load()) made->Stop();
  }
  os_threads_->JoinAll();
  EndStrandedThreads(*this);
}

Vm::~Vm() {
  StopThreads();
  if (heap_ != nullptr) heap_->Stop();
  threads_->ForEach([&](JavaThread& thread) { heap_->Detach(thread); });
  for (auto& part : std::views::reverse(parts_)) delete part.exchange(nullptr);
  heap_.reset();
}

VmPart& Vm::MakePart(PartId id, VmPart* (*make)(Vm&)) {
  std::unique_ptr<VmPart> made(make(*this));
  VmPart* earlier = nullptr;
  return parts_[static_cast<size_t>(id)].compare_exchange_strong(earlier, made.get())
             ? *made.release()
             : *earlier;
}

void Vm::AddPartsTo(Capture& capture) {
  for (auto& part : parts_) {
    if (VmPart* made = part.load()) made->AddTo(capture);
  }
}

void Vm::Exit(int code) {
  if (on_exit != nullptr) {
    observer().OnProcessExit(*this);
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

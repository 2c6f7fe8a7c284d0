#include "jit/tier/code_store.h"

#include <cstring>

#include "interp/exec/handlers.h"
#include "jit/tier/runs.h"
#include "jit/tier/transitions.h"
#include "jit/x64/target.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/memory_limit.h"

namespace gangway::jit {
namespace {

constexpr Refusal kNoMemory = {"the VM is short of memory", /*is_passing=*/true};

interp::Handler HeatHandler(const JavaThread& thread) {
  return interp::HandlersFor(thread.collector).Of(Op::kHeat, /*profiles=*/true);
}

// It fails if the method has been translated again meanwhile, whose handler must stay.
void SwapHandler(const interp::Instruction& heat, interp::Handler from, interp::Handler to) {
  std::atomic_ref(const_cast<interp::Handler&>(heat.handler)).compare_exchange_strong(from, to);
}

}  // namespace

Refusal CodeStore::Prepare(Zone& zone, const JavaThread& thread) {
  constexpr Refusal kForbidden = {"the system allows no machine code"};
  ScopedLock lock(mutex_);
  if (has_stubs_) return {};
  is_forbidden_ = is_forbidden_ || (space_.start() == nullptr && !space_.Reserve());
  if (is_forbidden_) return kForbidden;
  MachineCode stubs;
  StubOffsets offsets{};
  const Refusal refusal = zone.Try([&] { stubs = EmitStubs(zone, thread, kTransitions, offsets); });
  if (refusal.reason != nullptr) return refusal;
  if (start_ == nullptr) stubs_ = offsets;
  GW_CHECK(offsets == stubs_);
  if (!Copy(stubs, 0)) return kNoMemory;
  has_stubs_ = true;
  if (start_ != nullptr) return {};
  start_ = space_.start();
  thread.universe().entry_of_interpreted =
      std::bit_cast<uintptr_t>(AddressOf(Stub::kCallInterpreted));
  return {};
}

MethodRecord* CodeStore::RecordOf(JavaThread& thread, Method& method) {
  if (MethodRecord* record = MethodRecord::Of(thread, method)) return record;
  ScopedLock lock(mutex_);
  if (MethodRecord* record = MethodRecord::Of(thread, method)) return record;
  auto* record = vm_.metaspace().New<MethodRecord>(method.holder->owner->code_arena);
  if (record == nullptr) return nullptr;
  const std::atomic<uintptr_t>& interpreted = thread.universe().entry_of_interpreted;
  record->entry = interpreted.load();
  record->stress_countdown = static_cast<int32_t>(vm_.options().compiler.exit_interval);
  method.entry_cell = thread.OffsetOf(record) - thread.OffsetOf(&interpreted);
  return record;
}

std::optional<uint32_t> CodeStore::Copy(const MachineCode& code, MetaOffset installed) {
  return space_.Add(code.bytes.size(), [&](char* to, uint32_t start) {
    std::memcpy(to, code.bytes.data(), code.bytes.size());
    for (const MachineCode::StubUse& use : code.stub_uses) {
      const uint32_t distance = stubs_[static_cast<size_t>(use.stub)] - (start + use.offset + 4);
      std::memcpy(to + use.offset, &distance, sizeof(distance));
    }
    if (installed != 0)
      std::memcpy(to + code.records + offsetof(CodeHeader, installed), &installed,
                  sizeof(installed));
  });
}

Refusal CodeStore::Install(JavaThread& thread, const Graph& graph, const MachineCode& code,
                           int32_t exits_allowed, const uint8_t*& address) {
  if (!TakeFreeMemory(thread, code.bytes.size() + BytesKeptForHandlers(vm_.memory())))
    return kNoMemory;
  ScopedLock lock(mutex_);
  if (!has_stubs_) return {"a template was made meanwhile", /*is_passing=*/true};
  // MarkOverridden does these two in the other order, so one of the two sees the other.
  for (Method* method : graph.assumed_final) {
    if (!method->is_assumed_final) method->is_assumed_final = true;
    if (method->is_overridden) return {"a class was loaded meanwhile", /*is_passing=*/true};
  }
  const size_t record_bytes = InstalledCode::BytesFor(graph.assumed_final.size());
  void* memory = vm_.metaspace().AllocateBlock(record_bytes);
  if (memory == nullptr) return kNoMemory;
  const std::optional<uint32_t> start = Copy(code, thread.OffsetOf(memory));
  if (!start) {
    vm_.metaspace().FreeBlock(memory, record_bytes);
    return kNoMemory;
  }

  const MetaOffset method = thread.OffsetOf(graph.method);
  const MetaOffset heat = graph.entry != nullptr ? thread.OffsetOf(graph.entry) : 0;
  if (graph.entry != nullptr && interp::ReadShared(graph.entry->handler) != HeatHandler(thread)) {
    Visit([&](InstalledCode& older) {
      mutex_.AssertHeld();
      if (older.heat == heat) RetireLocked(thread, older);
      return false;
    });
  }
  address = space_.start() + *start;
  auto* installed =
      new (memory) InstalledCode{first_,
                                 method,
                                 heat,
                                 static_cast<uint32_t>(code.bytes.size()),
                                 address,
                                 std::bit_cast<interp::Handler>(address + code.handler_entry),
                                 static_cast<uint32_t>(graph.assumed_final.size()),
                                 exits_allowed};
  std::ranges::transform(graph.assumed_final, installed->assumed_final().begin(),
                         [&](const Method* each) { return thread.OffsetOf(each); });
  first_ = thread.OffsetOf(installed);
  // Every call of a method with a leaf tries that first, which the code of its bytecode does not.
  if (graph.loop_entry_slots == 0 && (graph.entry == nullptr || graph.method->leaf == 0))
    MethodRecord::Of(thread, *graph.method)->entry = std::bit_cast<uintptr_t>(address);
  if (graph.entry != nullptr) SwapHandler(*graph.entry, HeatHandler(thread), installed->handler);
  return {};
}

void CodeStore::Retire(JavaThread& thread, InstalledCode& code) {
  ScopedLock lock(mutex_);
  RetireLocked(thread, code);
}

void CodeStore::RetireLocked(JavaThread& thread, InstalledCode& code) {
  if (std::exchange(code.is_retired, true)) return;
  if (!code.is_shared) retired_bytes_ += code.bytes;
  MethodRecord& record = *MethodRecord::Of(thread, thread.Metadata<Method>(code.method));
  if (record.entry == std::bit_cast<uintptr_t>(code.start))
    record.entry = thread.universe().entry_of_interpreted.load();
  if (code.heat == 0) return record.leaf_calls.store(0);
  // The interpreter gathers some more of a profile before it asks again.
  const auto& heat = thread.Metadata<interp::Instruction>(code.heat);
  interp::Patch(heat.Get(interp::kNextReport), interp::ReadShared(heat.Get(interp::kHeatCount)) +
                                                   vm_.options().compiler.threshold / 4);
  SwapHandler(heat, code.handler, HeatHandler(thread));
}

void CodeStore::Visit(absl::FunctionRef<bool(InstalledCode&)> visit) {
  for (MetaOffset* link = &first_; *link != 0;) {
    InstalledCode& code = *vm_.metaspace().At<InstalledCode>(*link);
    if (!visit(code)) {
      link = &code.next;
      continue;
    }
    *link = code.next;
    if (!code.is_shared)
      space_.Remove(static_cast<uint32_t>(code.start - space_.start()), code.bytes);
    vm_.metaspace().FreeBlock(&code, InstalledCode::BytesFor(code.assumption_count));
  }
}

// A frame keeps its method's class loaded, so none is in this code.
void CodeStore::FreeCodeOf(const LoaderData& loader) {
  ScopedLock lock(mutex_);
  Visit([&](InstalledCode& code) {
    return vm_.metaspace().At<Method>(code.method)->holder->owner == &loader;
  });
}

void CodeStore::Invalidate(JavaThread& thread, Method& overridden,
                           absl::FunctionRef<void(Method&)> on_invalid) {
  vm_.threads().WhileStopped(thread, [&] {
    ScopedLock lock(mutex_);
    overridden.is_assumed_final = false;
    Visit([&](InstalledCode& code) {
      mutex_.AssertHeld();
      if (code.is_invalid ||
          std::ranges::count(code.assumed_final(), thread.OffsetOf(&overridden)) == 0)
        return false;
      code.is_invalid = true;
      if (!code.is_retired) on_invalid(thread.Metadata<Method>(code.method));
      RetireLocked(thread, code);
      return false;
    });
    Sweep(thread);
  });
}

// It also marks the frames of invalid code.
void CodeStore::Sweep(JavaThread& thread) {
  vm_.threads().ForEach([&](JavaThread& each) {
    ForEachCompiledFrame(each, [&](const Frame& frame) {
      InstalledCode& code = frame.code(thread);
      if (!code.is_shared) code.is_on_a_stack = true;
      if (code.is_invalid) frame.Mark(AddressOf(Stub::kLazyExit));
    });
  });
  Visit([](InstalledCode& code) {
    return !code.is_shared && !std::exchange(code.is_on_a_stack, false) && code.is_retired &&
           !code.was_saved;
  });
  retired_bytes_ = 0;
}

void CodeStore::FreeRetiredCode(JavaThread& thread) {
  constexpr size_t kLeastToSweep = 128 * kKiB;
  {
    ScopedLock lock(mutex_);
    if (retired_bytes_ < std::max(kLeastToSweep, space_.used_bytes() / 8)) return;
  }
  vm_.threads().WhileStopped(thread, [&] {
    ScopedLock lock(mutex_);
    Sweep(thread);
  });
}

void CodeStore::FreeAllCode(JavaThread& thread) {
  {
    ScopedLock lock(mutex_);
    if (first_ == 0 || !has_stubs_) return;
  }
  vm_.threads().WhileStopped(thread, [&] {
    ScopedLock lock(mutex_);
    Visit([&](InstalledCode& code) {
      mutex_.AssertHeld();
      if (!code.is_shared) RetireLocked(thread, code);
      return false;
    });
    Sweep(thread);
  });
}

CodeStore::Shared CodeStore::Share() {
  ScopedLock lock(mutex_);
  if (std::exchange(has_stubs_, false)) shared_spaces_.push_back(space_.GiveAway());
  retired_bytes_ = 0;
  Visit([](InstalledCode& code) {
    if (!code.is_shared) code.is_shared = true;
    return false;
  });
  return {shared_spaces_, start_, stubs_, first_};
}

void CodeStore::Adopt(const Shared& shared) {
  ScopedLock lock(mutex_);
  GW_ASSERT(start_ == nullptr);
  shared_spaces_ = shared.spaces;
  start_ = shared.start;
  stubs_ = shared.stubs;
  first_ = shared.first;
}

}  // namespace gangway::jit

#include "jit/tier/tier.h"

#include "base/memory/off_heap_allocator.h"
#include "interp/exec/handlers.h"
#include "interp/exec/patching.h"
#include "jit/jit.h"
#include "jit/tier/compiler.h"
#include "jit/tier/log.h"
#include "runtime/object/fields.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/capture.h"
#include "runtime/vm/memory_limit.h"

namespace gangway::jit {

using interp::ReadShared;

namespace {

// After this many setbacks a method is left to the interpreter.
constexpr uint32_t kMostSetbacks = 20;
// A longer queue would hold methods that are no longer hot by the time that their turn comes.
constexpr size_t kLongestQueue = 512;
// A thread compiles a method itself once it has run it this many times the threshold.
constexpr uint32_t kPatience = 32;
// A loop in a method that is called again and again gets code of its own only at this many times
// the threshold, since the next call will usually run the whole method's.
constexpr uint32_t kLongLoop = 8;
// A method of up to this many bytes gains little for what any compilation costs, and is usually
// inlined soon. So it waits for several times the threshold.
constexpr size_t kTinyMethod = 16;
constexpr uint32_t kTinyMethodDelay = 5;

uint32_t CountOf(const interp::Instruction* heat) {
  return ReadShared(heat->Get(interp::kHeatCount));
}

void ReportAfter(const interp::Instruction* heat, uint64_t more) {
  interp::Patch(heat->Get(interp::kNextReport),
                static_cast<uint32_t>(std::min<uint64_t>(CountOf(heat) + more, UINT32_MAX - 1)));
}

bool HasMachineCode(const JavaThread& thread, const interp::Instruction* heat) {
  return ReadShared(heat->handler) !=
         interp::HandlersFor(thread.collector).Of(Op::kHeat, /*profiles=*/true);
}

}  // namespace

interp::UpperTier& UpperTierOf(Vm& vm) { return vm.Part<Tier>(); }

void CompileEveryEntry(JavaThread& thread, Method& method) {
  const interp::Code& code = FirstCodeOf(method);
  for (const interp::Site& site : code.sites) {
    if (site.op == Op::kHeat && code.next == nullptr)
      thread.vm().Part<Tier>().CompileNow(thread, {&method, code.At(site.offset)});
  }
}

void Tier::CompileNow(JavaThread& thread, const Request& request) {
  if (Enqueue(request, /*is_urgent=*/false) && Take(request)) CompileTaken(thread, request);
}

interp::Handler Tier::OnHeat(const interp::Instruction* pc, Slot* fp, JavaThread& thread) {
  const interp::Code& code = *interp::CodeOfFrame(fp);
  const MethodRecord* record = MethodRecord::Of(thread, code.method());
  ReportAfter(pc, uint64_t{options_.threshold} * 2);
  if (code.next != nullptr || code.is_being_replaced) return interp::SkipHeat;
  if (record != nullptr && record->setbacks >= kMostSetbacks) {
    interp::Retranslate(thread, code, interp::HandlersFor(thread.collector));
    return interp::SkipHeat;
  }
  const std::optional<Request> request = Choose(code, pc, thread);
  if (!request || thread.has_requests()) return interp::SkipHeat;

  const bool is_queued = Enqueue(*request, /*is_urgent=*/false);
  const bool has_thread = is_queued && options_.in_background && AskForThread();
  // A task must not spend its slices on a compilation that the end of each would cancel.
  const bool has_waited = CountOf(pc) / kPatience > options_.threshold && record == nullptr &&
                          thread.host.task == nullptr;
  if ((!has_thread || has_waited) && thread.stack().HasRoomToRecurse() && Take(*request))
    CompileTaken(thread, *request);
  return HasMachineCode(thread, pc) ? ReadShared(pc->handler) : interp::SkipHeat;
}

std::optional<Request> Tier::Choose(const interp::Code& code, const interp::Instruction* heat,
                                    const JavaThread& thread) const {
  const interp::Instruction* start = EntryHeatOf(code);
  const uint32_t turns = CountOf(heat);
  const bool is_tiny = code.method().bytecode().code().size() <= kTinyMethod;
  if (heat == start && is_tiny && options_.in_background &&
      turns / kTinyMethodDelay < options_.threshold) {
    return {};
  }
  if (heat == start || turns / kLongLoop >= options_.threshold)
    return Request{&code.method(), heat};
  if (turns / 2 < options_.threshold) return {};
  if (CountOf(start) <= 2) return Request{&code.method(), heat};
  return HasMachineCode(thread, start) ? std::nullopt
                                       : std::optional(Request{&code.method(), start});
}

// True if it is in the queue now.
bool Tier::Enqueue(const Request& request, bool is_urgent) {
  ScopedLock lock(mutex_);
  if (std::ranges::count(queue_, request, &Queued::request) != 0) return true;
  if (queue_.size() >= kLongestQueue) return false;
  queue_.push_back({request, is_urgent});
  return true;
}

bool Tier::Take(const Request& request) {
  ScopedLock lock(mutex_);
  const auto found = std::ranges::find(queue_, request, &Queued::request);
  return found != queue_.end() && !std::exchange(found->is_taken, true);
}

// It puts the mirror of the method's class in `mirror`, which keeps that loaded.
std::optional<Request> Tier::TakeHottest(JavaThread& thread, Local& mirror) {
  auto priority = [](const Queued& each) -> int64_t {
    if (each.is_taken) return -1;
    return each.is_urgent || each.request.heat == nullptr ? INT64_MAX : CountOf(each.request.heat);
  };
  ScopedLock lock(mutex_);
  for (;;) {
    const auto hottest = std::ranges::max_element(queue_, {}, priority);
    if (hottest == queue_.end() || hottest->is_taken) return {};
    mirror.set(MirrorOf(thread, *hottest->request.method->holder));
    if (mirror) {
      hottest->is_taken = true;
      return hottest->request;
    }
    queue_.erase(hottest);
  }
}

void Tier::CompileTaken(JavaThread& thread, const Request& request) {
  const CpuChargeScope charge(vm_.cpu(), CpuUse::kCompilation);
  const Refusal refusal =
      Compile(thread, store_, request, is_cancelled_, [&](Method& inlined) { PutOff(inlined); });
  if (refusal.reason != nullptr) {
    LogRefusal(thread, request, refusal);
    MethodRecord* record = MethodRecord::Of(thread, *request.method);
    if (record != nullptr && refusal.is_passing && ++record->setbacks < kMostSetbacks) {
      if (request.heat != nullptr)
        ReportAfter(request.heat, uint64_t{options_.threshold + 1} << (record->setbacks / 2));
    } else if (request.heat != nullptr) {
      interp::Retranslate(thread, FirstCodeOf(*request.method),
                          interp::HandlersFor(thread.collector));
    }
  }
  {
    ScopedLock lock(mutex_);
    std::erase_if(queue_, [&](const Queued& each) { return each.request == request; });
  }
  store_.FreeRetiredCode(thread);
}

// Its calls so far may all have come from the method that has now inlined it. It needs code of its
// own only if they go on.
void Tier::PutOff(Method& inlined) {
  const interp::Code& code = FirstCodeOf(inlined);
  ScopedLock lock(mutex_);
  for (const interp::Site& site : code.sites) {
    if (site.op != Op::kHeat) continue;
    const Request request{&inlined, code.At(site.offset)};
    const bool was_queued = std::erase_if(queue_, [&](const Queued& each) {
                              return each.request == request && !each.is_taken && !each.is_urgent;
                            }) != 0;
    const uint64_t soonest = uint64_t{CountOf(request.heat)} + options_.threshold / 2;
    if (was_queued || ReadShared(request.heat->Get(interp::kNextReport)) < soonest)
      ReportAfter(request.heat, options_.threshold / 2);
  }
}

bool Tier::CompileNext() {
  constexpr size_t kLeastJavaStack = 16 * kKiB;
  // Near the limit, making a thread would start a collection.
  const MemoryAccount& account = vm_.memory();
  if (own_thread_ == nullptr && !is_cancelled_ && !IsNearLimit(account) &&
      account.headroom() > BytesKeptForHandlers(account)) {
    own_thread_ = vm_.threads().Add(kLeastJavaStack, /*is_compiler=*/true);
  }
  if (own_thread_ == nullptr) return false;
  JavaThread& thread = *own_thread_;
  std::optional<Request> request;
  thread.EndBlocking();
  {
    Local mirror(thread);
    request = TakeHottest(thread, mirror);
    if (request) CompileTaken(thread, *request);
  }
  thread.BeginBlocking();
  return request.has_value();
}

void Tier::Rest() {
  if (own_thread_ == nullptr) return;
  vm_.threads().Remove(*std::exchange(own_thread_, nullptr));
  vm_.off_heap().Trim();
}

void Tier::Stop() {
  is_cancelled_ = true;
  Leave();
  Rest();
}

void Tier::FinishCompiling(JavaThread& thread) {
  auto has_work = [&] {
    ScopedLock lock(mutex_);
    return !queue_.empty();
  };
  // Other threads may go on adding to the queue.
  const Deadline end = DeadlineAfter(std::chrono::seconds(5));
  while (has_work() && thread.Poll() && std::chrono::steady_clock::now() < end) {
    Local mirror(thread);
    if (const std::optional<Request> request = TakeHottest(thread, mirror)) {
      CompileTaken(thread, *request);
    } else {
      (void)thread.Block(DeadlineAfter(std::chrono::microseconds(200)));  // Another thread has it.
    }
  }
}

void Tier::AddTo(Capture& capture) {
  // Sharing cannot be undone, and this is the last part to be asked.
  if (!capture.obstacles.empty()) return;
  capture.restoring_steps.emplace_back([shared = store_.Share()](JavaThread& tenant) {
    tenant.vm().Part<Tier>().store_.Adopt(shared);
    return true;
  });
}

void Tier::OnFailedGuess(JavaThread& thread, const Frame& frame) {
  const Site& site = frame.site();
  const Place place(site.records, site.place);
  Method& method = frame.method(thread);
  MethodRecord& record = *MethodRecord::Of(thread, method);
  if (!record.failed_guesses.Contains(place.code, place.offset, site.reason())) {
    record.failed_guesses.Add(place.code, place.offset, site.reason());
    LogExit(thread, method, place, site.reason());
  }
  InstalledCode& code = frame.code(thread);
  if (code.exits_left.load(std::memory_order_relaxed) <= 0 || --code.exits_left != 0) return;
  // The old code serves until the new is ready, unless nobody is making that.
  const bool is_replaced =
      ++record.setbacks < kMostSetbacks && options_.in_background &&
      Enqueue({&method, &thread.Metadata<interp::Instruction>(code.heat)}, /*is_urgent=*/true) &&
      AskForThread();
  if (!is_replaced) store_.Retire(thread, code);
}

void Tier::CountLeafCall(JavaThread& thread, Method& method) {
  MethodRecord* record = store_.RecordOf(thread, method);
  if (record == nullptr) return;
  const uint32_t calls = record->leaf_calls.load(std::memory_order_relaxed);
  if (calls > options_.threshold) return;
  record->leaf_calls.store(calls + 1, std::memory_order_relaxed);
  // This thread has no frame in which it could stop, so even -Xbatch leaves it to another.
  if (calls == options_.threshold && Enqueue({&method, nullptr}, /*is_urgent=*/false))
    (void)AskForThread();
}

void Tier::OnOverridden(JavaThread& thread, Method& method) {
  store_.Invalidate(thread, method, [&](Method& dependent) {
    ++MethodRecord::Of(thread, dependent)->setbacks;
    LogInvalidation(thread, dependent, method);
  });
}

void Tier::OnUnloading(const LoaderData& loader) {
  store_.FreeCodeOf(loader);
  ScopedLock lock(mutex_);
  std::erase_if(queue_,
                [&](const Queued& each) { return each.request.method->holder->owner == &loader; });
}

void Tier::GiveBackMemory(JavaThread& thread) { store_.FreeAllCode(thread); }

}  // namespace gangway::jit

#include "interp/exec/patching.h"

#include <algorithm>

#include "base/mutex.h"
#include "interp/exec/handlers.h"
#include "interp/exec/interpreter.h"
#include "interp/isa/inline_cache.h"
#include "interp/translate/arguments.h"
#include "interp/translate/linkage.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/vm/vm.h"

namespace gangway::interp {
namespace {

using classfile::Bytecode;

std::optional<Linkage> LinkNativeBody(JavaThread& thread, Method& method) {
  NativeBinding native = BindNative(thread, method);
  if (native.function == nullptr) return {};
  Linkage linkage(Op::kNative);
  linkage.Set(kNativeFunction, native.function);
  linkage.Set(kNativeData, thread.OffsetOf(native.data));
  return linkage;
}

std::optional<Linkage> LinkAndInitialize(const Instruction* pc, JavaThread& thread, Method& method,
                                         const classfile::Instruction& bytecode) {
  std::optional<Linkage> linkage = LinkBytecode(thread, method, bytecode, Effort::kFull);
  if (!linkage || (linkage->awaits != nullptr && !InitializeClass(thread, *linkage->awaits)))
    return {};
  if (NeedsCalleeCode(linkage->op)) {
    const Code* code = CodeOf(thread, *linkage->method);
    if (code == nullptr) return {};
    linkage->Set(kCalleeCode, thread.OffsetOf(code));
  }
  if (linkage->frame_shift != 0) {
    const int slots = ArgumentSlots(method.holder->pool().Member(bytecode.index).descriptor,
                                    HasReceiver(bytecode.op));
    linkage->operands.b = pc->first_argument() + slots + linkage->frame_shift;
  }
  return linkage;
}

// Whether an instruction with this op would end before the next site begins.
bool FitsInPlace(const Code& code, const Site& site, Op op) {
  return &site + 1 == code.sites.end() || site.offset + InfoOf(op).size <= (&site)[1].offset;
}

// Links the instruction, and gives the handler to run it with, which is Unwind after an exception.
[[gnu::noinline]] Handler LinkInstruction(GW_HANDLER_PARAMETERS) {
  const HandlerTable& handlers = HandlersFor(thread.collector);
  const Code& code = *CodeOfFrame(fp);
  Site& site = code.SiteAt(pc);
  Method& method = *code.ScopeOf(site).method;
  std::optional<Linkage> linkage;
  if (method.has_bytecode()) {
    classfile::Instruction bytecode = classfile::Decode(method.bytecode().code(), site.bci);
    // A type test of null must not resolve its class, so the instruction stays unlinked. These two
    // handlers read no immediate for null.
    bool tests_type = bytecode.op == Bytecode::kCheckcast || bytecode.op == Bytecode::kInstanceof;
    if (tests_type && SlotAt(fp, pc->b).reference == nullptr)
      return handlers.Of(bytecode.op == Bytecode::kCheckcast ? Op::kCastToClass : Op::kIsSubclass);
    linkage = LinkAndInitialize(pc, thread, method, bytecode);
  } else {
    linkage = LinkNativeBody(thread, method);
  }
  if (!linkage) return Unwind;
  // Only the first thread to get here writes, since others may be running the instruction by the
  // time that a second comes.
  ScopedLock lock(thread.vm().metadata_mutex());
  if (Op linked = site.op; linked != Op::kLink) return handlers.Of(linked, code.profiles);
  if (linkage->frame_shift != 0) Patch(pc->b, linkage->operands.b);
  GW_ASSERT(FitsInPlace(code, site, linkage->op));
  CopyImmediates(*linkage, *pc);
  Handler handler = handlers.Of(linkage->op, code.profiles);
  // While this thread is still initialising the class, others must come through Link and wait.
  if (linkage->awaits == nullptr || linkage->awaits->is_initialized()) {
    site.op.store(linkage->op, std::memory_order_release);
    // The instruction may have got the Migrate handler meanwhile, which must stay.
    Handler link = handlers.Of(Op::kLink);
    std::atomic_ref(const_cast<Handler&>(pc->handler)).compare_exchange_strong(link, handler);
  }
  return handler;
}

// Points the call that made this frame at the newer code, so that it need not migrate next time.
void UpdateCaller(const JavaThread& thread, const Slot* fp, const Code& old, const Code& newer) {
  const Instruction* call = CallerOfFrame(fp);
  const Code* caller = CodeOfFrame(FrameBelow(fp, call));
  if (caller == nullptr || caller->is_bridge) return;
  Op op = caller->SiteAt(call).op;
  if (NeedsCalleeCode(op)) Patch(call->Get(kCalleeCode), thread.OffsetOf(&newer));
  if (!InfoOf(op).Has(kInlineCache)) return;
  gc::ShapeId receiver = fp[-old.argument_slots].reference->shape_id();
  for (const InlineCache* entry : {&call->Get(kInlineCache), CacheTableEntry(call, receiver)}) {
    if (entry != nullptr && ReadShared(*entry).receiver == receiver)
      WriteCache(call, *entry, receiver, &newer);
  }
}

// The newer code's reference map may list a slot that the old code's did not. The collector has not
// been updating such a slot, so it is set to null.
void ClearDeadReferences(Slot* fp, const Code& old, const Instruction* from, const Code& newer,
                         const Instruction* to) {
  std::span<const uint64_t> had = old.ReferenceMap(old.SiteAt(from));
  std::span<const uint64_t> wants = newer.ReferenceMap(newer.SiteAt(to));
  for (size_t word = 0; word < wants.size(); ++word) {
    for (uint64_t bits = wants[word] & ~(word < had.size() ? had[word] : 0); bits != 0;
         bits &= bits - 1) {
      (fp - old.argument_slots)[64 * word + std::countr_zero(bits)].reference = nullptr;
    }
  }
}

// Moves the frame to the newer code, and gives the instruction at which it goes on. The stack has
// room for it, since inlining never makes a frame so large that it needs a CheckStack.
[[gnu::noinline]] const Instruction* SwitchCode(GW_HANDLER_PARAMETERS) {
  const NoSafepointScope no_safepoint(thread);
  const Code& old = *CodeOfFrame(fp);
  const Code& newer = *old.next;
  GW_ASSERT(newer.previous == &old && newer.argument_slots == old.argument_slots);
  const Instruction* target = newer.At(0);
  if (pc == old.At(0)) {
    UpdateCaller(thread, fp, old, newer);
  } else {
    const auto* from = std::ranges::find(old.loops, old.OffsetOf(pc), &LoopEntry::offset);
    GW_ASSERT(from != old.loops.end());
    const auto* to = std::ranges::find(newer.loops, from->bci, &LoopEntry::bci);
    GW_ASSERT(to != newer.loops.end());
    target = newer.At(to->offset);
  }
  ClearDeadReferences(fp, old, pc, newer, target);
  fp[kCodeSlot].bits = std::bit_cast<uint64_t>(&newer);
  return target;
}

[[gnu::noinline]] Handler AskUpperTier(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  return MakeUpperTier(thread.vm()).OnHeat(pc, fp, thread);
}

}  // namespace

void LinkAndRun(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  return LinkInstruction(pc, fp, thread)(pc, fp, thread);
}

void RetranslateAndContinue(GW_HANDLER_PARAMETERS) {
  Patch(pc->Get(kCountdown), INT32_MAX);
  Retranslate(thread, *CodeOfFrame(fp), HandlersFor(thread.collector));
  return Dispatch(pc, fp, thread);
}

void ReportHeat(GW_HANDLER_PARAMETERS) { return AskUpperTier(pc, fp, thread)(pc, fp, thread); }

void SkipHeat(GW_HANDLER_PARAMETERS) {
  return Dispatch(pc->After(InfoOf(Op::kHeat).size), fp, thread);
}

void MoveToNewerCode(GW_HANDLER_PARAMETERS) {
  return Dispatch(SwitchCode(pc, fp, thread), fp, thread);
}

}  // namespace gangway::interp

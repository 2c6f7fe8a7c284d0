#include "interp/exec/patching.h"

#include <algorithm>

#include "base/mutex.h"
#include "interp/translate/arguments.h"
#include "interp/translate/binding.h"
#include "interp/translate/translator.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/vm/vm.h"

namespace gangway::interp {
namespace {

using classfile::Bytecode;

std::optional<Binding> BindNativeBody(JavaThread& thread, Method& method) {
  NativeBinding native = BindNative(thread, method);
  if (native.function == nullptr) return {};
  Binding binding{.op = Op::kNative};
  binding.immediates.wide = std::bit_cast<uint64_t>(native.function);
  binding.immediates.pointer = native.data;
  return binding;
}

std::optional<Binding> BindBytecode(const Instruction* pc, JavaThread& thread, Method& method,
                                    const classfile::Instruction& bytecode) {
  std::optional<Binding> binding = Bind(thread, method, bytecode, Effort::kFull);
  if (!binding || (binding->awaits != nullptr && !InitializeClass(thread, *binding->awaits)))
    return {};
  if (NeedsCode(binding->op)) {
    const Code* code = CodeOf(thread, *binding->method);
    if (code == nullptr) return {};
    binding->immediates.wide = std::bit_cast<uint64_t>(code);
  }
  if (binding->frame_shift != 0) {
    const int slots = ArgumentSlots(method.holder->pool().Member(bytecode.index).descriptor,
                                    HasReceiver(bytecode.op));
    binding->immediates.b = static_cast<Reg>(pc->c + slots + binding->frame_shift);
  }
  return binding;
}

// The handler to run the instruction with, or Unwind.
[[gnu::noinline]] Handler LinkInstruction(GW_HANDLER_PARAMETERS) {
  std::span<const Handler> handlers = HandlersFor(thread.collector);
  auto handler_of = [&](Op op) { return handlers[static_cast<size_t>(op)]; };
  const Code& code = *CodeOfFrame(fp);
  Site& site = code.SiteAt(pc);
  Method& method = *code.scopes[site.scope].method;
  std::optional<Binding> binding;
  if (method.has_bytecode()) {
    classfile::Instruction bytecode = classfile::Decode(method.bytecode().code(), site.bci);
    // A type test of null resolves nothing, and reads no immediate.
    bool tests_type = bytecode.op == Bytecode::kCheckcast || bytecode.op == Bytecode::kInstanceof;
    if (tests_type && fp[pc->b].reference == nullptr)
      return handler_of(bytecode.op == Bytecode::kCheckcast ? Op::kCastToClass : Op::kIsSubclass);
    binding = BindBytecode(pc, thread, method, bytecode);
  } else {
    binding = BindNativeBody(thread, method);
  }
  if (!binding) return Unwind;
  // Only the first thread writes. Others may be running the instruction by the time a second comes.
  ScopedLock lock(thread.vm().metadata_mutex());
  if (Op linked = site.op; linked != Op::kLink) return handler_of(linked);
  if (binding->frame_shift != 0) Patch(pc->b, binding->immediates.b);
  CopyImmediates(*binding, *pc);
  Handler handler = handler_of(binding->op);
  if (binding->awaits == nullptr || binding->awaits->is_initialized()) {
    site.op.store(binding->op, std::memory_order_release);
    // Not over a Forward that came meanwhile.
    Handler link = handler_of(Op::kLink);
    std::atomic_ref(const_cast<Handler&>(pc->handler)).compare_exchange_strong(link, handler);
  }
  return handler;
}

// Lets the caller reach the newer code without this detour.
void UpdateCaller(const Slot* fp, const Code& old, const Code& newer) {
  const Instruction* call = CallerOfFrame(fp);
  const Code* caller = CodeOfFrame(fp - call->b);
  if (caller == nullptr) return;
  Op op = caller->SiteAt(call).op;
  if (NeedsCode(op)) Patch(call->wide, std::bit_cast<uint64_t>(&newer));
  if (op != Op::kCallVirtual && op != Op::kCallInterface) return;
  gc::ShapeId receiver = fp[-old.argument_slots].reference->shape_id();
  for (const uint64_t* entry : {&call->wide, MoreCacheEntry(call, receiver)}) {
    if (entry != nullptr && ReadCache(*entry).receiver == receiver)
      WriteCache(call, *entry, receiver, &newer);
  }
}

// The newer code may carry a reference that the old one knew to be dead, and let go stale.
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

// Where the frame goes on in the newer code. It has room there, since inlining never
// makes a frame so large that it needs a check of its own.
[[gnu::noinline]] const Instruction* SwitchCode(GW_HANDLER_PARAMETERS) {
  const Code& old = *CodeOfFrame(fp);
  const Code& newer = *old.next;
  const Instruction* target = newer.At(0);
  if (pc == old.At(0)) {
    UpdateCaller(fp, old, newer);
  } else {
    uint32_t bci = std::ranges::find(old.loops, old.OffsetOf(pc), &LoopEntry::offset)->bci;
    target = newer.At(std::ranges::find(newer.loops, bci, &LoopEntry::bci)->offset);
  }
  ClearDeadReferences(fp, old, pc, newer, target);
  fp[kCodeSlot].bits = std::bit_cast<uint64_t>(&newer);
  return target;
}

}  // namespace

void LinkAndRun(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  return LinkInstruction(pc, fp, thread)(pc, fp, thread);
}

void RetranslateAndGoOn(GW_HANDLER_PARAMETERS) {
  Patch(pc->k, INT32_MAX);
  Retranslate(thread, *CodeOfFrame(fp));
  return Dispatch(pc, fp, thread);
}

void MoveToNewerCode(GW_HANDLER_PARAMETERS) {
  return Dispatch(SwitchCode(pc, fp, thread), fp, thread);
}

}  // namespace gangway::interp

#include "jit/tier/exits.h"

#include "absl/container/inlined_vector.h"
#include "interp/exec/calls.h"
#include "jit/tier/tier.h"
#include "jit/tier/transitions.h"
#include "runtime/object/fields.h"

namespace gangway::jit {
namespace {

// Both are made in place by a constructor, since copying one just after its parts were written
// stalls the processor.
struct Value {
  Value(uint32_t number, Slot slot) : number(number), slot(slot) {}

  uint32_t number;  // Of its register, from the first argument.
  Slot slot;
};

struct InterpretedFrame {
  InterpretedFrame(const uint8_t* records, uint32_t record, size_t first_value)
      : place(records, record), first_value(first_value) {}

  Place place;
  size_t first_value;
};

}  // namespace

Position Interpret(JavaThread& thread, const Frame& frame) {
  const NoSafepointScope no_safepoint(thread);
  // The new frames overlap the old, so all is read before anything is written.
  absl::InlinedVector<InterpretedFrame, 16> frames;
  absl::InlinedVector<Value, 128> values;
  RecordReader reader = frame.site().rest;
  for (int list = 0; list < 2; ++list) reader.TakeLocations([](Location /*live*/) {});
  for (uint32_t record = frame.site().place; record != 0;) {
    record = frames.emplace_back(frame.site().records, record, values.size()).place.caller;
    for (uint64_t count = reader.Take(); count != 0; --count) {
      const uint32_t number = reader.Take32();
      const uint64_t where = reader.Take();
      Slot slot =
          where == kConstantTag ? Slot{reader.Take()} : frame.At(static_cast<Location>(where >> 2));
      if ((where & 3) == kReferenceTag) slot.reference = Expand(thread, slot.bits);
      values.emplace_back(number, slot);
    }
  }

  Slot* fp = frame.base();
  const interp::Instruction* pc = interp::CallerOfFrame(fp);
  // Compiled frames that remain below get a bridge, as if they had called the interpreter.
  if (!frame.Caller().is_end()) {
    const Method& method = frame.method(thread);
    Bridge& bridge = BridgeAt(fp);
    bridge.return_address = fp[kReturnSlot];
    fp += kShortBridgeSlots + method.argument_slots;
    PrepareBridge(bridge, Tier::Of(thread).ResumptionAfter(method), fp);
    pc = bridge.call();
  }
  for (size_t end = values.size();; frames.pop_back()) {
    const auto& [place, first_value] = frames.back();
    const auto& code = thread.Metadata<interp::Code>(place.code);
    Slot* registers = fp - code.argument_slots;
    std::fill(registers, fp + code.frame_slots, Slot{});
    interp::WriteHeader(fp, pc, &code);
    for (; end > first_value; --end) registers[values[end - 1].number] = values[end - 1].slot;
    if (place.mirror_register != interp::kNoReg)
      interp::SlotAt(fp, place.mirror_register).reference = MirrorOf(thread, *code.method().holder);
    pc = code.At(place.offset);
    if (frames.size() == 1) return {pc, fp};
    fp = fp + pc->callee_frame();
  }
}

}  // namespace gangway::jit

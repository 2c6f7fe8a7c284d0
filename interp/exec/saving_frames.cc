// Only live values are saved, so a parked virtual thread takes little memory and keeps no garbage
// alive. The bytes are:
//
//   | height of the newest frame | frame | frame | ... | 0 |
//
// where each frame, newest first, is a mark that gives the number of its site, the MetaOffset of
// its code, and its live values that are no references. Where a frame lies follows from its call
// instruction. A run of compiled frames has a mark of its own, and the upper tier writes the rest.
// Replaced code stays in the metaspace until its class is unloaded, and the frame's own references
// prevent that, just as they do on a stack.
#include "interp/exec/saving_frames.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "interp/exec/frame_bytes.h"
#include "interp/exec/upper_tier.h"
#include "runtime/object/fields.h"

namespace gangway::interp {
namespace {

// Stands for a run of compiled frames, in the place of a site's number.
constexpr uint64_t kRunMark = 1;
constexpr uint64_t kFirstSiteMark = 2;

// Calls `on_reference` or `on_primitive` with the place of each live value of a frame, as a
// distance from its frame pointer. The slots from `end` on are its callee's arguments, and belong
// to that.
template <typename OnReference, typename OnPrimitive>
GW_INLINE void ForEachLiveSlot(const Code& code, const Site& site, int end,
                               OnReference on_reference, OnPrimitive on_primitive) {
  const int first = -code.argument_slots;
  const std::span<const uint64_t> references = code.ReferenceMap(site);
  for (int word = 0, start = first; start < end; ++word, start += 64) {
    const uint64_t in_frame = end - start >= 64 ? ~uint64_t{0} : (uint64_t{1} << (end - start)) - 1;
    // The site's highest bit is spread over all the slots that it stands for.
    const int64_t listed = static_cast<int16_t>(site.live_primitives);
    const auto primitives = static_cast<uint64_t>(word == 0 ? listed : listed >> kLastPrimitiveBit);
    for (uint64_t bits = references[word] & in_frame; bits != 0; bits &= bits - 1)
      on_reference(start + std::countr_zero(bits));
    for (uint64_t bits = primitives & ~references[word] & in_frame; bits != 0; bits &= bits - 1) {
      const int place = start + std::countr_zero(bits);
      if (place < 0 || place >= kHeaderSlots) on_primitive(place);
    }
  }
}

// Where a frame's own slots end. The newest has no callee.
int EndOfFrame(const Code& code, const Instruction* pc, std::optional<int> callee_arguments) {
  return callee_arguments ? SlotNumber(pc->callee_frame()) - *callee_arguments : code.frame_slots;
}

// The part of a saved frame that comes before its values.
struct SavedFrame {
  GW_INLINE SavedFrame(const JavaThread& thread, uint64_t mark, FrameReader& reader,
                       std::optional<int> callee_arguments)
      : code(thread.Metadata<Code>(reader.TakeOffset())),
        site(code.sites[mark - kFirstSiteMark]),
        pc(code.At(site.offset)),
        end(EndOfFrame(code, pc, callee_arguments)) {}

  const Code& code;
  const Site& site;
  const Instruction* pc;
  int end;
};

}  // namespace

bool CopyFrames(JavaThread& thread, const Slot* base, FrameCopy& copy) {
  const NoSafepointScope no_safepoint(thread);
  Slot* fp = thread.frames.newest;
  const auto* pc = static_cast<const Instruction*>(thread.frames.pc);
  const Slot* const bottom = base != nullptr ? base : thread.stack().java_base();
  const Slot* const first_arguments =
      bottom + (base != nullptr ? CodeOfFrame(base)->frame_slots : 0) + kEntrySlots;
  FrameWriter writer(copy);
  writer.AddNumber(fp - first_arguments);
  const Slot* callee = nullptr;
  std::optional<int> callee_arguments;
  while (const Code* code = CodeOfFrame(fp)) {
    if (code->is_bridge) {
      GW_CHECK(callee != nullptr && "machine code leaves suspending to the interpreter");
      writer.AddNumber(kRunMark);
      const UpperTier::RunStart start = UpperTierOf(thread.vm()).SaveRun(fp, callee, writer);
      fp = start.frame;
      callee_arguments = start.argument_slots;
    } else {
      const Site& site = code->SiteAt(pc);
      writer.AddNumber(&site - code->sites.begin() + kFirstSiteMark);
      writer.AddOffset(thread.OffsetOf(code));
      ForEachLiveSlot(
          *code, site, EndOfFrame(*code, pc, callee_arguments),
          [&](int place) { writer.AddReference(FrameReference::Plain(fp + place)); },
          [&](int place) { writer.AddNumber(fp[place].bits); });
      writer.Cover(fp + code->frame_slots);
      callee_arguments = code->argument_slots;
    }
    callee = fp;
    pc = CallerOfFrame(fp);
    fp = FrameBelow(fp, pc);
  }
  writer.AddNumber(0);
  writer.Flush();
  copy.slots = static_cast<size_t>(writer.highest() - bottom);
  if (FrameBeforeEntry(fp) != base) return false;
  GW_ASSERT(fp + kEntrySlots == first_arguments);
  return true;
}

void RestoreFrames(JavaThread& thread, const SavedFrames& frames, EntryFrame& entry) {
  const NoSafepointScope no_safepoint(thread);
  FrameReader reader(frames);
  Slot* fp = entry.arguments() + reader.TakeNumber();
  std::optional<int> callee_arguments;
  while (const uint64_t mark = reader.TakeNumber()) {
    if (mark == kRunMark) {
      const UpperTier::RunStart start = UpperTierOf(thread.vm()).RestoreRun(thread, fp, reader);
      fp = start.frame;
      callee_arguments = start.argument_slots;
      continue;
    }
    const SavedFrame frame(thread, mark, reader, callee_arguments);
    if (callee_arguments) {
      fp[kCallerSlot].bits = std::bit_cast<uint64_t>(frame.pc);
      fp = FrameBelow(fp, frame.pc);
    }
    fp[kCodeSlot].bits = std::bit_cast<uint64_t>(&frame.code);
    if (!callee_arguments) SaveFrame(frame.pc, fp, thread);
    ForEachLiveSlot(
        frame.code, frame.site, frame.end,
        [&](int place) { fp[place].reference = reader.TakeReference(thread); },
        [&](int place) { fp[place].bits = reader.TakeNumber(); });
    callee_arguments = frame.code.argument_slots;
  }
  fp[kCallerSlot].bits = std::bit_cast<uint64_t>(entry.CallOf(fp));
}

void WalkSavedFrames(const JavaThread& thread, const SavedFrames& frames,
                     Engine::FrameVisitor visit) {
  FrameReader reader(frames);
  reader.TakeNumber();
  std::optional<int> callee_arguments;
  while (const uint64_t mark = reader.TakeNumber()) {
    if (mark == kRunMark) {
      callee_arguments = UpperTierOf(thread.vm()).WalkSavedRun(thread, reader, visit);
      if (!callee_arguments) return;
      continue;
    }
    const SavedFrame frame(thread, mark, reader, callee_arguments);
    if (!ForEachMethodAt(frame.code, frame.site, visit)) return;
    ForEachLiveSlot(
        frame.code, frame.site, frame.end, [](int /*place*/) {},
        [&](int /*place*/) { reader.TakeNumber(); });
    callee_arguments = frame.code.argument_slots;
  }
}

}  // namespace gangway::interp

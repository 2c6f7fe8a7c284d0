// Only live values are saved, so a parked virtual thread takes little memory and keeps no garbage
// alive. The words are:
//
//   | height of the newest frame | frame | frame | ... | 0 |
//
// where each frame, newest first, is the MetaOffset of its code, the number of its site, and its
// live values that are no references. Where a frame lies follows from its call instruction.
// Replaced code stays in the metaspace until its class is unloaded, and the frame's own references
// prevent that, just as they do on a stack.
#include "interp/exec/saving_frames.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/object/fields.h"

namespace gangway::interp {
namespace {

constexpr size_t kWordsPerSlot = sizeof(Slot) / sizeof(uint32_t);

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

// Where a frame's own slots end. `callee` is null for the newest.
int EndOfFrame(const Code& code, const Instruction* pc, const Code* callee) {
  return callee == nullptr ? code.frame_slots
                           : SlotNumber(pc->callee_frame()) - callee->argument_slots;
}

// Steps through the saved frames, newest first. Whoever reads a frame takes its values off `words`.
struct Reader {
  Reader(const JavaThread& thread, const SavedFrames& frames)
      : thread(thread), words(frames.words + 1), height(frames.words[0]) {}

  // False after the oldest frame.
  bool Next() {
    if (*words == 0) return false;
    const Code* callee = std::exchange(code, &thread.Metadata<Code>(*words++));
    site = &code->sites[*words++];
    pc = code->At(site->offset);
    end = EndOfFrame(*code, pc, callee);
    if (callee != nullptr) height -= SlotNumber(pc->callee_frame());
    return true;
  }

  const JavaThread& thread;
  const uint32_t* words;
  uint32_t height;  // Of the frame pointer, above the entry frame's arguments.
  const Code* code = nullptr;
  const Site* site = nullptr;
  const Instruction* pc = nullptr;
  int end = 0;
};

}  // namespace

bool CopyFrames(JavaThread& thread, const Slot* base, FrameCopy& copy) {
  const NoSafepointScope no_safepoint(thread);
  Slot* fp = thread.frames.newest;
  const auto* pc = static_cast<const Instruction*>(thread.frames.pc);
  const size_t height_word = copy.words.size();
  copy.words.push_back(0);
  const Slot* highest = fp;
  const Code* callee = nullptr;
  while (const Code* code = CodeOfFrame(fp)) {
    const Site& site = code->SiteAt(pc);
    copy.words.push_back(thread.OffsetOf(code));
    copy.words.push_back(static_cast<uint32_t>(&site - code->sites.data()));
    ForEachLiveSlot(
        *code, site, EndOfFrame(*code, pc, callee),
        [&](int place) { copy.references.push_back(&fp[place].reference); },
        [&](int place) {
          for (const uint32_t word :
               std::bit_cast<std::array<uint32_t, kWordsPerSlot>>(fp[place].bits))
            copy.words.push_back(word);
        });
    highest = std::max<const Slot*>(highest, fp + code->frame_slots);
    callee = code;
    pc = CallerOfFrame(fp);
    fp = FrameBelow(fp, pc);
  }
  copy.words.push_back(0);
  copy.words[height_word] = static_cast<uint32_t>(thread.frames.newest - (fp + kEntrySlots));
  copy.slots = static_cast<size_t>(highest - base);
  return FrameBeforeEntry(fp) == base;
}

void RestoreFrames(JavaThread& thread, const SavedFrames& frames, EntryFrame& entry) {
  const NoSafepointScope no_safepoint(thread);
  char* reference = frames.references;
  const uint32_t reference_size = ReferenceSize(thread);
  Slot* fp = nullptr;
  for (Reader reader(thread, frames); reader.Next();) {
    Slot* const callee = std::exchange(fp, entry.arguments() + reader.height);
    fp[kCodeSlot].bits = std::bit_cast<uint64_t>(reader.code);
    if (callee == nullptr) {
      SaveFrame(reader.pc, fp, thread);
    } else {
      callee[kCallerSlot].bits = std::bit_cast<uint64_t>(reader.pc);
    }
    ForEachLiveSlot(
        *reader.code, *reader.site, reader.end,
        [&](int place) {
          fp[place].reference = LoadReference(thread, reference);
          reference += reference_size;
        },
        [&](int place) {
          std::memcpy(&fp[place].bits, reader.words, sizeof(Slot));
          reader.words += kWordsPerSlot;
        });
  }
  GW_CHECK(fp != nullptr);
  fp[kCallerSlot].bits = std::bit_cast<uint64_t>(entry.CallOf(fp));
}

void WalkSavedFrames(const JavaThread& thread, const SavedFrames& frames,
                     Engine::FrameVisitor visit) {
  for (Reader reader(thread, frames);
       reader.Next() && ForEachMethodAt(*reader.code, *reader.site, visit);) {
    ForEachLiveSlot(
        *reader.code, *reader.site, reader.end, [](int /*place*/) {},
        [&](int /*place*/) { reader.words += kWordsPerSlot; });
  }
}

}  // namespace gangway::interp

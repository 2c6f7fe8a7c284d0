// Only live values are saved, so a parked virtual thread takes little memory and keeps no garbage
// alive. The bytes are:
//
//   | height of the newest frame | frame | frame | ... | 0 |
//
// where each frame, newest first, is one more than the number of its site, the MetaOffset of its
// code, and its live values that are no references. Most of these numbers are small, so all but the
// MetaOffset are in LEB128. Where a frame lies follows from its call instruction.
// Replaced code stays in the metaspace until its class is unloaded, and the frame's own references
// prevent that, just as they do on a stack.
#include "interp/exec/saving_frames.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/object/fields.h"

namespace gangway::interp {
namespace {

// Appends to a FrameCopy's bytes through a buffer, which is twice as fast as one byte at a time.
class Writer {
 public:
  explicit Writer(FrameCopy& copy) : copy_(copy) {}

  GW_INLINE void AddNumber(uint64_t number) {
    if (used_ > kFlushAt) Flush();
    size_t used = used_;
    for (; number >= 0x80; number >>= 7) buffer_[used++] = static_cast<uint8_t>(number | 0x80);
    buffer_[used] = static_cast<uint8_t>(number);
    used_ = used + 1;
  }
  // It must follow a number, which has left room for it.
  GW_INLINE void AddOffset(MetaOffset offset) {
    std::memcpy(&buffer_[used_], &offset, sizeof(offset));
    used_ += sizeof(offset);
  }
  void Flush() {
    copy_.bytes.insert(copy_.bytes.end(), buffer_.begin(), buffer_.begin() + used_);
    used_ = 0;
  }

 private:
  static constexpr size_t kFlushAt = 512;
  static constexpr size_t kLongestNumber = 10;

  FrameCopy& copy_;
  size_t used_ = 0;
  std::array<uint8_t, kFlushAt + kLongestNumber + sizeof(MetaOffset)> buffer_;
};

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

// Steps through the saved frames, newest first. Whoever reads a frame must take all its numbers.
struct Reader {
  Reader(const JavaThread& thread, const SavedFrames& frames)
      : thread(thread), bytes(frames.bytes), height(TakeNumber()) {}

  GW_INLINE uint64_t TakeNumber() {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const uint64_t byte = *bytes++;
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }

  // False after the oldest frame.
  GW_INLINE bool Next() {
    const uint64_t site_number = TakeNumber();
    if (site_number == 0) return false;
    MetaOffset offset = 0;
    std::memcpy(&offset, bytes, sizeof(offset));
    bytes += sizeof(offset);
    const Code* callee = std::exchange(code, &thread.Metadata<Code>(offset));
    site = &code->sites[site_number - 1];
    pc = code->At(site->offset);
    end = EndOfFrame(*code, pc, callee);
    if (callee != nullptr) height -= SlotNumber(pc->callee_frame());
    return true;
  }

  const JavaThread& thread;
  const uint8_t* bytes;
  size_t height;  // Of the frame pointer, above the entry frame's arguments.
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
  const Slot* const first_arguments = base + CodeOfFrame(base)->frame_slots + kEntrySlots;
  Writer writer(copy);
  writer.AddNumber(fp - first_arguments);
  const Slot* highest = fp;
  const Code* callee = nullptr;
  while (const Code* code = CodeOfFrame(fp)) {
    const Site& site = code->SiteAt(pc);
    writer.AddNumber(&site - code->sites.data() + 1);
    writer.AddOffset(thread.OffsetOf(code));
    ForEachLiveSlot(
        *code, site, EndOfFrame(*code, pc, callee),
        [&](int place) { copy.references.push_back(&fp[place].reference); },
        [&](int place) { writer.AddNumber(fp[place].bits); });
    highest = std::max<const Slot*>(highest, fp + code->frame_slots);
    callee = code;
    pc = CallerOfFrame(fp);
    fp = FrameBelow(fp, pc);
  }
  writer.AddNumber(0);
  writer.Flush();
  copy.slots = static_cast<size_t>(highest - base);
  if (FrameBeforeEntry(fp) != base) return false;
  GW_ASSERT(fp + kEntrySlots == first_arguments);
  return true;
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
        [&](int place) { fp[place].bits = reader.TakeNumber(); });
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
        [&](int /*place*/) { reader.TakeNumber(); });
  }
}

}  // namespace gangway::interp

#include "runtime/object/backtrace.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

static_assert(sizeof(StackFrame) == sizeof(int64_t));

// If the frame that threw was hidden, the frames are followed by an entry with no method and this
// bytecode index.
constexpr int32_t kHiddenTopMark = -1;

using Frames = absl::InlinedVector<StackFrame, 64>;

const Class& HolderOf(JavaThread& thread, StackFrame frame) {
  return *thread.Metadata<Method>(frame.method).holder;
}

// Returns whether the frame that threw was left out.
bool CaptureFrames(JavaThread& thread, const Class& throwable, size_t limit, Frames& frames) {
  enum { kFilling, kConstructing, kRecording } stage = kFilling;
  bool hid_top = false;
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int bci) {
    if (stage != kRecording) {
      bool own = throwable.IsSubtypeOf(*method.holder);
      if (own && stage == kFilling && method.name() == "fillInStackTrace") return true;
      stage = own && method.is_constructor() ? kConstructing : kRecording;
      hid_top = method.Has(Method::kHidden);
    }
    if (stage == kRecording && !method.Has(Method::kHidden))
      frames.emplace_back() = {thread.OffsetOf(&method), bci};
    return frames.size() < limit;
  });
  return hid_top;
}

Object* NewArrayOrNull(JavaThread& thread, BasicType element, size_t length) {
  const Class& type = thread.universe().ArrayOfType(element);
  return AllocateOrNull(thread, type, type.shape.ArraySize(static_cast<int32_t>(length)),
                        static_cast<int32_t>(length));
}

Object* NewBacktraceOrNull(JavaThread& thread, std::span<const StackFrame> frames) {
  Local array(thread, NewArrayOrNull(thread, BasicType::kLong, frames.size()));
  if (!array) return nullptr;
  std::ranges::copy(frames, array->elements<StackFrame>());
  auto can_unload = [&](StackFrame frame) {
    return frame.method != 0 && HolderOf(thread, frame).shape.holder != 0;
  };
  size_t count = std::ranges::count_if(frames, can_unload);
  if (count == 0) return *array;
  Object* pinned = NewArrayOrNull(thread, BasicType::kReference, count + 1);
  if (pinned == nullptr) return nullptr;
  SetElement(thread, pinned, 0, *array);
  for (StackFrame frame : frames) {
    if (can_unload(frame))
      SetElement(thread, pinned, count--, MirrorOf(thread, HolderOf(thread, frame)));
  }
  return pinned;
}

std::span<const StackFrame> EntriesOf(JavaThread& thread, Object* backtrace) {
  if (backtrace == nullptr) return {};
  bool pins = thread.ClassOf(backtrace).shape.kind == gc::ShapeKind::kReferenceArray;
  Object* array = pins ? GetElement(thread, backtrace, 0) : backtrace;
  return {array->elements<StackFrame>(), static_cast<size_t>(array->length())};
}

}  // namespace

void FillInBacktrace(JavaThread& thread, Handle throwable) {
  Frames frames;
  bool hid_top = CaptureFrames(thread, thread.ClassOf(*throwable), kMaxBacktraceDepth, frames);
  auto depth = static_cast<int32_t>(frames.size());
  if (hid_top) frames.push_back({0, kHiddenTopMark});
  Object* backtrace = NewBacktraceOrNull(thread, frames);
  const KnownFields& fields = thread.fields();
  SetField<Object*>(thread, *throwable, fields.throwable_backtrace, backtrace);
  SetField<int32_t>(thread, *throwable, fields.throwable_depth, backtrace == nullptr ? 0 : depth);
}

void RefillBacktrace(JavaThread& thread, Object* throwable) {
  const NoSafepointScope no_safepoint(thread);
  Object* array = GetField<Object*>(thread, throwable, thread.fields().throwable_backtrace);
  Frames frames;
  CaptureFrames(thread, thread.ClassOf(throwable), array->length(), frames);
  int32_t depth = 0;
  for (StackFrame frame : frames) {
    // Nothing can be allocated to keep a class loaded, so frames of unloadable classes are left
    // out.
    if (HolderOf(thread, frame).shape.holder == 0) array->elements<StackFrame>()[depth++] = frame;
  }
  SetField<int32_t>(thread, throwable, thread.fields().throwable_depth, depth);
}

std::span<const StackFrame> FramesOfBacktrace(JavaThread& thread, Object* backtrace) {
  std::span<const StackFrame> frames = EntriesOf(thread, backtrace);
  while (!frames.empty() && frames.back().method == 0) frames = frames.first(frames.size() - 1);
  return frames;
}

bool LacksTopFrame(JavaThread& thread, Object* backtrace) {
  std::span<const StackFrame> entries = EntriesOf(thread, backtrace);
  return entries.empty() || (entries.back().method == 0 && entries.back().bci == kHiddenTopMark);
}

std::string DescribeFrame(const Method& method, int bci) {
  // A description is not counted against the memory limit, and a trace repeats a name in each
  // frame, so a very long name is cut short.
  auto cut = [](std::string_view name) {
    size_t length = 512;
    if (name.size() <= length) return std::string(name);
    while (length > 0 && (name[length] & 0xc0) == 0x80) --length;
    return Cat(name.substr(0, length), "...");
  };
  std::string file = cut(method.holder->SourceFile());
  int line = method.LineAt(bci);
  std::string place = method.is_native() ? "Native Method"
                      : file.empty()     ? "Unknown Source"
                      : line < 0         ? file
                                         : Cat(file, ":", line);
  return Cat(cut(method.holder->JavaName()), ".", cut(method.name()), "(", place, ")");
}

}  // namespace gangway

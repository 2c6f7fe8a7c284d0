// The natives of java.lang.StackWalker.
//
// The library calls CallStackWalk, which lists all the frames at once and calls back into Java with
// the first batch of them. While that call lasts, the library asks FetchFrames for further batches.
// The listed frames all lie below it on the stack, so they cannot end and their classes cannot be
// unloaded.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/natives/lang/stack_traces.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The bits of a walk's mode. CheckModes compares them with the library's.
constexpr int64_t kClassesOnly = 0x2;
constexpr int64_t kFindingCaller = 0x4;
constexpr int64_t kShowHidden = 0x20;

// The bits of MemberName.flags, beside the method's access flags.
constexpr int32_t kIsMethod = 0x10000;
constexpr int32_t kIsConstructor = 0x20000;
constexpr int kReferenceKindShift = 24;

// A walk in progress, which lives on the C stack. The library is given its address as the "anchor",
// and uses that only on this thread and before the walk ends.
struct Walk {
  std::vector<StackFrame> frames;
  size_t next = 0;
};

// The walker's own frames at the top of the stack are left out.
bool BelongsToWalker(const Class& type) {
  const size_t dollar = type.name().find('$');
  if (dollar == std::string_view::npos) return Is(type, jdk::kStackWalker);
  return type.loader->is_library() &&
         type.name().substr(0, dollar) == jdk::kStackStreamFactory.name;
}

// MethodHandleNatives.expand adds the member's name and type when they are asked for.
void FillFrameInfo(JavaThread& thread, Object* info, StackFrame frame) {
  const NoSafepointScope no_safepoint(thread);
  const Method& method = thread.Metadata<Method>(frame.method);
  auto kind = method.is_static() ? classfile::HandleKind::kInvokeStatic
                                 : classfile::HandleKind::kInvokeSpecial;
  Object* member = GetField(thread, info, jdk::kStackFrameInfoMember);
  SetField(thread, member, jdk::kMemberNameClass, MirrorOf(thread, *method.holder));
  SetField(thread, member, jdk::kMemberNameFlags,
           method.access | (method.is_constructor() ? kIsConstructor : kIsMethod) |
               static_cast<int32_t>(kind) << kReferenceKindShift);
  SetField<MetaOffset>(thread, member, OffsetOf(thread, jdk::kMemberNameTarget), frame.method);
  SetField(thread, info, jdk::kStackFrameInfoBci, frame.bci);
}

// Stores up to `count` frames in `buffer` from `start` on, and gives the index after the last one.
int32_t FetchFrames(JavaThread& thread, Handle /*walker*/, int64_t mode, int64_t anchor,
                    int32_t count, int32_t start, Handle buffer) {
  Walk& walk = *std::bit_cast<Walk*>(anchor);
  int32_t end = start;
  for (; end < std::min(start + count, buffer->length()) && walk.next < walk.frames.size(); ++end) {
    StackFrame frame = walk.frames[walk.next++];
    if ((mode & kClassesOnly) != 0) {
      SetElement(thread, *buffer, end,
                 MirrorOf(thread, *thread.Metadata<Method>(frame.method).holder));
    } else {
      FillFrameInfo(thread, GetElement(thread, *buffer, end), frame);
    }
  }
  return end;
}

Object* CallStackWalk(JavaThread& thread, Handle walker, int64_t mode, int32_t skip, int32_t count,
                      int32_t start, Handle buffer) {
  Walk walk;
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int bci) {
    bool hidden = method.Has(Method::kHidden) && (mode & kShowHidden) == 0;
    if (!hidden && !(walk.frames.empty() && BelongsToWalker(*method.holder))) {
      walk.frames.push_back({thread.OffsetOf(&method), bci});
    }
    return true;
  });
  if ((mode & kFindingCaller) != 0 && !walk.frames.empty()) {
    const Method& asker = thread.Metadata<Method>(walk.frames.front().method);
    if (asker.Has(Method::kCallerSensitive)) {
      return Throw(thread, kUnsupportedOperationException,
                   Cat("StackWalker::getCallerClass called from @CallerSensitive '",
                       asker.Describe(), "' method"));
    }
  }
  walk.next = skip;
  auto anchor = std::bit_cast<int64_t>(&walk);
  int32_t end = FetchFrames(thread, walker, mode, anchor, count, start, buffer);
  return Call(thread, jdk::kAbstractStackWalkerWalk, walker, anchor, skip, count, start, end)
      .reference;
}

void InitElement(JavaThread& thread, Handle element, Handle info) {
  const Method& method =
      TargetOfMember(thread, GetField(thread, *info, jdk::kStackFrameInfoMember));
  (void)FillStackTraceElement(
      thread, element,
      {thread.OffsetOf(&method), GetField(thread, *info, jdk::kStackFrameInfoBci)});
}

bool CheckModes(JavaThread& thread) {
  return GetStatic(thread, jdk::kStackStreamFactoryClassesOnly) == kClassesOnly &&
         GetStatic(thread, jdk::kStackStreamFactoryFindingCaller) == kFindingCaller &&
         GetStatic(thread, jdk::kStackStreamFactoryShowHidden) == kShowHidden;
}

}  // namespace

NativeTable StackWalkerNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<CheckModes>(jdk::kStackStreamFactory, "checkStackWalkModes", "()Z"),
      Native<CallStackWalk>(jdk::kAbstractStackWalker, "callStackWalk",
                            "(JIII[Ljava/lang/Object;)Ljava/lang/Object;", jdk::kOnlyIn17),
      Native<FetchFrames>(jdk::kAbstractStackWalker, "fetchStackFrames",
                          "(JJII[Ljava/lang/Object;)I", jdk::kOnlyIn17),
      Native<InitElement>(jdk::kStackTraceElement, "initStackTraceElement",
                          "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V"),
  };
  return kEntries;
}

}  // namespace gangway

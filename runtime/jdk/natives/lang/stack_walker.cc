// The natives of java.lang.StackWalker.
//
// The library calls CallStackWalk, which lists all the frames at once and calls back into Java with
// the first batch of them. While that call lasts, the library asks FetchFrames for further batches.
// The listed frames all lie below it on the stack, so they cannot end and their classes cannot be
// unloaded.
//
// Each release has its own pair of these natives, since it wants a frame described in its own way:
// 17 by a Class or a MemberName, and 25 by a ClassFrameInfo.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/invoke/member_flags.h"
#include "runtime/jdk/natives/lang/stack_traces.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The bits of a walk's mode. CheckModes compares those that every library has with the library's.
constexpr int64_t kClassesOnly = 0x2;
constexpr int64_t kFindingCaller = 0x4;
constexpr int64_t kShowHidden = 0x20;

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

std::vector<StackFrame> ListFrames(JavaThread& thread, int64_t mode) {
  std::vector<StackFrame> frames;
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int bci) {
    bool hidden = method.Has(Method::kHidden) && (mode & kShowHidden) == 0;
    if (!hidden && !(frames.empty() && BelongsToWalker(*method.holder))) {
      frames.push_back({thread.OffsetOf(&method), bci});
    }
    return true;
  });
  return frames;
}

// Has `describe` store the walk's next frames at the indices from `start` up to `limit`, and gives
// the index after the last one.
template <typename Describer>
int32_t FillBuffer(JavaThread& thread, int64_t anchor, int32_t start, int32_t limit, Handle buffer,
                   Describer describe) {
  Walk& walk = *std::bit_cast<Walk*>(anchor);
  int32_t end = start;
  while (end < std::min(limit, buffer->length()) && walk.next < walk.frames.size() &&
         !thread.has_exception()) {
    const StackFrame frame = walk.frames[walk.next++];
    describe(end++, thread.Metadata<Method>(frame.method), frame.bci);
  }
  return end;
}

void InitElementFrom(JavaThread& thread, Handle element, Handle info, const Method& method) {
  (void)FillStackTraceElement(
      thread, element,
      {thread.OffsetOf(&method), GetField(thread, *info, jdk::kStackFrameInfoBci)});
}

// The natives of 17.
namespace by_member_name {

// MethodHandleNatives.expand adds the member's name and type when they are asked for.
void FillFrameInfo(JavaThread& thread, Object* info, const Method& method, int bci) {
  const NoSafepointScope no_safepoint(thread);
  auto kind = method.is_static() ? classfile::HandleKind::kInvokeStatic
                                 : classfile::HandleKind::kInvokeSpecial;
  Object* member = GetField(thread, info, jdk::kStackFrameInfoMember);
  SetField(thread, member, jdk::kMemberNameClass, MirrorOf(thread, *method.holder));
  SetField(thread, member, jdk::kMemberNameFlags,
           MemberFlagsOf(method) | static_cast<int32_t>(kind) << kKindShift);
  SetField<MetaOffset>(thread, member, OffsetOf(thread, jdk::kMemberNameTarget),
                       thread.OffsetOf(&method));
  SetField(thread, info, jdk::kStackFrameInfoBci, bci);
}

// Stores up to `count` frames in `buffer` from `start` on, and gives the index after the last one.
int32_t FetchFrames(JavaThread& thread, Handle /*walker*/, int64_t mode, int64_t anchor,
                    int32_t count, int32_t start, Handle buffer) {
  return FillBuffer(thread, anchor, start, start + count, buffer,
                    [&](int32_t i, const Method& method, int bci) {
                      if ((mode & kClassesOnly) != 0) {
                        SetElement(thread, *buffer, i, MirrorOf(thread, *method.holder));
                      } else {
                        FillFrameInfo(thread, GetElement(thread, *buffer, i), method, bci);
                      }
                    });
}

Object* CallStackWalk(JavaThread& thread, Handle walker, int64_t mode, int32_t skip, int32_t count,
                      int32_t start, Handle buffer) {
  Walk walk = {ListFrames(thread, mode), static_cast<size_t>(skip)};
  if ((mode & kFindingCaller) != 0 && !walk.frames.empty()) {
    const Method& asker = thread.Metadata<Method>(walk.frames.front().method);
    if (asker.Has(Method::kCallerSensitive)) {
      return Throw(thread, kUnsupportedOperationException,
                   Cat("StackWalker::getCallerClass called from @CallerSensitive '",
                       asker.Describe(), "' method"));
    }
  }
  auto anchor = std::bit_cast<int64_t>(&walk);
  int32_t end = FetchFrames(thread, walker, mode, anchor, count, start, buffer);
  return Call(thread, jdk::kAbstractStackWalkerWalk, walker, anchor, skip, count, start, end)
      .reference;
}

void InitElement(JavaThread& thread, Handle element, Handle info) {
  InitElementFrom(thread, element, info,
                  TargetOfMember(thread, GetField(thread, *info, jdk::kStackFrameInfoMember)));
}

}  // namespace by_member_name

// The natives of 25.
namespace by_frame_info {

const Method& MethodOf(JavaThread& thread, Handle info) {
  return thread.Metadata<Method>(
      GetField(thread, GetField(thread, *info, jdk::kClassFrameInfoClassOrMethod),
               jdk::kResolvedMethodNameTarget));
}

void FillFrameInfo(JavaThread& thread, Handle info, int32_t mode, const Method& method, int bci) {
  SetField(thread, *info, jdk::kClassFrameInfoFlags,
           GetField(thread, *info, jdk::kClassFrameInfoFlags) | MemberFlagsOf(method) |
               (method.Has(Method::kHidden) ? kIsHiddenFrame : 0));
  if ((mode & kClassesOnly) != 0) {
    SetField(thread, *info, jdk::kClassFrameInfoClassOrMethod, MirrorOf(thread, *method.holder));
    return;
  }
  Object* resolved = NewLibraryObject(thread, jdk::kResolvedMethodName);
  if (resolved == nullptr) return;
  SetField(thread, resolved, jdk::kResolvedMethodNameClass, MirrorOf(thread, *method.holder));
  SetField(thread, resolved, jdk::kResolvedMethodNameTarget,
           static_cast<int32_t>(thread.OffsetOf(&method)));
  SetField(thread, *info, jdk::kClassFrameInfoClassOrMethod, resolved);
  SetField(thread, *info, jdk::kStackFrameInfoBci, bci);
}

// Stores frames in `buffer` from `start` up to `limit`, and gives their number.
int32_t FetchFrames(JavaThread& thread, Handle /*walker*/, int32_t mode, int64_t anchor,
                    int32_t /*last_count*/, int32_t limit, int32_t start, Handle buffer) {
  const auto describe = [&](int32_t i, const Method& method, int bci) {
    const Local info(thread, GetElement(thread, *buffer, i));
    FillFrameInfo(thread, info, mode, method, bci);
  };
  return FillBuffer(thread, anchor, start, limit, buffer, describe) - start;
}

// No public method of the library walks a continuation other than the one that is running.
void RefuseContinuation(JavaThread& thread) {
  Throw(thread, kUnsupportedOperationException,
        "Gangway cannot walk the stack of another continuation");
}

// The scope needs no test, since a walk of a virtual thread ends at that thread's first frame.
Object* CallStackWalk(JavaThread& thread, Handle walker, int32_t mode, int32_t skip,
                      Handle /*scope*/, Handle continuation, int32_t limit, int32_t start,
                      Handle buffer) {
  if (continuation) {
    RefuseContinuation(thread);
    return nullptr;
  }
  Walk walk = {ListFrames(thread, mode), static_cast<size_t>(skip)};
  auto anchor = std::bit_cast<int64_t>(&walk);
  const int32_t count = FetchFrames(thread, walker, mode, anchor, 0, limit, start, buffer);
  if (thread.has_exception()) return nullptr;
  return Call(thread, jdk::kAbstractStackWalkerWalk, walker, anchor, skip, count, start,
              start + count)
      .reference;
}

// The library may have turned the descriptor into a MethodType already.
void Expand(JavaThread& thread, Handle info) {
  const Method& method = MethodOf(thread, info);
  if (FillField(thread, info, jdk::kStackFrameInfoName, NewInternedString(thread, method.name())) &&
      GetField(thread, *info, jdk::kStackFrameInfoType) == nullptr) {
    FillField(thread, info, jdk::kStackFrameInfoType, NewString(thread, method.descriptor()));
  }
}

void InitElement(JavaThread& thread, Handle element, Handle info) {
  InitElementFrom(thread, element, info, MethodOf(thread, info));
}

}  // namespace by_frame_info

bool CheckModes(JavaThread& thread) {
  return GetStatic(thread, jdk::kStackStreamFactoryClassesOnly) == kClassesOnly &&
         GetStatic(thread, jdk::kStackStreamFactoryShowHidden) == kShowHidden;
}

}  // namespace

NativeTable StackWalkerNatives() {
  constexpr std::string_view kWalker = jdk::kAbstractStackWalker;
  constexpr std::string_view kElementAndInfo =
      "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V";
  static constexpr NativeEntry kEntries[] = {
      Native<CheckModes>(jdk::kStackStreamFactory, "checkStackWalkModes", "()Z"),

      Native<by_member_name::CallStackWalk>(
          kWalker, "callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;", jdk::kOnlyIn17),
      Native<by_member_name::FetchFrames>(kWalker, "fetchStackFrames", "(JJII[Ljava/lang/Object;)I",
                                          jdk::kOnlyIn17),
      Native<by_member_name::InitElement>(jdk::kStackTraceElement, "initStackTraceElement",
                                          kElementAndInfo, jdk::kOnlyIn17),

      Native<by_frame_info::CallStackWalk>(
          kWalker, "callStackWalk",
          "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II"
          "[Ljava/lang/Object;)Ljava/lang/Object;",
          jdk::kOnlyIn25),
      Native<by_frame_info::FetchFrames>(kWalker, "fetchStackFrames", "(IJIII[Ljava/lang/Object;)I",
                                         jdk::kOnlyIn25),
      Native<by_frame_info::RefuseContinuation>(
          kWalker, "setContinuation", "(J[Ljava/lang/Object;Ljdk/internal/vm/Continuation;)V",
          jdk::kOnlyIn25),
      Native<by_frame_info::Expand>(jdk::kStackFrameInfo, "expandStackFrameInfo", "()V",
                                    jdk::kOnlyIn25),
      Native<by_frame_info::InitElement>(jdk::kStackTraceElement, "initStackTraceElement",
                                         kElementAndInfo, jdk::kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway

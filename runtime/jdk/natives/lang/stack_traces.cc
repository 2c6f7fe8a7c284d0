#include "runtime/jdk/natives/lang/stack_traces.h"

#include <cstdint>
#include <string_view>
#include <vector>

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

Object* NameOfLoader(JavaThread& thread, const Class& type) {
  Object* loader = LoaderObject(thread, *type.loader);
  return loader == nullptr ? nullptr : GetField(thread, loader, jdk::kClassLoaderName);
}

Object* InternedOrNull(JavaThread& thread, std::string_view text) {
  return text.empty() ? nullptr : NewInternedString(thread, text);
}

Object* FillInStackTrace(JavaThread& thread, Handle self) {
  FillInBacktrace(thread, self);
  return *self;
}

void InitElements(JavaThread& thread, Handle elements, Handle backtrace) {
  auto recorded = FramesOfBacktrace(thread, *backtrace);
  std::vector<StackFrame> frames(recorded.begin(), recorded.end());
  if (frames.size() != static_cast<size_t>(elements->length())) {
    Throw(thread, kIndexOutOfBoundsException);
    return;
  }
  for (size_t i = 0; i < frames.size(); ++i) {
    Local element(thread, GetElement(thread, *elements, i));
    if (!FillStackTraceElement(thread, element, frames[i])) return;
  }
}

void InitElementsOfThrowable(JavaThread& thread, Handle elements, Handle throwable) {
  // Another thread may fill in the trace anew, and so drop what keeps these classes loaded.
  const Local backtrace(thread, GetField(thread, *throwable, jdk::kThrowableBacktrace));
  InitElements(thread, elements, backtrace);
}

}  // namespace

void StackSnapshot::Take(JavaThread& thread, const JavaThread& target, size_t max_depth) {
  Take(thread, max_depth,
       [&](Engine::FrameVisitor visit) { thread.vm().engine().WalkFrames(target, visit); });
}

void StackSnapshot::Take(JavaThread& thread, size_t max_depth,
                         absl::FunctionRef<void(Engine::FrameVisitor)> walk) {
  const NoSafepointScope no_safepoint(thread);
  GW_ASSERT(frames_.empty());
  walk([&](Method& method, int bci) {
    if (frames_.size() == max_depth) return false;
    if (method.Has(Method::kHidden)) return true;
    if (method.holder->shape.holder != 0 && !mirrors_.Add(thread, MirrorOf(thread, *method.holder)))
      return false;
    frames_.push_back({thread.OffsetOf(&method), bci});
    return true;
  });
}

Object* StackSnapshot::NewElements(JavaThread& thread) const {
  return NewArrayFrom(
      thread, RequireClass(thread, jdk::kStackTraceElement), frames_.size(), [&](size_t i) {
        Local element(thread, NewLibraryObject(thread, jdk::kStackTraceElement));
        return element && FillStackTraceElement(thread, element, frames_[i]) ? *element : nullptr;
      });
}

bool FillStackTraceElement(JavaThread& thread, Handle element, StackFrame frame) {
  const Method& method = thread.Metadata<Method>(frame.method);
  const Class& type = *method.holder;
  const Module* module = type.package->module;
  SetField(thread, *element, jdk::kStackTraceElementLine, method.LineAt(frame.bci));
  return FillField(thread, element, jdk::kStackTraceElementClass, MirrorOf(thread, type)) &&
         FillField(thread, element, jdk::kStackTraceElementClassName,
                   NewInternedString(thread, type.JavaName())) &&
         FillField(thread, element, jdk::kStackTraceElementMethodName,
                   NewInternedString(thread, method.name())) &&
         FillField(thread, element, jdk::kStackTraceElementFileName,
                   InternedOrNull(thread, type.SourceFile())) &&
         FillField(thread, element, jdk::kStackTraceElementLoaderName,
                   NameOfLoader(thread, type)) &&
         (module == nullptr || (FillField(thread, element, jdk::kStackTraceElementModuleName,
                                          InternedOrNull(thread, module->name())) &&
                                FillField(thread, element, jdk::kStackTraceElementModuleVersion,
                                          InternedOrNull(thread, module->version.get()))));
}

NativeTable StackTraceNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<FillInStackTrace>(jdk::kThrowable, "fillInStackTrace", "(I)Ljava/lang/Throwable;"),
      Native<InitElements>(jdk::kStackTraceElement, "initStackTraceElements",
                           "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V", jdk::kOnlyIn25),
      Native<InitElementsOfThrowable>(jdk::kStackTraceElement, "initStackTraceElements",
                                      "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V",
                                      jdk::kOnlyIn17),
  };
  return kEntries;
}

}  // namespace gangway

#include "runtime/thread/stop/newest_frames.h"

#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

template <typename Visitor>
void Walk(const JavaThread& thread, size_t skipped, Visitor visit) {
  size_t seen = 0;
  thread.vm().engine().WalkPlaces(thread,
                                  [&](const Method& method, int /*bci*/, const Slot* frame) {
                                    return seen++ < skipped || visit(method, frame);
                                  });
}

}  // namespace

bool IsHandled(const Method& method, uint32_t bci, bool only_finally) {
  const classfile::CodeAttribute code = method.bytecode();
  for (size_t i = 0; i < code.handler_count(); ++i) {
    const classfile::ExceptionHandler handler = code.handler(i);
    if (bci >= handler.start && bci < handler.end && (!only_finally || handler.catch_type == 0))
      return true;
  }
  return method.is_synchronized();
}

NewestFrames::NewestFrames(const JavaThread& thread, size_t skipped)
    : thread_(thread), skipped_(skipped) {
  Walk(thread, skipped, [&](const Method& method, const Slot* frame) {
    method_ = &method;
    frame_ = frame;
    return false;
  });
}

bool NewestFrames::IsFrameAllLibrary() const {
  bool all = is_in_library();
  Walk(thread_, skipped_, [&](const Method& method, const Slot* frame) {
    if (frame == frame_) all = IsLibraryCode(method);
    return all && frame == frame_;
  });
  return all;
}

bool NewestFrames::AreAllInLibrary() const {
  bool all = true;
  Walk(thread_, skipped_,
       [&](const Method& method, const Slot* /*frame*/) { return all = IsLibraryCode(method); });
  return all;
}

bool NewestFrames::IsIn(CodeKind kind) const {
  return method_ != nullptr && thread_.vm().library().IsOfKind(*method_, kind);
}

bool NewestFrames::AnyInLibrary(CodeKind kind, const Slot* oldest) const {
  bool found = false;
  Walk(thread_, skipped_, [&](const Method& method, const Slot* frame) {
    if (!IsLibraryCode(method) || (oldest != nullptr && frame < oldest)) return false;
    found = thread_.vm().library().IsOfKind(method, kind);
    return !found;
  });
  return found;
}

bool NewestFrames::Any(CodeKind kind) const {
  bool found = false;
  Walk(thread_, skipped_, [&](const Method& method, const Slot* /*frame*/) {
    found = thread_.vm().library().IsOfKind(method, kind);
    return !found;
  });
  return found;
}

NewestFrames::LockFrames NewestFrames::FindLockFrames() const {
  const ClassLibrary& library = thread_.vm().library();
  LockFrames found;
  Walk(thread_, skipped_, [&](const Method& method, const Slot* /*frame*/) {
    if (!library.IsOfKind(method, CodeKind::kLock)) return false;
    ++found.count;
    found.is_in_condition = found.is_in_condition || library.IsOfKind(method, CodeKind::kCondition);
    return true;
  });
  return found;
}

NewestFrames::Handlers NewestFrames::FindHandlers() const {
  Handlers found;
  thread_.vm().engine().WalkPlaces(thread_, [&](const Method& method, int bci, const Slot* frame) {
    if (frame != frame_ || !method.has_bytecode()) return false;
    const bool is_library = IsLibraryCode(method);
    if (IsHandled(method, bci, /*only_finally=*/!is_library))
      (is_library ? found.of_library : found.guest_finally) = true;
    return true;
  });
  return found;
}

}  // namespace gangway

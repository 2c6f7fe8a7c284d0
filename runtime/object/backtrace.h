// Records where a throwable was made, in the compact form that it keeps until somebody asks for its
// stack trace.
//
// That backtrace is a long[] with a method and a bytecode index for each frame. If some frame's
// class can be unloaded, it is instead an Object[] that holds the long[] and then the mirrors of
// such classes, which keeps their methods valid.
#ifndef GANGWAY_RUNTIME_OBJECT_BACKTRACE_H_
#define GANGWAY_RUNTIME_OBJECT_BACKTRACE_H_

#include <cstdint>
#include <span>
#include <string>

#include "runtime/object/handle.h"

namespace gangway {

struct StackFrame {
  MetaOffset method;
  int32_t bci;
};

inline constexpr size_t kMaxBacktraceDepth = 1024;

// Records the current stack, less hidden frames and the throwable's own
// construction. When the heap is full it records nothing, and throws nothing.
void FillInBacktrace(JavaThread& thread, Handle throwable);
// Fills a throwable whose backtrace was allocated in advance, as far as that reaches. It allocates
// nothing and reaches no safepoint.
void RefillBacktrace(JavaThread& thread, Object* throwable);
// The result points into the heap, and so is valid until the next safepoint. It is empty for null.
std::span<const StackFrame> FramesOfBacktrace(JavaThread& thread, Object* backtrace);
// Whether the frame that threw is missing, as a hidden one is.
bool LacksTopFrame(JavaThread& thread, Object* backtrace);
// "pkg.Type.method(Type.java:12)".
std::string DescribeFrame(const Method& method, int bci);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_BACKTRACE_H_

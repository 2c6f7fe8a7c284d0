#include "runtime/jdk/hosting/lent_memory.h"

#include <string_view>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/releases/lent_scope.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/thread/scoped_access.h"

namespace gangway {

Object* NewLentScope(JavaThread& thread) {
  LoaderData& boot = *thread.universe().boot_loader;
  const std::string_view name = LentScopeClassName(thread);
  Class* type = FindLoadedClass(thread, boot, name);
  if (type == nullptr) {
    Local mirror(thread);
    DefineClass(thread, boot, {.bytes = WriteLentScopeClass(thread), .flags = Class::kTrusted},
                mirror);
    // If another thread has defined the class first, that one serves, and the failure is dropped.
    type = FindLoadedClass(thread, boot, name);
    if (type == nullptr) return nullptr;
    thread.TakeException();
  }
  return InitializeClass(thread, *type) ? NewObject(thread, *type) : nullptr;
}

Object* NewLentBuffer(JavaThread& thread, Handle scope, void* memory, int32_t length,
                      bool writable) {
  const auto address = reinterpret_cast<int64_t>(memory);
  const Local segment(thread, SegmentInLentScope(thread, scope, address, length));
  if (!segment) return nullptr;
  const Local buffer(thread, Construct(thread, jdk::kNewDirectByteBufferOfSegment, address, length,
                                       nullptr, segment));
  if (!buffer || writable) return *buffer;
  return Call(thread, jdk::kByteBufferAsReadOnly, buffer).reference;
}

void RevokeLentScope(JavaThread& thread, Handle scope) {
  CloseLentScope(thread, *scope);
  AwaitScopedAccesses(thread);
}

}  // namespace gangway

#include "runtime/jdk/boot/library_startup.h"

#include <unistd.h>

#include <algorithm>
#include <bit>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/boot/basic_classes.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

bool InitializeInOrder(JavaThread& thread, std::initializer_list<jdk::ClassBinding> classes) {
  return std::ranges::all_of(
      classes, [&](jdk::ClassBinding type) { return RequireInitialized(thread, type) != nullptr; });
}

// The class's initialiser sets these to zero, and leaves it to the VM to overwrite them.
bool SetUnsafeConstants(JavaThread& thread) {
  if (RequireInitialized(thread, jdk::kUnsafeConstants) == nullptr) return false;
  SetStatic(thread, jdk::kUnsafeConstantsAddressSize, sizeof(void*));
  SetStatic(thread, jdk::kUnsafeConstantsPageSize, getpagesize());
  SetStatic(thread, jdk::kUnsafeConstantsBigEndian, std::endian::native == std::endian::big);
  SetStatic(thread, jdk::kUnsafeConstantsUnalignedAccess, true);
  return true;
}

// Makes the thread groups "system" and "main", and this thread's java.lang.Thread in the latter.
bool CreateMainThread(JavaThread& thread) {
  const Local system(thread, Construct(thread, jdk::kNewThreadGroupSystem));
  const Local name(thread, system ? NewString(thread, "main") : nullptr);
  if (!name) return false;
  Object* group = Construct(thread, jdk::kNewThreadGroupBelow, system, name);
  Universe& universe = thread.universe();
  universe.main_thread_group = AddRoot(thread, gc::RootKind::kStrong, group);
  if (group == nullptr || !CreateThreadObject(thread, "main", false)) return false;
  universe.main_thread = AddRoot(thread, gc::RootKind::kStrong, ThreadObject(thread));
  return universe.main_thread != 0;
}

// Does the work of System.initPhase2, which would print a failure instead of throwing it.
bool StartModuleSystem(JavaThread& thread) {
  // The module system first needs this class in a loop that swallows every error and tries again,
  // so a lack of memory there would never end.
  if (RequireClass(thread, jdk::kMemoizer) == nullptr) return false;
  const Slot layer = Call(thread, jdk::kModuleBootstrapBoot);
  if (thread.has_exception()) return false;
  SetStatic(thread, jdk::kSystemBootLayer, layer.reference);
  Call(thread, jdk::kVMSetInitLevel, 2);
  return !thread.has_exception();
}

bool RunInitPhases(JavaThread& thread) {
  Call(thread, jdk::kSystemInitPhase1);
  // Reflection on 25 waits for MethodHandleNatives, whose initialiser on 17 needs the first phase.
  if (thread.has_exception() || !InitializeInOrder(thread, {jdk::kMethodHandleNatives}) ||
      !StartModuleSystem(thread))
    return false;
  Call(thread, jdk::kSystemInitPhase3);
  return !thread.has_exception();
}

}  // namespace

bool StartClassLibrary(JavaThread& thread) {
  return LoadBasicClasses(thread) && SetUnsafeConstants(thread) &&
         InitializeInOrder(thread, {jdk::kString, jdk::kSystem, jdk::kClass, jdk::kOutOfMemoryError,
                                    jdk::kStackOverflowError}) &&
         PreallocateErrors(thread) && CreateMainThread(thread) &&
         InitializeInOrder(thread, {jdk::kModule, jdk::kMethod, jdk::kFinalizer}) &&
         RunInitPhases(thread);
}

void SetDirectMemoryLimit(JavaThread& thread) {
  const Options& options = thread.vm().options();
  if (!options.max_direct_bytes && options.FindProperty("sun.nio.MaxDirectMemorySize") != nullptr)
    return;
  SetStatic(thread, jdk::kVMDirectMemory,
            static_cast<int64_t>(options.max_direct_bytes.value_or(options.heap.max_bytes)));
}

}  // namespace gangway

#include "runtime/jdk/boot/boot.h"

#include <ranges>
#include <vector>

#include "base/status.h"
#include "gc/select/create_heap.h"
#include "runtime/classfile/jimage.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/bindings/check.h"
#include "runtime/jdk/boot/java_home.h"
#include "runtime/jdk/boot/library_startup.h"
#include "runtime/jdk/boot/snapshot.h"
#include "runtime/jdk/releases/start_up.h"
#include "runtime/jdk/templates/vm_template.h"
#include "runtime/jdk/threads/library_daemons.h"
#include "runtime/jdk/upper_layers.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/heap_host.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The memory that must be left under the limit when the main thread is made.
constexpr size_t kLeastHeadroom = size_t{256} << 10;

absl::Status OutOfMemory() {
  const char* cause = TakePageRefusal();
  if (cause == nullptr) cause = "raise -Xmx or the memory limit";
  return ResourceExhaustedError(std::string("too little memory to start: ") + cause);
}

// Follows the chain of causes, since the library wraps errors in others. A stack overflow counts,
// because that is what a stack does when there is no memory for it to grow.
bool IsForLackOfMemory(JavaThread& thread, Object* error) {
  const NoSafepointScope no_safepoint(thread);
  const Class& type = thread.ClassOf(error);
  Object* cause = GetField<Object*>(thread, error, thread.fields().throwable_cause);
  return Is(type, jdk::kOutOfMemoryError) || Is(type, jdk::kStackOverflowError) ||
         (cause != nullptr && cause != error && IsForLackOfMemory(thread, cause));
}

// Takes the pending exception, if any. Until the preallocated errors exist, which the termination
// error shows, only a lack of memory is expected to stop the library.
absl::Status TakeStartFailure(JavaThread& thread) {
  Object* error = thread.TakeException();
  if (thread.universe().termination_error == 0 || error == nullptr ||
      IsForLackOfMemory(thread, error)) {
    return OutOfMemory();
  }
  return InternalError("the class library failed to start: " + DescribeThrowable(thread, error));
}

// A tenant may also be refused a thread by its own limits, which the exception then names.
absl::Status TakeTenantFailure(JavaThread& thread) {
  Object* error = thread.TakeException();
  if (error == nullptr) return OutOfMemory();
  const bool lacks_memory = IsForLackOfMemory(thread, error);
  const std::string text = "the tenant failed to start: " + DescribeThrowable(thread, error);
  return lacks_memory ? ResourceExhaustedError(text) : InternalError(text);
}

// The log would otherwise lack the classes that came with a snapshot or a template.
void LogRestoredClasses(JavaThread& thread) {
  if (thread.vm().options().diagnostics.logs.empty()) return;
  std::vector<const Class*> newest_first;
  ForEachClass(thread, [&](const Class& type) {
    if (!type.bytes.empty()) newest_first.push_back(&type);
  });
  for (const Class* type : std::views::reverse(newest_first))
    thread.vm().observer().OnClassLoaded(thread, *type);
}

}  // namespace

// Makes those members of a Vm whose making can fail. It is a class so that Vm can befriend it.
class Bootstrap {
 public:
  Bootstrap(Vm& vm, const VmObserver& observer, EngineMaker make_engine)
      : vm_(vm), options_(*vm.options_), make_engine_(make_engine) {
    vm.upper_ = {UnloadClasses, &OpenJdkLinking(), &OpenJdkLibrary(), &observer};
  }

  // Leaves `snapshot` null if the VM must boot cold.
  absl::Status Prepare(std::unique_ptr<Snapshot>& snapshot) {
    if (options_.java_home.empty()) {
      absl::StatusOr<std::string> home = FindJavaHome();
      if (!home.ok()) return home.status();
      options_.java_home = *std::move(home);
    }
    auto image = classfile::JImage::Open(options_.java_home + "/lib/modules");
    if (!image.ok()) return image.status();
    vm_.image_ = *std::move(image);
    const absl::StatusOr<jdk::Release> release = jdk::ReleaseOf(vm_.image());
    if (!release.ok()) {
      return FailedPreconditionError(Cat("Gangway cannot run on the class library in ",
                                         options_.java_home, ": ",
                                         std::string(release.status().message())));
    }
    if (absl::Status status = CheckOptionsForLibrary(options_, *release); !status.ok())
      return status;

    auto opened = Snapshot::Open(vm_);
    if (!opened.ok()) return opened.status();
    snapshot = *std::move(opened);
    if (snapshot != nullptr) return Restore(*snapshot);
    if (!Snapshot::ExistsFor(vm_)) {
      absl::Status status = CheckUnknownLibrary(vm_.image(), options_.java_home);
      if (!status.ok()) return status;
    }
    if (!ReserveMetaspace()) return OutOfMemory();
    new (&vm_.universe()) Universe{.library_version = static_cast<uint16_t>(*release)};
    return MakeHeapAndThread();
  }

  absl::Status Prepare(const VmTemplate& from) {
    vm_.image_ = from.library();
    vm_.threads_->set_last_id(from.last_thread_id());
    vm_.Part<LibraryDaemons>().KeepDormant();
    return Restore(from);
  }

 private:
  bool ReserveMetaspace() {
    return vm_.metaspace_.Reserve(sizeof(Universe),
                                  options_.snapshot == Options::SnapshotUse::kMaking);
  }

  // Takes a Snapshot or a VmTemplate.
  absl::Status Restore(const auto& saved) {
    if (!ReserveMetaspace() || !saved.MapMetadata(vm_.metaspace_)) return OutOfMemory();
    options_.heap.image = saved.heap_image();
    return MakeHeapAndThread();
  }

  absl::Status MakeHeapAndThread() {
    options_.heap.shape_base = vm_.metaspace_.base();
    auto heap = gc::CreateHeap(options_.heap, *vm_.heap_host_, vm_.memory_);
    if (!heap.ok()) return heap.status();
    vm_.heap_ = *std::move(heap);
    vm_.engine_ = make_engine_(vm_);
    // Nothing can be collected yet, so ThreadList::Add must not have to make room.
    if (vm_.memory_.headroom() < kLeastHeadroom) return OutOfMemory();
    vm_.main_thread_ = vm_.threads_->Add();
    return vm_.main_thread_ != nullptr ? absl::OkStatus() : OutOfMemory();
  }

  Vm& vm_;
  Options& options_;
  const EngineMaker make_engine_;
};

absl::Status Boot(Vm& vm, const VmTemplate* from, const VmObserver& observer,
                  EngineMaker make_engine) {
  TakePageRefusal();  // Forgets any earlier refusal, which a failure here would be blamed on.
  std::unique_ptr<Snapshot> snapshot;
  Bootstrap bootstrap(vm, observer, make_engine);
  absl::Status status = from != nullptr ? bootstrap.Prepare(*from) : bootstrap.Prepare(snapshot);
  if (!status.ok()) return status;
  JavaThread& thread = vm.main_thread();
  thread.Enter([&] {
    if (from != nullptr || snapshot != nullptr) LogRestoredClasses(thread);
    if (from != nullptr) {
      if (!from->Resume(thread)) status = TakeTenantFailure(thread);
      return;
    }
    const bool started = snapshot != nullptr ? snapshot->Resume(thread) : StartClassLibrary(thread);
    if (started && WarnOfMissingTemporaryFolder(thread)) {
      SetDirectMemoryLimit(thread);
    } else {
      status = TakeStartFailure(thread);
    }
  });
  return status;
}

}  // namespace gangway

#include "runtime/jdk/boot/boot.h"

#include "base/status.h"
#include "gc/select/create_heap.h"
#include "runtime/classfile/jimage.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/bindings/check.h"
#include "runtime/jdk/boot/java_home.h"
#include "runtime/jdk/boot/library_startup.h"
#include "runtime/jdk/boot/snapshot.h"
#include "runtime/jdk/releases/start_up.h"
#include "runtime/jdk/upper_layers.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/heap_host.h"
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

}  // namespace

// Makes those members of a Vm whose making can fail. It is a class so that Vm can befriend it.
class Bootstrap {
 public:
  // Leaves `snapshot` null if the VM must boot cold.
  static absl::Status Prepare(Vm& vm, const VmObserver& observer, EngineMaker make_engine,
                              std::unique_ptr<Snapshot>& snapshot) {
    vm.upper_ = {UnloadClasses, &OpenJdkLinking(), &OpenJdkLibrary(), &observer};
    Options& options = *vm.options_;
    if (options.java_home.empty()) {
      absl::StatusOr<std::string> home = FindJavaHome();
      if (!home.ok()) return home.status();
      options.java_home = *std::move(home);
    }
    auto image = classfile::JImage::Open(options.java_home + "/lib/modules");
    if (!image.ok()) return image.status();
    vm.image_ = *std::move(image);
    const absl::StatusOr<jdk::Release> release = jdk::ReleaseOf(vm.image());
    if (!release.ok()) {
      return FailedPreconditionError(Cat("Gangway cannot run on the class library in ",
                                         options.java_home, ": ",
                                         std::string(release.status().message())));
    }
    if (absl::Status status = CheckOptionsForLibrary(options, *release); !status.ok())
      return status;
    if (absl::Status status = vm.heap_host_->OpenLog(); !status.ok()) return status;

    auto opened = Snapshot::Open(vm);
    if (!opened.ok()) return opened.status();
    snapshot = *std::move(opened);
    if (snapshot == nullptr && !Snapshot::ExistsFor(vm)) {
      absl::Status status = CheckUnknownLibrary(vm.image(), options.java_home);
      if (!status.ok()) return status;
    }

    if (!vm.metaspace_.Reserve(sizeof(Universe))) return OutOfMemory();
    if (snapshot == nullptr) {
      new (&vm.universe()) Universe{.library_version = static_cast<uint16_t>(*release)};
    } else {
      if (!snapshot->MapMetadata(vm.metaspace_)) return OutOfMemory();
      options.heap.image = snapshot->heap_image();
    }
    options.heap.shape_base = vm.metaspace_.base();
    auto heap = gc::CreateHeap(options.heap, *vm.heap_host_, vm.memory_);
    if (!heap.ok()) return heap.status();
    vm.heap_ = *std::move(heap);
    vm.engine_ = make_engine(vm);
    // Nothing can be collected yet, so ThreadList::Add must not have to make room.
    if (vm.memory_.headroom() < kLeastHeadroom) return OutOfMemory();
    vm.main_thread_ = vm.threads_->Add();
    return vm.main_thread_ != nullptr ? absl::OkStatus() : OutOfMemory();
  }
};

absl::Status Boot(Vm& vm, const VmObserver& observer, EngineMaker make_engine) {
  TakePageRefusal();  // Forgets any earlier refusal, which a failure here would be blamed on.
  std::unique_ptr<Snapshot> snapshot;
  absl::Status status = Bootstrap::Prepare(vm, observer, make_engine, snapshot);
  if (!status.ok()) return status;
  JavaThread& thread = vm.main_thread();
  thread.Enter([&] {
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

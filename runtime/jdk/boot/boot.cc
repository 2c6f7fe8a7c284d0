#include "runtime/jdk/boot/boot.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <climits>
#include <cstdlib>

#include "base/status.h"
#include "gc/select/create_heap.h"
#include "runtime/classfile/jimage.h"
#include "runtime/jdk/boot/basic_classes.h"
#include "runtime/jdk/boot/snapshot.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/jdk/upper_layers.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/heap_host.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr size_t kLeastHeadroom = size_t{256} << 10;

std::string RealPath(const std::string& path) {
  std::array<char, PATH_MAX> real;
  return realpath(path.c_str(), real.data()) == nullptr ? "" : real.data();
}

// lib/gangway, beside the binary that holds this code or in a folder above it.
absl::StatusOr<std::string> FindJavaHome() {
  Dl_info info{};
  link_map* binary = nullptr;
  dladdr1(reinterpret_cast<void*>(&Boot), &info, reinterpret_cast<void**>(&binary),
          RTLD_DL_LINKMAP);
  std::string path =
      RealPath(binary != nullptr && binary->l_name[0] != '\0' ? binary->l_name : "/proc/self/exe");
  std::string folder = path;
  for (int up = 0; up < 4 && !folder.empty(); ++up) {
    folder.resize(folder.rfind('/'));
    if (access(Cat(folder, "/lib/gangway/lib/modules").c_str(), R_OK) == 0)
      return folder + "/lib/gangway";
  }
  return NotFoundError(Cat("the class library (lib/gangway) is not installed near ", path,
                           ". Install Gangway whole, or name the folder with --java-home."));
}

bool Initialize(JavaThread& thread, std::initializer_list<std::string_view> names) {
  return std::ranges::all_of(names, [&](std::string_view name) {
    Class* type = RequireBootClass(thread, name);
    return type != nullptr && InitializeClass(thread, *type);
  });
}

bool SetUnsafeConstants(JavaThread& thread) {
  Class* type = RequireBootClass(thread, "jdk/internal/misc/UnsafeConstants");
  if (type == nullptr || !InitializeClass(thread, *type)) return false;
  SetStatic<int32_t>(thread, *type, "ADDRESS_SIZE0", sizeof(void*));
  SetStatic<int32_t>(thread, *type, "PAGE_SIZE", getpagesize());
  SetStatic<bool>(thread, *type, "BIG_ENDIAN", std::endian::native == std::endian::big);
  SetStatic<bool>(thread, *type, "UNALIGNED_ACCESS", true);
  return true;
}

bool CreateMainThread(JavaThread& thread) {
  constexpr std::string_view kGroup = "java/lang/ThreadGroup";
  Local system(thread, Construct(thread, kGroup, "()V"));
  Local name(thread, system ? NewString(thread, "main") : nullptr);
  if (!name) return false;
  Object* group =
      Construct(thread, kGroup, "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
                nullptr, system, name);
  Universe& universe = thread.universe();
  universe.main_thread_group = AddRoot(thread, gc::RootKind::kStrong, group);
  if (group == nullptr || !CreateThreadObject(thread, "main", false)) return false;
  universe.main_thread = AddRoot(thread, gc::RootKind::kStrong, ThreadObject(thread));
  return universe.main_thread != 0;
}

bool RunInitPhases(JavaThread& thread) {
  constexpr std::string_view kSystem = "java/lang/System";
  CallStatic(thread, kSystem, "initPhase1", "()V");
  if (thread.has_exception()) return false;
  // The module system first needs this class in a loop that swallows every error and tries again,
  // so a lack of memory there would never end.
  if (RequireBootClass(thread, "jdk/internal/loader/AbstractClassLoaderValue$Memoizer") == nullptr)
    return false;
  // This is initPhase2, which would print a failure instead of throwing it.
  Slot layer = CallStatic(thread, "jdk/internal/module/ModuleBootstrap", "boot",
                          "()Ljava/lang/ModuleLayer;");
  if (thread.has_exception()) return false;
  SetStatic<Object*>(thread, *FindLoadedClass(thread, *thread.universe().boot_loader, kSystem),
                     "bootLayer", layer.reference);
  CallStatic(thread, "jdk/internal/misc/VM", "initLevel", "(I)V", 2);
  if (!thread.has_exception()) CallStatic(thread, kSystem, "initPhase3", "()V");
  return !thread.has_exception();
}

// The library would take maxMemory(), which follows a memory limit that the host may raise later.
void SetDirectMemoryLimit(JavaThread& thread) {
  for (const auto& [name, value] : thread.vm().options().properties) {
    if (name == "sun.nio.MaxDirectMemorySize") return;
  }
  Class& type = *FindLoadedClass(thread, *thread.universe().boot_loader, "jdk/internal/misc/VM");
  SetStatic<int64_t>(thread, type, "directMemory",
                     static_cast<int64_t>(thread.vm().options().heap.max_bytes));
}

// The library wraps errors, and a stack that cannot grow overflows.
bool IsForLackOfMemory(JavaThread& thread, Object* error) {
  const std::string_view type = thread.ClassOf(error).name();
  Object* cause = GetField<Object*>(thread, error, thread.fields().throwable_cause);
  return type == kOutOfMemoryError || type == kStackOverflowError ||
         (cause != nullptr && cause != error && IsForLackOfMemory(thread, cause));
}

bool BootClassLibrary(JavaThread& thread) {
  return LoadBasicClasses(thread) && SetUnsafeConstants(thread) &&
         Initialize(thread, {"java/lang/String", "java/lang/System", "java/lang/Class",
                             kOutOfMemoryError, kStackOverflowError}) &&
         PreallocateErrors(thread) && CreateMainThread(thread) &&
         Initialize(thread,
                    {"java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"}) &&
         RunInitPhases(thread);
}

}  // namespace

// The friend of Vm that fills in what can fail.
class Bootstrap {
 public:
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
    if (absl::Status status = vm.heap_host_->OpenLog(); !status.ok()) return status;

    auto opened = Snapshot::Open(vm);
    if (!opened.ok()) return opened.status();
    snapshot = *std::move(opened);

    if (!vm.metaspace_.Reserve(sizeof(Universe))) return OutOfMemory();
    if (snapshot == nullptr) {
      new (&vm.universe()) Universe;
    } else {
      if (!snapshot->MapMetadata(vm.metaspace_)) return OutOfMemory();
      options.heap.image = snapshot->heap_image();
    }
    options.heap.shape_base = vm.metaspace_.base();
    auto heap = gc::CreateHeap(options.heap, *vm.heap_host_, vm.memory_);
    if (!heap.ok()) return heap.status();
    vm.heap_ = *std::move(heap);
    vm.engine_ = make_engine(vm);
    // Nothing can be collected yet, so Add must not have to make room.
    if (vm.memory_.headroom() < kLeastHeadroom) return OutOfMemory();
    vm.main_thread_ = vm.threads_->Add();
    return vm.main_thread_ != nullptr ? absl::OkStatus() : OutOfMemory();
  }

  static absl::Status OutOfMemory() {
    const char* cause = TakePageRefusal();
    if (cause == nullptr) cause = "raise -Xmx or the memory limit";
    return ResourceExhaustedError(std::string("too little memory to start: ") + cause);
  }
};

absl::Status Boot(Vm& vm, const VmObserver& observer, EngineMaker make_engine) {
  TakePageRefusal();  // An earlier one would be blamed for a failure here.
  std::unique_ptr<Snapshot> snapshot;
  absl::Status status = Bootstrap::Prepare(vm, observer, make_engine, snapshot);
  if (!status.ok()) return status;
  JavaThread& thread = vm.main_thread();
  thread.Enter([&] {
    if (snapshot != nullptr ? snapshot->Resume(thread) : BootClassLibrary(thread))
      return SetDirectMemoryLimit(thread);
    if (vm.universe().termination_error == 0 || !thread.has_exception() ||
        IsForLackOfMemory(thread, thread.exception)) {
      status = Bootstrap::OutOfMemory();
    } else {
      status = InternalError("the class library failed to start: " +
                             DescribeThrowable(thread, thread.exception));
    }
    thread.exception = nullptr;
  });
  return status;
}

}  // namespace gangway

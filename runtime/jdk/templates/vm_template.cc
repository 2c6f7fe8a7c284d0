#include "runtime/jdk/templates/vm_template.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <optional>

#include "base/os/memory_files.h"
#include "base/status.h"
#include "gc/image.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/boot/library_startup.h"
#include "runtime/jdk/templates/generators.h"
#include "runtime/jdk/templates/native_memory.h"
#include "runtime/jdk/templates/threads.h"
#include "runtime/jdk/threads/library_daemons.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/sandbox/subprocesses.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/compiled_code.h"

namespace gangway {
namespace {

// How long to wait for a guest's thread to end or go idle, and for the library's own work.
constexpr std::chrono::milliseconds kPatienceWithGuest{500};
constexpr std::chrono::seconds kPatienceWithLibrary{20};
constexpr std::chrono::milliseconds kLongestBetweenTries{50};

absl::Status Refuse(const std::vector<std::string>& obstacles) {
  constexpr size_t kMostListed = 20;
  std::string text = "The VM cannot become a template while it has ";
  for (size_t i = 0; i < std::min(obstacles.size(), kMostListed); ++i)
    text += Cat(i == 0 ? "" : "; ", obstacles[i]);
  if (obstacles.size() > kMostListed)
    text += Cat("; and ", obstacles.size() - kMostListed, " more");
  return FailedPreconditionError(text);
}

bool IsInitialized(JavaThread& thread, jdk::ClassBinding binding) {
  const Class* type = FindLoadedClass(thread, binding);
  return type != nullptr && type->is_initialized();
}

// The guest's numbers for the files that a ZipFile has open.
std::vector<int> FindArchives(JavaThread& thread, const gc::Image& image) {
  std::vector<int> numbers;
  const Class* source = FindLoadedClass(thread, jdk::kZipSource);
  for (Object* object : image.objects) {
    Object* file =
        &thread.ClassOf(object) == source ? GetField(thread, object, jdk::kZipSourceFile) : nullptr;
    if (file == nullptr) continue;
    Object* descriptor = GetField(thread, file, jdk::kRandomAccessFileDescriptor);
    numbers.push_back(GetField(thread, descriptor, jdk::kFileDescriptorNumber));
  }
  return numbers;
}

bool SeesEnvironment(JavaThread& thread) {
  return thread.vm().Part<Permissions>().Has(Permission::kEnvironment);
}

// The library has copied the environment and the limit of direct memory, which are the tenant's
// own.
void AddSettingsTo(Capture& capture, JavaThread& thread) {
  capture.starting_steps.emplace_back(
      [saw_environment = SeesEnvironment(thread)](JavaThread& tenant) {
        SetDirectMemoryLimit(tenant);
        if (IsInitialized(tenant, jdk::kBits))
          SetStatic(tenant, jdk::kBitsLimit, GetStatic(tenant, jdk::kVMDirectMemory));
        if ((saw_environment || SeesEnvironment(tenant)) &&
            IsInitialized(tenant, jdk::kProcessEnvironment))
          Call(tenant, jdk::kProcessEnvironmentInitializer);
        return !tenant.has_exception();
      });
}

// A tenant then maps the metadata that it only reads in a few steps, and not page by page. It is a
// hint, which Linux has taken since 6.1.
void UseHugePages(int descriptor, size_t bytes) {
  constexpr int kCollapse = 25;
  Reservation place;
  if (place.ReserveForGrowth(bytes, kHugePageBytes) &&
      mmap(place.start(), bytes, PROT_READ, MAP_SHARED | MAP_FIXED, descriptor, 0) != MAP_FAILED) {
    (void)madvise(place.start(), bytes, kCollapse);
  }
}

}  // namespace

// One pause, in which the VM is saved unless some thread is still busy.
class VmTemplate::Attempt {
 public:
  Attempt(JavaThread& thread, VmTemplate& made) : thread_(thread), vm_(thread.vm()), made_(made) {}

  // Empty if it is worth trying again.
  std::optional<absl::Status> Run(std::chrono::nanoseconds waited) {
    const NoSafepointScope no_safepoint(thread_);
    // The daemons may yet close a file that is garbage. If they have no thread, tenants do the
    // work.
    if (vm_.heap().HasPendingReferences() && waited < kPatienceWithGuest) return {};
    ThreadSurvey threads(thread_);
    const bool is_busy = !threads.busy_threads().empty();
    // A thread of the library waits for each subprocess, but how long is up to the guest.
    auto* subprocesses = vm_.FindPart<Subprocesses>();
    const bool is_guest_busy =
        threads.is_guest_busy() || (subprocesses != nullptr && subprocesses->HasAny());
    if (is_busy && waited < (is_guest_busy ? kPatienceWithGuest : kPatienceWithLibrary)) return {};

    // A busy thread is refused together with all else that is in the way.
    Capture& capture = made_.capture_;
    capture.obstacles = threads.busy_threads();
    gc::Image image = vm_.heap().WriteImage();
    AddGeneratorsTo(capture, thread_, image);
    AddSettingsTo(capture, thread_);
    AddNativeMemoryTo(capture, thread_, image);
    vm_.Part<FileTable>().AddFilesTo(capture, FindArchives(thread_, image));
    threads.AddTo(capture, image);
    vm_.AddPartsTo(capture);
    if (!capture.obstacles.empty()) return Refuse(capture.obstacles);
    if (capture.lacks_memory) return ResourceExhaustedError("There is no memory for a template");
    made_.library_ = vm_.shared_image();
    made_.last_thread_id_ = vm_.threads().last_id();
    return Write(image);
  }

 private:
  absl::Status Write(const gc::Image& image) {
    const std::span<const char> metadata(vm_.metaspace().base(), vm_.metaspace().metadata_bytes());
    gc::ImageLocation& file = made_.heap_image_;
    file = {NewMemoryFile("gangway-template"), AlignUp(metadata.size(), kPageBytes),
            image.bytes.size()};
    if (file.descriptor >= 0 && WriteAt(file.descriptor, 0, std::as_bytes(metadata)) &&
        WriteAt(file.descriptor, file.offset, std::as_bytes(std::span(image.bytes)))) {
      UseHugePages(file.descriptor, file.offset);
      return absl::OkStatus();
    }
    const std::string text =
        Cat("The system gives no file in memory for a template: ", std::strerror(errno));
    return errno == ENOMEM || errno == ENOSPC ? ResourceExhaustedError(text) : InternalError(text);
  }

  JavaThread& thread_;
  Vm& vm_;
  VmTemplate& made_;
};

absl::StatusOr<std::unique_ptr<VmTemplate>> VmTemplate::Of(JavaThread& thread) {
  GW_ASSERT(thread.frames.newest == nullptr);
  Vm& vm = thread.vm();
  if (auto* code = vm.FindPart<CompiledCode>()) code->FinishCompiling(thread);
  thread.heap->Collect(thread, "Template");
  vm.UnloadClasses(thread);

  std::unique_ptr<VmTemplate> made(new VmTemplate);
  const auto start = std::chrono::steady_clock::now();
  std::optional<absl::Status> status;
  for (std::chrono::milliseconds rest{1}; thread.Poll();
       rest = std::min(2 * rest, kLongestBetweenTries)) {
    const auto waited = std::chrono::steady_clock::now() - start;
    thread.heap->RunBetweenCycles(thread, [&] { status = Attempt(thread, *made).Run(waited); });
    if (status && !status->ok()) return *status;
    if (status) return made;
    if (waited > kPatienceWithLibrary) return Refuse({"threads that keep its collector busy"});
    (void)thread.Block(DeadlineAfter(rest));
  }
  return nullptr;
}

VmTemplate::~VmTemplate() {
  if (heap_image_.descriptor >= 0) close(heap_image_.descriptor);
}

bool VmTemplate::MapMetadata(Metaspace& space) const {
  return MapFileOverPages(space.base(), heap_image_.offset, heap_image_.descriptor, 0);
}

bool VmTemplate::Resume(JavaThread& tenant) const {
  auto succeeds = [&](const Capture::Step& step) { return step(tenant); };
  if (!std::ranges::all_of(capture_.restoring_steps, succeeds) ||
      !std::ranges::all_of(capture_.starting_steps, succeeds)) {
    return false;
  }
  tenant.vm().Part<LibraryDaemons>().AllowWaking();
  return true;
}

}  // namespace gangway

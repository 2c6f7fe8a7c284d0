// Everything that belongs to one VM hangs off its Vm, so VMs in a process share no state.
//
// The Vm itself holds what objects and threads need. Each higher layer keeps its state in a part,
// which is made on first use, and answers calls from below through one of the UpperLayers. Most
// types are only declared here, so that changing one does not rebuild everything.
#ifndef GANGWAY_RUNTIME_VM_VM_H_
#define GANGWAY_RUNTIME_VM_VM_H_

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/cpu_account.h"
#include "base/memory/memory_account.h"
#include "base/mutex.h"
#include "runtime/object/metaspace.h"
#include "runtime/object/universe.h"

namespace gangway {
namespace classfile {
class JImage;
}
namespace gc {
class Heap;
}

class ClassLibrary;
class Engine;
class HeapHost;
class JavaThread;
class LibraryLinking;
class OffHeapAllocator;
class OsThreadPool;
class ThreadCensus;
class ThreadList;
class VmObserver;
class WaitQueue;
struct Capture;
struct MonitorTable;
struct Options;

// The base of what Vm::Part makes. Each part has a `static constexpr PartId kId`, and a constructor
// that takes the Vm. Threads may race to make a part and all but one is thrown away, so that
// constructor must have no effect elsewhere.
class VmPart {
 public:
  virtual ~VmPart() = default;
  // Ends any thread of the part's own. It is called, perhaps more than once, when the VM is freed
  // and its Java threads have been told to terminate.
  virtual void Stop() {}
  // For a template, with the world stopped. A part that adds nothing starts afresh in each tenant.
  virtual void AddTo(Capture& capture) {}
};

enum class PartId : uint8_t {
  kSharedClassFiles,
  kLibraryDaemons,
  kVirtualThreads,
  kService,
  kEmbedding,
  kHostFunctions,
  kFiles,
  kPermissions,
  kResolver,
  kSubprocesses,
  kSignalOwner,
  kKeptJars,
  kClassPath,
  kConstraints,
  kPoolBeans,
  kCollectorBeans,
  kDiagnostics,
  kCompiledCode,
  kCount,
};

// With the Engine, these are the only ways for the lower layers to call the higher ones. They keep
// no state, so all VMs share them.
struct UpperLayers {
  // Frees the classes and loaders that the collector has found unreachable.
  void (*unload_classes)(JavaThread& thread) = nullptr;
  const LibraryLinking* linking = nullptr;
  const ClassLibrary* library = nullptr;
  const VmObserver* observer = nullptr;
};

class Vm {
 public:
  // It is not usable until it has been booted; see runtime/jdk/boot/boot.h.
  explicit Vm(const Options& options);
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;
  // Terminates the guest's threads and waits for them. The caller is not running in this VM, and
  // no host thread is inside it.
  ~Vm();
  // The first half of that, for a caller that has more to do in between.
  void StopThreads();

  const Options& options() const { return *options_; }
  Options& options_before_boot() {
    GW_ASSERT(heap_ == nullptr);
    return *options_;
  }

  MemoryAccount& memory() { return memory_; }
  CpuAccount& cpu() { return cpu_; }
  OffHeapAllocator& off_heap() const { return *off_heap_; }
  Metaspace& metaspace() { return metaspace_; }
  Universe& universe() const { return *metaspace_.At<Universe>(Metaspace::kUniverseOffset); }
  const classfile::JImage& image() const { return *image_; }
  // A template and its tenants have the same, since Java objects may hold its address.
  const std::shared_ptr<const classfile::JImage>& shared_image() const { return image_; }
  gc::Heap& heap() const { return *heap_; }
  ThreadList& threads() const { return *threads_; }
  ThreadCensus& census() const { return *census_; }
  OsThreadPool& os_threads() const { return *os_threads_; }
  MonitorTable& monitors() const { return *monitors_; }
  // The thread that booted the VM, named "main".
  JavaThread& main_thread() const { return *main_thread_; }

  Engine& engine() const { return *engine_; }
  const ClassLibrary& library() const { return *upper_.library; }
  const LibraryLinking& linking() const { return *upper_.linking; }
  const VmObserver& observer() const { return *upper_.observer; }
  void UnloadClasses(JavaThread& thread) const { upper_.unload_classes(thread); }

  // Guards the tables and lists in the metaspace. It is never held across a safepoint.
  Mutex& metadata_mutex() ABSL_LOCK_RETURNED(metadata_mutex_) { return metadata_mutex_; }
  // Woken whenever a class initialiser ends.
  WaitQueue& initialization_ended() const { return *initialization_ended_; }

  // Thread-safe. Parts are freed in reverse order of id, after all threads have ended.
  template <typename T>
  T& Part() {
    if (T* part = FindPart<T>()) [[likely]]
      return *part;
    return static_cast<T&>(MakePart(T::kId, [](Vm& vm) -> VmPart* { return new T(vm); }));
  }
  // Null if nobody has needed it yet.
  template <typename T>
  T* FindPart() const {
    return static_cast<T*>(parts_[static_cast<size_t>(T::kId)].load(std::memory_order_acquire));
  }
  // Calls VmPart::AddTo of each, in order of id.
  void AddPartsTo(Capture& capture);

  // Runtime.halt: records the first code given, and terminates every thread.
  void Exit(int code);
  std::optional<int> exit_code() const;
  // Ends the process instead. It is set only if the host has granted that.
  void (*on_exit)(int code) = nullptr;

  // The collector sets it when a class may have died, and UnloadClasses takes it.
  std::atomic<bool> weak_roots_cleared{false};
  // Roughly what unloadable classes have taken since they last prompted a collection.
  std::atomic<size_t> new_metadata_bytes{0};
  std::atomic<int64_t> unloaded_classes{0};
  const std::chrono::steady_clock::time_point created = std::chrono::steady_clock::now();

 private:
  friend class Bootstrap;

  VmPart& MakePart(PartId id, VmPart* (*make)(Vm&));

  std::unique_ptr<Options> options_;
  UpperLayers upper_;
  MemoryAccount memory_;
  CpuAccount cpu_;
  std::unique_ptr<OffHeapAllocator> off_heap_;
  Metaspace metaspace_{memory_};
  std::shared_ptr<const classfile::JImage> image_;
  std::unique_ptr<HeapHost> heap_host_;
  std::unique_ptr<gc::Heap> heap_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<ThreadList> threads_;
  std::unique_ptr<ThreadCensus> census_;
  std::unique_ptr<OsThreadPool> os_threads_;
  std::unique_ptr<MonitorTable> monitors_;
  std::unique_ptr<WaitQueue> initialization_ended_;
  JavaThread* main_thread_ = nullptr;
  Mutex metadata_mutex_{LockRank::kMetadata};
  std::array<std::atomic<VmPart*>, static_cast<size_t>(PartId::kCount)> parts_{};
  std::atomic<int64_t> exit_code_{INT64_MIN};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_VM_H_

// Everything hangs off one Vm. Parts that few files need are only declared
// here, so that changing one does not rebuild the world.
#ifndef GANGWAY_RUNTIME_VM_H_
#define GANGWAY_RUNTIME_VM_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>

#include "gc/memory_account.h"
#include "runtime/object/metaspace.h"
#include "runtime/object/universe.h"

namespace gangway {

namespace classfile {
class JImage;
}
namespace gc {
class Heap;
class OffHeapAllocator;
}  // namespace gc
class Engine;
class HeapHost;
class JavaThread;
class ThreadList;
class ThreadStarter;
class WaitQueue;
struct MonitorTable;
struct Options;

// Base of the parts that Vm::Part makes on first use. Each has a constructor
// that takes the Vm, and a `static constexpr PartId kId`.
class VmPart {
 public:
  virtual ~VmPart() = default;
  // Called when the VM is freed, after its Java threads were told to
  // terminate: end any thread of the part's own. It may be called again.
  virtual void Stop() {}
};

enum class PartId : uint8_t {
  kService,
  kEmbedding,
  kHostFunctions,
  kFiles,
  kPermissions,
  kKeptJars,
  kClassPath,
  kConstraints,
  kPoolBeans,
  kCollectorBeans,
  kDiagnostics,
  kCount,
};

class Vm {
 public:
  // See runtime/boot.h, which makes it usable.
  explicit Vm(const Options& options);
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;
  // Terminates the guest's threads and waits for them. The caller is not
  // running in this VM, and no host thread is inside it.
  ~Vm();

  // The first half of that, for a caller that has more to do in between.
  void StopThreads();

  const Options& options() const { return *options_; }
  gc::MemoryAccount& memory() { return memory_; }
  gc::OffHeapAllocator& off_heap() const { return *off_heap_; }
  Metaspace& metaspace() { return metaspace_; }
  Universe& universe() const { return *metaspace_.At<Universe>(Metaspace::kUniverseOffset); }
  const classfile::JImage& image() const { return *image_; }
  gc::Heap& heap() const { return *heap_; }
  Engine& engine() const { return *engine_; }
  ThreadList& threads() const { return *threads_; }
  ThreadStarter& starter() const { return *starter_; }
  MonitorTable& monitors() const { return *monitors_; }
  // The thread that booted the VM, named "main".
  JavaThread& main_thread() const { return *main_thread_; }

  // Guards the tables and lists in the metaspace. Never held across a safepoint.
  std::mutex& metadata_mutex() { return metadata_mutex_; }
  // Woken when a class initialiser ends, and when references become pending.
  WaitQueue& initialization_ended() const { return *initialization_ended_; }
  WaitQueue& references_pending() const { return *references_pending_; }

  // Thread-safe. Parts are freed in reverse order of id, after all threads have ended.
  template <typename T>
  T& Part() {
    if (T* part = FindPart<T>()) [[likely]]
      return *part;
    return static_cast<T&>(MakePart(T::kId, [](Vm& vm) -> VmPart* { return new T(vm); }));
  }
  template <typename T>
  T* FindPart() const {
    return static_cast<T*>(parts_[static_cast<size_t>(T::kId)].load(std::memory_order_acquire));
  }

  // Runtime.halt: records the first code given, and terminates every thread.
  void Exit(int code);
  std::optional<int> exit_code() const;
  // Set when the host has granted a real exit.
  void (*on_exit)(int code) = nullptr;

  // Set by the collector, and taken by UnloadClasses.
  std::atomic<bool> weak_roots_cleared{false};
  // Roughly what unloadable classes have taken since they last prompted a collection.
  std::atomic<size_t> new_metadata_bytes{0};
  std::atomic<int64_t> unloaded_classes{0};
  const std::chrono::steady_clock::time_point created = std::chrono::steady_clock::now();

 private:
  friend class Bootstrap;

  VmPart& MakePart(PartId id, VmPart* (*make)(Vm&));

  std::unique_ptr<Options> options_;
  gc::MemoryAccount memory_;
  std::unique_ptr<gc::OffHeapAllocator> off_heap_;
  Metaspace metaspace_{memory_};
  std::unique_ptr<classfile::JImage> image_;
  std::unique_ptr<HeapHost> heap_host_;
  std::unique_ptr<gc::Heap> heap_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<ThreadList> threads_;
  std::unique_ptr<ThreadStarter> starter_;
  std::unique_ptr<MonitorTable> monitors_;
  std::unique_ptr<WaitQueue> initialization_ended_;
  std::unique_ptr<WaitQueue> references_pending_;
  JavaThread* main_thread_ = nullptr;
  std::mutex metadata_mutex_;
  std::recursive_mutex parts_mutex_;
  std::array<std::atomic<VmPart*>, static_cast<size_t>(PartId::kCount)> parts_{};
  std::atomic<int64_t> exit_code_{INT64_MIN};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_H_

// How the lower layers report what happens in a VM, without knowing who listens. The ServiceThread
// and the diagnostics do; see runtime/diagnostics/event_router.h.
#ifndef GANGWAY_RUNTIME_VM_OBSERVER_H_
#define GANGWAY_RUNTIME_VM_OBSERVER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "gc/events.h"
#include "gc/recording.h"

namespace gangway {

class JavaThread;
class Vm;
struct Class;

enum class VmEvent : uint8_t {
  kMethodTranslated,
  kClassLoaded,
  kClassUnloaded,
  kThreadStarted,
  kThreadEnded,
  kMethodCompiled,
};

class VmObserver {
 public:
  // Any thread may call those that take a Vm, even in a pause. They reach no safepoint, and cost
  // next to nothing while nobody listens.
  virtual void OnGcEvent(Vm& vm, const gc::Event& event) const = 0;
  virtual void OnGcPhase(Vm& vm, const gc::PhaseTime& phase) const = 0;
  virtual void OnRegions(Vm& vm, const gc::RegionMap& map) const = 0;
  // One whole line, with its decorations and its newline.
  virtual void OnGcLogLine(Vm& vm, std::string_view line) const = 0;
  virtual void OnHeapUsage(Vm& vm, const gc::HeapUsage& usage) const = 0;
  // A low-memory alarm has been raised or cleared.
  virtual void OnLowMemory(Vm& vm, size_t used_bytes, const char* what) const = 0;
  // Ask first, if the name of the method, class or thread takes work to make.
  virtual bool WantsVmEvents(Vm& vm) const = 0;
  virtual void OnVmEvent(Vm& vm, VmEvent event, std::string_view name) const = 0;
  // The process is about to exit without freeing the VM.
  virtual void OnProcessExit(Vm& vm) const = 0;

  // It reaches no safepoint.
  virtual void OnClassLoaded(JavaThread& thread, const Class& type) const = 0;

  // These two may reach a safepoint. The first is the last step before an allocation fails, and is
  // true if the host has raised the limit, so that another try is worth while. The second comes
  // before the OutOfMemoryError of a full heap.
  virtual bool OnNearLimit(JavaThread& thread, size_t bytes) const = 0;
  virtual void OnHeapExhausted(JavaThread& thread, size_t bytes) const = 0;

 protected:
  ~VmObserver() = default;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_OBSERVER_H_

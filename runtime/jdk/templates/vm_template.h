// A template is an idle VM, saved in memory, from which "tenants" are made: VMs that go on from
// where it was, each in its own way.
//
// Its metaspace and its heap hold no address of one VM. They are written to a file that has no
// name, which each tenant maps copy-on-write, as any VM does the boot snapshot. Machine code stays
// where it is. All other state is made again in each tenant, by the steps of a Capture
// (runtime/vm/capture.h).
//
// A tenant keeps no pointer to its template, and a template none to the VM that it was made from.
#ifndef GANGWAY_RUNTIME_JDK_TEMPLATES_VM_TEMPLATE_H_
#define GANGWAY_RUNTIME_JDK_TEMPLATES_VM_TEMPLATE_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gc/heap_config.h"
#include "runtime/vm/capture.h"
#include "runtime/vm/vm.h"

namespace gangway {

// It never changes once it is made, so any threads may use it at once.
class VmTemplate {
 public:
  // The thread is in no Java code. It collects, and waits a little for other threads to be idle. A
  // VM that cannot be saved gives a failed precondition, which lists the obstacles. The result is
  // null if the thread is terminated meanwhile.
  static absl::StatusOr<std::unique_ptr<VmTemplate>> Of(JavaThread& thread);

  VmTemplate(const VmTemplate&) = delete;
  VmTemplate& operator=(const VmTemplate&) = delete;
  ~VmTemplate();

  // The rest is for Boot, and as in Snapshot.
  const std::shared_ptr<const classfile::JImage>& library() const { return library_; }
  uint32_t last_thread_id() const { return last_thread_id_; }
  [[nodiscard]] bool MapMetadata(Metaspace& space) const;
  gc::ImageLocation heap_image() const { return heap_image_; }
  [[nodiscard]] bool Resume(JavaThread& tenant) const;

 private:
  class Attempt;

  VmTemplate() = default;

  std::shared_ptr<const classfile::JImage> library_;
  uint32_t last_thread_id_ = 0;
  // The file begins with the metaspace, which ends where this begins.
  gc::ImageLocation heap_image_;
  Capture capture_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_TEMPLATES_VM_TEMPLATE_H_

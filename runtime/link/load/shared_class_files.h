// Lets the VMs of a process keep one copy of each class file that they all have loaded.
//
// Class files are half of a plugin's metadata, and never change. So those that a VM reads itself,
// from the library or the class path, go into one file in memory, the "pool". Each VM maps the pool
// just below its metaspace, where a Rel can reach it, and cannot write to it there. An entry stays
// for as long as any VM or template has a claim on it.
//
// Each VM is charged for its entries in full, so that what it may do never depends on a neighbour.
#ifndef GANGWAY_RUNTIME_LINK_LOAD_SHARED_CLASS_FILES_H_
#define GANGWAY_RUNTIME_LINK_LOAD_SHARED_CLASS_FILES_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "base/mutex.h"
#include "runtime/vm/vm.h"

namespace gangway {

// A class file, with the offsets of its constants.
struct ClassFileView {
  std::span<const uint32_t> constant_offsets;
  std::span<const uint8_t> bytes;
};

// It is thread-safe, and reaches no safepoint.
class SharedClassFiles : public VmPart {
 public:
  static constexpr PartId kId = PartId::kSharedClassFiles;

  explicit SharedClassFiles(Vm& vm) : vm_(vm) {}

  // Gives the pool's copy, which lasts as long as the VM. It is empty if the VM must make its own:
  // when it has loaded little so far, or when the pool, the limit or the system has no room.
  ClassFileView Share(const ClassFileView& file);

  void AddTo(Capture& capture) override;

 private:
  class Claims;

  // `inherited` is null unless the VM is a tenant.
  bool MapPool(std::shared_ptr<const Claims> inherited) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  char* view() const { return vm_.metaspace().base() - Metaspace::kSharedBytes; }

  Vm& vm_;
  Mutex mutex_{LockRank::kClassFileClaims};
  size_t unshared_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::shared_ptr<Claims> claims_ ABSL_GUARDED_BY(mutex_);  // Null until the pool is mapped.
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LOAD_SHARED_CLASS_FILES_H_

#include "tools/snapshot/snapshot_maker.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "base/memory/reservation.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/jdk/boot/java_home.h"
#include "runtime/jdk/boot/saving/saving.h"
#include "runtime/jdk/class_path/application_loader.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/vm.h"
#include "tools/assembly/start.h"

namespace gangway {
namespace {

// Boots a VM cold, and runs `job` on its main thread. An exception that `job` leaves is a failure.
absl::Status WithVm(Options options, absl::FunctionRef<absl::Status(JavaThread&)> job) {
  options.snapshot = Options::SnapshotUse::kMaking;
  options.compiler.enabled = false;
  options.heap.young_bytes = 64 * kMiB;  // An early collection would wake the daemons.
  Vm vm(options);
  vm.Part<Permissions>().GrantEverything();
  absl::Status status = StartVm(vm);
  if (!status.ok()) return status;
  JavaThread& thread = vm.main_thread();
  thread.Enter([&] {
    status = job(thread);
    if (thread.has_exception())
      status = absl::InternalError(DescribeThrowable(thread, thread.TakeException()));
  });
  return status;
}

absl::Status Rehearse(JavaThread& thread, std::vector<std::string>& classes) {
  Class* rehearsal = LoadApplicationClass(thread, "Rehearsal");
  if (rehearsal != nullptr && InitializeClass(thread, *rehearsal))
    Call(thread, rehearsal->FindMethod("run", "()V"));
  ForEachClass(thread, [&](const Class& type) {
    if (type.loader->kind == LoaderData::Kind::kBoot && !type.Has(Class::kHidden))
      classes.emplace_back(type.name());
  });
  std::ranges::reverse(classes);  // Into the order of loading, so that neighbours share pages.
  return absl::OkStatus();
}

// Drops all translated code, which holds addresses of this process. No Java code can run after
// this.
void ForgetCode(JavaThread& thread) {
  ForEachClass(thread, [&](Class& type) {
    type.owner->code_arena = {.zone = Zone::kCode};
    type.finalizing_copies = nullptr;
    for (Method& method : type.methods) {
      method.code = nullptr;
      method.linked_sites.ForEach([](LinkedSite& site) {
        if (site.target != nullptr) site.target->code = nullptr;
      });
    }
    for (uint32_t i = 1; i < type.constant_offsets.size(); ++i) {
      const MetaOffset site = type.resolved.get()[i];
      if (site != 0 && type.pool().tag(i) == classfile::Tag::kInvokeDynamic) {
        thread.Metadata<LinkedSite>(site).target->code = nullptr;
      }
    }
  });
}

// A running VM may have the old file mapped, so that is replaced and never overwritten.
absl::Status Write(const std::string& path, const SnapshotHeader& header, const char* metadata,
                   const std::vector<char>& heap) {
  const std::string partial = path + ".new";
  std::ofstream file(partial, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&header), sizeof header);
  file.seekp(SnapshotHeader::kAlignment)
      .write(metadata, static_cast<std::streamsize>(header.metadata_bytes));
  file.seekp(static_cast<std::streamoff>(header.heap_offset)).write(heap.data(), std::ssize(heap));
  file.close();
  if (file && std::rename(partial.c_str(), path.c_str()) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot write " + path);
}

absl::Status Save(JavaThread& thread, const std::vector<std::string>& classes) {
  Vm& vm = thread.vm();
  if (WarmUp(thread, classes)) DiscardGarbage(thread);
  if (thread.has_exception()) return absl::OkStatus();  // WithVm reports it.
  SnapshotHeader header = {.build_key = kBuildKey, .library_key = LibraryKey(vm)};
  if (absl::Status status = CheckAndDescribe(thread, header); !status.ok()) return status;
  const std::vector<char> heap = thread.heap->SaveImage(thread);
  ForgetCode(thread);
  header.metadata_bytes = vm.metaspace().metadata_bytes();
  header.heap_offset =
      SnapshotHeader::kAlignment + AlignUp(header.metadata_bytes, SnapshotHeader::kAlignment);
  header.heap_bytes = heap.size();
  return Write(SnapshotPath(vm), header, vm.metaspace().base(), heap);
}

}  // namespace

absl::Status MakeSnapshot(std::string_view rehearsal_jar, Options options) {
  clearenv();  // NOLINT(concurrency-mt-unsafe): the maker's locale must not show.
  std::vector<std::string> classes;
  options.class_path = rehearsal_jar;
  absl::Status status =
      WithVm(options, [&](JavaThread& thread) { return Rehearse(thread, classes); });
  if (!status.ok()) return status;
  for (const std::string_view name : kPlaceholderProperties) {
    // A VM may warn of a temporary folder that does not exist, so this one is the root in disguise.
    options.properties.emplace_back(
        name, name == "java.io.tmpdir" ? "/./././././." : Cat("/placeholder-for-", name, "-"));
  }
  return WithVm(options, [&](JavaThread& thread) { return Save(thread, classes); });
}

absl::Status MakeSnapshotsOfImage(const std::string& java_home) {
  const absl::StatusOr<std::string> own_home = FindJavaHome();
  if (!own_home.ok()) return own_home.status();
  const std::string rehearsal = *own_home + "/lib/rehearsal.jar";
  if (access(rehearsal.c_str(), R_OK) != 0) {
    return absl::NotFoundError(
        Cat(rehearsal, " is missing. Run the gangway of a whole installation, with --java-home."));
  }
  absl::Status status;
  for (const gc::Collector collector : {gc::Collector::kG1, gc::Collector::kZ}) {
    Options options;
    options.java_home = java_home;
    options.heap.collector = collector;
    if (status.ok()) status = MakeSnapshot(rehearsal, options);
  }
  return status;
}

}  // namespace gangway

// The API's functions for dumps, reports and traces. The work is done in runtime/diagnostics.
#include "runtime/diagnostics/diagnostics.h"

#include <cstring>
#include <string>

#include "runtime/api/calls/entry.h"
#include "runtime/diagnostics/crash/mixed_trace.h"
#include "runtime/diagnostics/dumps/dumps.h"
#include "runtime/diagnostics/dumps/heap_dump_files.h"
#include "runtime/options/options.h"

namespace gangway {
namespace {

gw_error* GiveText(const std::string& text, char** out) {
  *out = strdup(text.c_str());
  return *out == nullptr ? NoMemoryInProcess() : nullptr;
}

gw_error* Describe(gw_vm* vm, std::string (*describe)(JavaThread&), char** out) {
  GW_CLEAR(out);
  if (IsSystemShort()) return NoMemoryInProcess();
  auto body = [&](HostContext& context) { return GiveText(describe(context.thread), out); };
  return Enter(vm, body, {.inspects = true});
}

gw_error* ErrorOfWrite(const absl::Status& status) {
  return status.ok() ? nullptr : ErrorOf(GW_ERROR_SYSTEM, status);
}

}  // namespace

GW_EXPORT gw_error* gw_thread_dump(gw_vm* vm, char** out) { return Describe(vm, ThreadDump, out); }

GW_EXPORT gw_error* gw_class_histogram(gw_vm* vm, char** out) {
  return Describe(vm, ClassHistogram, out);
}

GW_EXPORT gw_error* gw_heap_dump(gw_vm* vm, const char* path) {
  GW_REQUIRE(path);
  if (IsSystemShort()) return NoMemoryInProcess();
  auto dump = [&](HostContext& context) { return ErrorOfWrite(DumpHeap(context.thread, path)); };
  return Enter(vm, dump, {.inspects = true});
}

GW_EXPORT gw_error* gw_write_gc_report(gw_vm* vm) {
  auto write = [](HostContext& context) {
    Vm& own = context.thread.vm();
    if (!own.options().heap.record_detail) {
      return Misuse("nothing was recorded: make the VM with -XX:GCReport or -XX:GCTrace");
    }
    const BlockingRegion region(context.thread);
    return ErrorOfWrite(own.Part<Diagnostics>().WriteReports());
  };
  return Enter(vm, write, {.inspects = true});
}

GW_EXPORT gw_error* gw_mixed_trace(char** out) {
  GW_CLEAR(out);
  std::string text;
  WalkMixedTrace([&](const std::string& line) { text += line; });
  return GiveText(text, out);
}

}  // namespace gangway

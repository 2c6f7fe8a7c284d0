// Uses the C API's diagnostics on Subject, and prints what they give.
//   host CLASS_PATH MODE [OPTION...]
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/check.h"
#include "runtime/include/gangway.h"

namespace {

void Must(gw_error* error) {
  if (error == nullptr) return;
  std::fprintf(stderr, "host: %s\n", gw_error_text(error));
  std::exit(3);
}

template <typename Dump, typename... Arguments>
void Print(Dump dump, Arguments... arguments) {
  char* text = nullptr;
  Must(dump(arguments..., &text));
  std::fputs(text, stdout);
  std::free(text);
}

gw_method Find(gw_vm* vm, const char* declaration) {
  gw_method method;
  Must(gw_find_method(vm, "Subject", declaration, &method));
  return method;
}

gw_error* TraceInHost(gw_vm* vm, void*, const gw_value*, size_t, gw_value*) {
  Print(gw_mixed_trace);
  return nullptr;
}

gw_error* FailInHost(gw_vm* vm, void*, const gw_value*, size_t, gw_value*) {
  GW_CHECK(vm == nullptr);
  return nullptr;
}

void Inspect(gw_vm* vm) {
  const gw_value count = gw_int(777);
  Must(gw_call(vm, Find(vm, "void fill(int)"), &count, 1, nullptr));
  gw_task task;
  gw_task_state state = GW_TASK_DONE;
  Must(gw_task_new(vm, Find(vm, "void nap()"), nullptr, 0, &task));
  Must(gw_task_resume(vm, task, 0, &state, nullptr));
  static std::atomic_flag alarmed;
  const auto on_alarm = [](gw_vm*, void*, const gw_memory_event*) {
    alarmed.test_and_set();
    alarmed.notify_all();
  };
  Must(gw_on_low_memory(vm, GW_USED_AFTER_GC, nullptr, 1, 0, on_alarm, nullptr, nullptr, nullptr));
  Print(gw_thread_dump, vm);
  Print(gw_class_histogram, vm);
  Must(gw_heap_dump(vm, "host.hprof"));
  gw_error* refusal = gw_heap_dump(vm, "no/such/folder");
  std::printf("refusal: %s\n", gw_error_text(refusal));
  gw_error_free(refusal);
  alarmed.wait(false);
  Must(gw_write_gc_report(vm));
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view mode = argv[2];
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, argv[1]);
  for (int i = 3; i < argc; ++i) gw_config_add_option(config, argv[i]);
  gw_vm* vm = nullptr;
  Must(gw_vm_new(config, &vm));
  gw_config_free(config);
  Must(gw_bind(vm, "Subject", "void inHost()", mode == "crash" ? FailInHost : TraceInHost, nullptr,
               nullptr));
  Must(gw_collect(vm));
  if (mode == "inspect") {
    Inspect(vm);
  } else if (mode == "task") {
    gw_task task;
    gw_task_state state = GW_TASK_DONE;
    Must(gw_task_new(vm, Find(vm, "void outer()"), nullptr, 0, &task));
    Must(gw_task_resume(vm, task, 0, &state, nullptr));
  } else {
    Must(gw_call(vm, Find(vm, "void viaInitializer()"), nullptr, 0, nullptr));
  }
  Must(gw_vm_free(vm));
  return 0;
}

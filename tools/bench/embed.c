// What embedding Gangway costs: the work of peers/jni_baseline.c under the same names, and then
// tasks and many VMs. Prints "name value unit" lines. Usage: embed CLASS_PATH [OPTION...]
#include <gangway.h>
#include <stdio.h>
#include <stdlib.h>

#include "host.h"

enum { WARMUP_CALLS = 200000, TIMED_CALLS = 1000000, MANY_TASKS = 10000, MANY_VMS = 1000 };
static const char kText[] = "0123456789abcdef0123456789abcdef";

static gw_vm* vm;
static gw_method add, echo, call_host, sum;
static gw_pending* waiting;

static gw_error* host_add(gw_vm* from, void* data, const gw_value* arguments, size_t count,
                          gw_value* result) {
  result->as.i = arguments[0].as.i + arguments[1].as.i;
  return NULL;
}

static gw_error* next(gw_vm* from, void* data, const gw_value* arguments, size_t count,
                      gw_value* result) {
  return gw_suspend(from, &waiting);
}

static void host_to_guest(int n) {
  gw_value total = gw_int(0);
  for (int i = 0; i < n; i++) {
    gw_value arguments[] = {gw_int(total.as.i), gw_int(1)};
    must(gw_call(vm, add, arguments, 2, &total));
  }
  require(total.as.i == n, "add gave a wrong result");
}

static void host_to_guest_with_deadline(int n) {
  must(gw_set_time_limit(vm, GW_SECOND));
  host_to_guest(n);
  must(gw_set_time_limit(vm, 0));
}

static void guest_to_host(int n) {
  gw_value total, argument = gw_int(n);
  must(gw_call(vm, call_host, &argument, 1, &total));
  require(total.as.i == n, "callHost gave a wrong result");
}

// C bytes -> new String -> echo() -> C bytes.
static void string_round_trip(int n) {
  char out[sizeof kText] = "";
  for (int i = 0; i < n; i++) {
    gw_value result, argument = gw_text_n(kText, sizeof kText - 1);
    must(gw_call(vm, echo, &argument, 1, &result));
    must(gw_string_read(vm, result.as.object, out, sizeof out, NULL));
  }
  require(strcmp(out, kText) == 0, "echo gave a wrong result");
}

static void root_new_free(int n) {
  gw_local object;
  must(gw_string_new(vm, kText, 1, &object));
  for (int i = 0; i < n; i++) {
    gw_root root;
    must(gw_root_new(vm, object, &root));
    must(gw_root_free(vm, root));
  }
}

static gw_task start_waiter(int waits) {
  gw_task task;
  gw_task_state state;
  gw_value argument = gw_int(waits);
  must(gw_task_new(vm, sum, &argument, 1, &task));
  must(gw_task_resume(vm, task, 0, &state, NULL));
  require(state == GW_TASK_WAITING, "a task does not wait");
  return task;
}

// Each round completes the host function, resumes the task, and has it suspend again.
static void suspend_resume(int n) {
  gw_task task = start_waiter(n);
  gw_task_state state;
  gw_value total = gw_int(0);
  for (int i = 0; i < n; i++) {
    gw_complete(waiting, gw_int(1));
    must(gw_task_resume(vm, task, 0, &state, &total));
  }
  require(total.as.i == n, "a task gave a wrong result");
  must(gw_task_free(vm, task));
}

static void measure(const char* name, void (*batch)(int)) {
  batch(WARMUP_CALLS);
  double start = now_ns();
  batch(TIMED_CALLS);
  printf("%s %.1f ns\n", name, (now_ns() - start) / TIMED_CALLS);
}

static void many_tasks(void) {
  static gw_task tasks[MANY_TASKS];
  static gw_pending* answers[MANY_TASKS];
  double memory = status_of("RssAnon:"), threads = status_of("Threads:");
  for (int i = 0; i < MANY_TASKS; i++) {
    tasks[i] = start_waiter(1);
    answers[i] = waiting;
  }
  printf("private_per_waiting_task %.1f KiB\n", (status_of("RssAnon:") - memory) / MANY_TASKS);
  printf("threads_for_10000_tasks %.0f threads\n", status_of("Threads:") - threads);
  for (int i = 0; i < MANY_TASKS; i++) {
    gw_task_state state;
    gw_value total;
    gw_complete(answers[i], gw_int(i));
    must(gw_task_resume(vm, tasks[i], 0, &state, &total));
    require(state == GW_TASK_DONE && total.as.i == i, "a task gave a wrong result");
  }
}

static void many_vms(const gw_config* config) {
  static gw_vm* vms[MANY_VMS];
  double memory = status_of("RssAnon:"), threads = status_of("Threads:"), start = now_ns();
  for (int i = 0; i < MANY_VMS; i++) {
    must(gw_vm_new(config, &vms[i]));
    must(gw_find_method(vm = vms[i], "Plugin", "int add(int, int)", &add));
    host_to_guest(1);
  }
  printf("vm_create_load_call %.2f ms\n", (now_ns() - start) / 1e6 / MANY_VMS);
  printf("private_per_vm_of_1000 %.0f KiB\n", (status_of("RssAnon:") - memory) / MANY_VMS);
  printf("threads_for_1000_vms %.0f threads\n", status_of("Threads:") - threads);
  start = now_ns();
  for (int i = 0; i < MANY_VMS; i++) must(gw_vm_free(vms[i]));
  printf("vm_free %.2f ms\n", (now_ns() - start) / 1e6 / MANY_VMS);
}

int main(int argc, char** argv) {
  require(argc > 1, "give the class path of Plugin and Waiter");
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, argv[1]);
  for (int i = 2; i < argc; i++) gw_config_add_option(config, argv[i]);

  double start = now_ns();
  must(gw_vm_new(config, &vm));
  printf("vm_create %.2f ms\n", (now_ns() - start) / 1e6);
  printf("rss_after_create %.0f KiB\n", status_of("VmRSS:"));
  printf("rss_anon_after_create %.0f KiB\n", status_of("RssAnon:"));
  printf("threads_after_create %.0f threads\n", status_of("Threads:"));

  start = now_ns();
  must(gw_find_method(vm, "Plugin", "int add(int, int)", &add));
  must(gw_find_method(vm, "Plugin", "String echo(String)", &echo));
  must(gw_find_method(vm, "Plugin", "int callHost(int)", &call_host));
  must(gw_bind(vm, "Plugin", "int hostAdd(int, int)", host_add, NULL, NULL));
  printf("plugin_load %.2f ms\n", (now_ns() - start) / 1e6);

  measure("host_to_guest_call", host_to_guest);
  measure("guest_to_host_call", guest_to_host);
  measure("string32_round_trip", string_round_trip);
  measure("global_ref_new_delete", root_new_free);
  measure("host_to_guest_call_with_deadline", host_to_guest_with_deadline);

  must(gw_find_method(vm, "Waiter", "int sum(int)", &sum));
  must(gw_bind(vm, "Waiter", "int next()", next, NULL, NULL));
  measure("task_suspend_resume", suspend_resume);
  many_tasks();
  must(gw_vm_free(vm));

  many_vms(config);
  gw_config_free(config);
  return 0;
}

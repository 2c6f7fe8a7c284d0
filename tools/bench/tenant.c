// What a real plugin costs a host: each of several VMs answers its first request, and all stay
// alive. Prints "name value unit" lines. Usage: tenant CLASS_PATH
#include <dirent.h>
#include <gangway.h>
#include <stdio.h>
#include <time.h>

#include "host.h"

enum { TENANTS = 10 };

static double descriptor_count(void) {
  DIR* listing = opendir("/proc/self/fd");
  require(listing != NULL, "cannot list /proc/self/fd");
  int count = 0;
  while (readdir(listing)) count++;
  closedir(listing);
  return count;
}

static double process_time_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static gw_stats stats_of(gw_vm* vm) {
  gw_stats stats;
  must(gw_get_stats(vm, &stats, sizeof stats));
  return stats;
}

static void print_memory(const gw_memory_kinds of) {
  const char* const names[] = {"heap", "collector", "classes", "machine_code", "stacks", "native"};
  const size_t bytes[] = {of.heap, of.collector, of.classes, of.machine_code, of.stacks, of.native};
  for (size_t i = 0; i < sizeof bytes / sizeof *bytes; i++)
    printf("committed_%s %.1f MiB\n", names[i], bytes[i] / 1048576.0);
}

static gw_vm* start_tenant(const gw_config* config) {
  gw_vm* vm;
  gw_method request, handle;
  gw_value number = gw_int(7), question, answer;
  char text[256];
  must(gw_vm_new(config, &vm));
  must(gw_find_method(vm, "Tenant", "String request(int)", &request));
  must(gw_find_method(vm, "Tenant", "String handle(String)", &handle));
  must(gw_call(vm, request, &number, 1, &question));
  must(gw_call(vm, handle, &question, 1, &answer));
  must(gw_string_read(vm, answer.as.object, text, sizeof text, NULL));
  require(strcmp(text, "[7,\"Order 7: 8 x TEA at 4.50, 1 x POT at 27.25; total 63.25\"]") == 0,
          "a tenant gave a wrong answer");
  return vm;
}

int main(int argc, char** argv) {
  require(argc == 2, "give the class path of Tenant and its libraries");
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, argv[1]);

  gw_vm* vms[TENANTS];
  const double time_before = process_time_ns();
  double memory = status_of("RssAnon:"), descriptors = descriptor_count(), start = now_ns();
  for (int i = 0; i < TENANTS; i++) vms[i] = start_tenant(config);
  printf("first_answer %.0f ms\n", (now_ns() - start) / 1e6 / TENANTS);
  printf("private_per_tenant %.1f MiB\n", (status_of("RssAnon:") - memory) / 1024 / TENANTS);
  printf("descriptors_for_%d_tenants %.0f descriptors\n", TENANTS,
         descriptor_count() - descriptors);
  print_memory(stats_of(vms[TENANTS - 1]).memory);
  double accounted = 0;
  for (int i = 0; i < TENANTS; i++) accounted += stats_of(vms[i]).processor_time.total;
  printf("processor_time_accounted_for %.1f %%\n",
         100 * accounted / (process_time_ns() - time_before));

  for (int i = 0; i < TENANTS; i++) must(gw_vm_free(vms[i]));
  gw_config_free(config);
  return 0;
}

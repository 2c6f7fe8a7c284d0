// What a real plugin costs a host, in VMs that start cold and in tenants of a template. Prints
// "name value unit" lines. Usage: tenants CLASS_PATH CLASS
#include <dirent.h>
#include <gangway.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

enum { COLD = 10, BUSY = 200, MANY = 10000, WARM_UP = 50000, REQUESTS = 1000, SAMPLE = 100 };

typedef struct {
  gw_method request, handle, token;
} Plugin;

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
    printf("cold_committed_%s %.1f MiB\n", names[i], bytes[i] / 1048576.0);
}

static Plugin find_plugin(gw_vm* vm, const char* name) {
  Plugin plugin;
  must(gw_find_method(vm, name, "String request(int)", &plugin.request));
  must(gw_find_method(vm, name, "String handle(String)", &plugin.handle));
  must(gw_find_method(vm, name, "String token()", &plugin.token));
  return plugin;
}

// The text is valid until the next call.
static const char* text_of(gw_vm* vm, gw_value string) {
  static char text[256];
  must(gw_string_read(vm, string.as.object, text, sizeof text, NULL));
  return text;
}

static const char* serve(gw_vm* vm, Plugin plugin, int number) {
  gw_value argument = gw_int(number), question, answer;
  must(gw_call(vm, plugin.request, &argument, 1, &question));
  must(gw_call(vm, plugin.handle, &question, 1, &answer));
  return text_of(vm, answer);
}

static char first_answer[256];

static void serve_first(gw_vm* vm, Plugin plugin) {
  const char* answer = serve(vm, plugin, 7);
  if (!*first_answer) strcpy(first_answer, answer);
  require(strcmp(answer, first_answer) == 0, "two VMs gave different answers");
}

static void free_all(gw_vm** vms, int count) {
  for (int i = 0; i < count; i++) must(gw_vm_free(vms[i]));
}

static void measure_cold(const gw_config* config, const char* name) {
  gw_vm* vms[COLD];
  const double time_before = process_time_ns();
  double memory = status_of("RssAnon:"), descriptors = descriptor_count(), start = now_ns();
  for (int i = 0; i < COLD; i++) {
    must(gw_vm_new(config, &vms[i]));
    serve_first(vms[i], find_plugin(vms[i], name));
  }
  printf("cold_first_answer %.0f ms\n", (now_ns() - start) / 1e6 / COLD);
  printf("cold_private %.1f MiB\n", (status_of("RssAnon:") - memory) / 1024 / COLD);
  printf("cold_descriptors_for_%d %.0f descriptors\n", COLD, descriptor_count() - descriptors);
  // That is their class files, counted once, and the machine code of each.
  printf("cold_shared_memory_of_%d %.1f MiB\n", COLD,
         figure_of("/proc/self/smaps_rollup", "Pss_Shmem:") / 1024);
  print_memory(stats_of(vms[COLD - 1]).memory);
  double accounted = 0;
  for (int i = 0; i < COLD; i++) accounted += stats_of(vms[i]).processor_time.total;
  printf("processor_time_accounted_for %.1f %%\n",
         100 * accounted / (process_time_ns() - time_before));
  free_all(vms, COLD);
}

static gw_template* make_template(const gw_config* config, const char* name, Plugin* plugin) {
  gw_vm* vm;
  gw_template* from;
  must(gw_vm_new(config, &vm));
  *plugin = find_plugin(vm, name);
  for (int i = 0; i < WARM_UP; i++) serve(vm, *plugin, i);
  must(gw_call(vm, plugin->token, NULL, 0, NULL));
  const double start = now_ns();
  must(gw_template_new(vm, &from));
  printf("making_the_template %.0f ms\n", (now_ns() - start) / 1e6);
  must(gw_vm_free(vm));
  return from;
}

static int compare_doubles(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static int compare_texts(const void* a, const void* b) { return strcmp(a, b); }

// It is the median of the tenants up to that one.
static void print_first_answer(double* times, int number) {
  qsort(times + number - SAMPLE, SAMPLE, sizeof *times, compare_doubles);
  printf("first_answer_of_tenant_%d %.2f ms\n", number, times[number - SAMPLE / 2] / 1e6);
}

// All stay alive.
static void measure_many(const gw_template* from, Plugin plugin) {
  static gw_vm* vms[MANY];
  static double times[MANY];
  static char tokens[MANY][64];
  for (int i = 0; i < MANY; i++) {
    gw_value token;
    const double start = now_ns();
    must(gw_vm_new_from(from, NULL, &vms[i]));
    serve_first(vms[i], plugin);
    times[i] = now_ns() - start;
    must(gw_call(vms[i], plugin.token, NULL, 0, &token));
    snprintf(tokens[i], sizeof *tokens, "%.63s", text_of(vms[i], token));
  }
  for (int number = SAMPLE; number <= MANY; number *= 10) print_first_answer(times, number);
  qsort(tokens, MANY, sizeof *tokens, compare_texts);
  for (int i = 1; i < MANY; i++) require(strcmp(tokens[i - 1], tokens[i]) != 0, "a token repeats");
  free_all(vms, MANY);
}

static double time_requests(gw_vm** vms, int count, Plugin plugin) {
  const double start = now_ns();
  for (int i = 0; i < BUSY * REQUESTS; i++) serve(vms[i % count], plugin, i / count);
  return (now_ns() - start) / 1e3 / (BUSY * REQUESTS);
}

// What the tenants use has stopped falling once their collectors' threads have come and gone.
static void await_idle(double threads) {
  enum { LEAST_SECONDS = 15, MOST_SECONDS = 60 };
  for (int i = 0; i < LEAST_SECONDS || (i < MOST_SECONDS && status_of("Threads:") > threads); i++)
    sleep(1);
}

static void measure_busy(const gw_template* from, Plugin plugin) {
  gw_vm* vms[BUSY];
  must(gw_vm_new_from(from, NULL, &vms[0]));
  printf("request_in_one_tenant %.1f µs\n", time_requests(vms, 1, plugin));
  free_all(vms, 1);

  const double memory = status_of("RssAnon:"), threads = status_of("Threads:");
  const double descriptors = descriptor_count();
  for (int i = 0; i < BUSY; i++) {
    must(gw_vm_new_from(from, NULL, &vms[i]));
    serve_first(vms[i], plugin);
  }
  printf("private_after_first_answer %.2f MiB\n", (status_of("RssAnon:") - memory) / 1024 / BUSY);
  printf("request_round_robin_over_%d %.1f µs\n", BUSY, time_requests(vms, BUSY, plugin));
  printf("private_while_busy %.2f MiB\n", (status_of("RssAnon:") - memory) / 1024 / BUSY);
  await_idle(threads);
  printf("private_when_idle %.2f MiB\n", (status_of("RssAnon:") - memory) / 1024 / BUSY);
  printf("threads_of_%d_when_idle %.0f threads\n", BUSY, status_of("Threads:") - threads);
  printf("descriptors_of_%d %.0f descriptors\n", BUSY, descriptor_count() - descriptors);
  free_all(vms, BUSY);
}

int main(int argc, char** argv) {
  require(argc == 3, "give the class path of a plugin and its libraries, and its class");
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, argv[1]);
  Plugin plugin;
  measure_cold(config, argv[2]);
  gw_template* from = make_template(config, argv[2], &plugin);
  measure_busy(from, plugin);
  measure_many(from, plugin);
  gw_template_free(from);
  gw_config_free(config);
  return 0;
}

// Stops one of Busy's loads again and again, and then runs it in slices. Prints how many timeouts
// were fatal, and then the median, 99th percentile and worst delay of each, in milliseconds.
// Usage: deadlines CLASS_PATH LOAD ROUNDS [OPTION]
#include <gangway.h>
#include <stdio.h>

#include "host.h"

static void discard(void* data, gw_stream stream, const char* bytes, size_t length) {}

static gw_vm* start_load(const gw_config* config, const char* load, gw_method* run) {
  gw_vm* vm;
  gw_method prepare;
  gw_value name = gw_text(load);
  must(gw_vm_new(config, &vm));
  must(gw_find_method(vm, "Busy", "prepare", &prepare));
  must(gw_find_method(vm, "Busy", "run", run));
  must(gw_call(vm, prepare, &name, 1, NULL));
  return vm;
}

static int by_size(const void* left, const void* right) {
  double difference = *(const double*)left - *(const double*)right;
  return (difference > 0) - (difference < 0);
}

static void print_delays(double* nanoseconds, size_t count) {
  qsort(nanoseconds, count, sizeof *nanoseconds, by_size);
  printf(" %f %f %f", nanoseconds[count / 2] / 1e6, nanoseconds[count * 99 / 100] / 1e6,
         nanoseconds[count - 1] / 1e6);
}

int main(int argc, char** argv) {
  require(argc >= 4 && atoi(argv[3]) > 0, "give a class path, a load and a number of rounds");
  const size_t rounds = (size_t)atoi(argv[3]);
  double* delays = calloc(rounds, sizeof *delays);
  require(delays != NULL, "out of memory");
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, argv[1]);
  gw_config_set_output(config, discard, NULL, NULL);
  if (argc > 4) gw_config_add_option(config, argv[4]);

  gw_method run;
  gw_vm* vm = start_load(config, argv[2], &run);
  unsigned seed = 1;
  int fatal = 0;
  for (size_t i = 0; i < rounds; i++) {
    uint64_t limit = GW_MILLISECOND / 2 + (uint64_t)rand_r(&seed) % GW_MILLISECOND;
    double start = now_ns();
    gw_error* error = gw_call_within(vm, limit, run, NULL, 0, NULL);
    delays[i] = now_ns() - start - (double)limit;
    require(gw_error_get_kind(error) == GW_ERROR_TIMEOUT, gw_error_text(error));
    if (gw_error_is_fatal(error)) {
      fatal++;
      must(gw_vm_free(vm));
      vm = start_load(config, argv[2], &run);
    }
    gw_error_free(error);
  }
  printf("%d", fatal);
  print_delays(delays, rounds);

  gw_task task;
  gw_task_state state;
  must(gw_task_new(vm, run, NULL, 0, &task));
  for (size_t i = 0; i < rounds; i++) {
    double start = now_ns();
    must(gw_task_resume(vm, task, GW_MILLISECOND, &state, NULL));
    double delay = now_ns() - start - (double)GW_MILLISECOND;
    delays[i] = delay > 0 ? delay : 0;
  }
  print_delays(delays, rounds);
  puts("");

  must(gw_vm_free(vm));
  gw_config_free(config);
  free(delays);
  return 0;
}

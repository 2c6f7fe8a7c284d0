// Runs Independent.work on one thread, on two threads of one VM, and on two VMs. Prints a name and
// the milliseconds for each. Usage: scaling CLASS_PATH
#include <pthread.h>

#include "host.h"

typedef struct {
  gw_vm* vm;
  gw_method work;
} Guest;

static Guest new_guest(const char* class_path) {
  Guest guest;
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, class_path);
  must(gw_vm_new(config, &guest.vm));
  gw_config_free(config);
  must(gw_find_method(guest.vm, "Independent", "long work()", &guest.work));
  return guest;
}

static void* work(void* data) {
  const Guest* guest = data;
  must(gw_call(guest->vm, guest->work, NULL, 0, NULL));
  return NULL;
}

// The best of three rounds. `second` may be NULL.
static void measure(const char* name, Guest* first, Guest* second) {
  double best = 0;
  for (int round = 0; round < 3; round++) {
    pthread_t other;
    double start = now_ns();
    if (second) require(pthread_create(&other, NULL, work, second) == 0, "cannot start a thread");
    work(first);
    if (second) pthread_join(other, NULL);
    double millis = (now_ns() - start) / 1e6;
    if (round == 0 || millis < best) best = millis;
  }
  printf("%s %.1f\n", name, best);
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  Guest first = new_guest(argv[1]), second = new_guest(argv[1]);
  measure("one_thread", &first, NULL);
  measure("two_threads", &first, &first);
  measure("two_vms", &first, &second);
  must(gw_vm_free(first.vm));
  must(gw_vm_free(second.vm));
  return 0;
}

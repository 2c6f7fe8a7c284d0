// Whatever can grow without end must stop with an error before it has used up the reserve.
#include <sys/resource.h>

#include "../capi/harness.h"
#include "injector.h"

static void check_refused(gw_error* error) {
  if (!is_for_lack_of_memory(error))
    check_error(__FILE__, __LINE__, error, GW_ERROR_OUT_OF_MEMORY, "", false);
  gw_error_free(error);
}

#define UNTIL_REFUSED(call)                    \
  do {                                         \
    gw_error* error;                           \
    while ((error = (call)) == NULL) continue; \
    check_refused(error);                      \
  } while (0)

// `run_dry` takes the process's memory, and `refill` gives it back.
static void grow_in_every_way(void (*run_dry)(void), void (*refill)(void)) {
  static char huge[40 * MIB];
  for (size_t i = 0; i < sizeof huge; i += 2) memcpy(huge + i, "\xc3\xa9", 2);
  gw_vm* vm = new_vm_with("-Xmx128m");
  FILE* file = fopen(GUESTS ".classes/Errands$Plugin.class", "r");
  char plugin[4096];
  call(vm, "Errands#int define(byte[])",
       ARGS(gw_bytes(plugin, fread(plugin, 1, sizeof plugin, file))));
  fclose(file);
  gw_method add = method(vm, "Errands#int add(int, int)");
  gw_method define = method(vm, "Errands#void defineForEver()");
  gw_method hog = method(vm, "Errands#void hog()");
  gw_method start_thread = method(vm, "Errands#void leaveThreadRunning()");
  gw_scope scope;
  gw_local text, local;
  gw_root root;
  gw_task task;
  gw_vm* other;
  size_t length;
  OK(gw_scope_open(vm, &scope));
  OK(gw_string_new(vm, huge, sizeof huge, &text));
  OK(gw_root_new(vm, text, &root));

  run_dry();
  OK(gw_string_read(vm, text, huge, sizeof huge, &length));
  CHECK_EQ(length, sizeof huge);
  gw_config* config = gw_config_new();
  gw_config_add_class(config, huge, sizeof huge);
  FAILS(gw_vm_new(config, &other), GW_ERROR_OUT_OF_MEMORY, "process is out of memory");
  gw_config_free(config);
  UNTIL_REFUSED(gw_vm_new(NULL, &other));
  UNTIL_REFUSED(gw_task_new(vm, add, ARGS(gw_int(1), gw_int(2)), &task));
  UNTIL_REFUSED(gw_call(vm, start_thread, NO_ARGS, NULL));
  UNTIL_REFUSED(gw_call(vm, define, NO_ARGS, NULL));
  UNTIL_REFUSED(gw_call(vm, hog, NO_ARGS, NULL));
  UNTIL_REFUSED(gw_string_new(vm, huge, sizeof huge - 2, &local));
  UNTIL_REFUSED(gw_root_get(vm, root, &local));
  UNTIL_REFUSED(gw_root_new(vm, text, &root));
  OK(gw_scope_close(vm, scope));
  OK(gw_collect(vm));
  refill();

  CHECK_EQ(call(vm, "Errands#int churn()", NO_ARGS).as.i, 42);
  OK(gw_vm_free(vm));
}

static void fail_everything(void) { start_failing(ALLOCATION, 1, EVERYTHING_FAILS); }
static void fail_nothing(void) { stop_failing(); }

TEST(growth_ends_when_everything_fails) { grow_in_every_way(fail_everything, fail_nothing); }

static void set_address_space_limit(rlim_t bytes) {
  struct rlimit limit;
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
  CHECK_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

static void** hoard;

static void take_all_memory(void) {
  set_address_space_limit(1);
  for (size_t size = MIB; size >= sizeof hoard; size /= 2) {
    for (void** block; (block = malloc(size)) != NULL; hoard = block) *block = hoard;
  }
}

static void lift_the_limit(void) { set_address_space_limit(RLIM_INFINITY); }

TEST(growth_ends_at_a_real_limit) { grow_in_every_way(take_all_memory, lift_the_limit); }

// More than the reserve holds passes through it.
TEST(the_reserve_is_reused) {
  static char message[100000];
  memset(message, 'x', sizeof message - 1);
  gw_error* errors[16] = {0};
  unsigned seed = 1;
  fail_everything();
  for (int i = 0; i < 5000; i++) {
    gw_error** error = &errors[(size_t)rand_r(&seed) % COUNT(errors)];
    CHECK_EQ(strspn(gw_error_message(*error), "x"), strlen(gw_error_message(*error)));
    gw_error_free(*error);
    const char* part = message + (size_t)rand_r(&seed) % sizeof message;
    *error = gw_error_new("Error", part);
    CHECK_EQ(strcmp(gw_error_message(*error), part), 0);
  }
}

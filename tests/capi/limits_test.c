// Limits on time, memory and threads.
#include <fcntl.h>
#include <sys/stat.h>

#include "harness.h"

static const char* const kHarmlessWays[] = {"loop",    "recursion", "sleep", "wait",      "park",
                                            "monitor", "lock",      "queue", "intrinsic", "io"};

static gw_vm* new_stuck_vm(void) {
  char fifo[256];
  snprintf(fifo, sizeof fifo, "%s/fifo", scratch_folder());
  mkfifo(fifo, 0600);
  CHECK(open(fifo, O_RDWR) >= 0);
  gw_config* config = new_config();
  gw_config_allow_path(config, scratch_folder(), GW_READ_ONLY);
  gw_vm* vm = start(config);
  call(vm, "Stuck#prepare", ARGS(gw_text(fifo)));
  return vm;
}

static gw_value stuck_field(gw_vm* vm, gw_field field) {
  gw_value value;
  OK(gw_field_get(vm, field, gw_null(), &value));
  return value;
}

static gw_field field_named(gw_vm* vm, const char* name) {
  gw_field field;
  OK(gw_find_field(vm, "Stuck", name, &field));
  return field;
}

TEST(a_deadline_reaches_everywhere_and_runs_no_handler) {
  gw_vm* vm = new_stuck_vm();
  for (size_t i = 0; i < COUNT(kHarmlessWays); i++) {
    check_error(kHarmlessWays[i], 0,
                attempt_within(vm, 100 * MS, "Stuck#run", ARGS(gw_text(kHarmlessWays[i]))),
                GW_ERROR_TIMEOUT, "time limit", false);
  }
  CHECK_EQ(stuck_field(vm, field_named(vm, "handlersRun")).as.i, 0);
  CHECK_HAS(text_of(vm, call(vm, "Stuck#useQueues", NO_ARGS)), "item");
  OK(gw_vm_free(vm));
}

TEST(stopping_a_thread_that_holds_something_is_fatal) {
  const char* ways[][2] = {{"holding monitor", "held a monitor"},
                           {"holding lock", "held a lock"},
                           {"initialiser", "initialising a class"},
                           {"loader", "loading"}};
  for (size_t i = 0; i < COUNT(ways); i++) {
    gw_vm* vm = new_stuck_vm();
    gw_method run = method(vm, "Stuck#run");
    gw_field reached = field_named(vm, "reached");
    FAILS_FATALLY(gw_call_within(vm, 200 * MS, run, ARGS(gw_text(ways[i][0])), NULL),
                  GW_ERROR_TIMEOUT, ways[i][1]);
    FAILS_FATALLY(gw_call(vm, run, ARGS(gw_text("")), NULL), GW_ERROR_MISUSE, "only be inspected");
    CHECK(stuck_field(vm, reached).as.z && stats_of(vm).heap.used > 0);
    OK(gw_collect(vm));
    OK(gw_vm_free(vm));
  }
}

TEST(the_vms_time_limit_applies_to_each_call) {
  gw_vm* vm = new_stuck_vm();
  gw_method run = method(vm, "Stuck#run"), nap = method(vm, "Tasks#nap");
  OK(gw_set_time_limit(vm, 20 * MS));
  FAILS(gw_call(vm, run, ARGS(gw_text("loop")), NULL), GW_ERROR_TIMEOUT, "");
  OK(gw_call_within(vm, 0, nap, ARGS(gw_long(40)), NULL));
  OK(gw_call_within(vm, UINT64_MAX, nap, ARGS(gw_long(40)), NULL));

  // A limit that runs out just as its call returns must not touch the next.
  gw_method add = method(vm, "Calls#int add(int, int)");
  OK(gw_call_within(vm, 0, add, ARGS(gw_int(1), gw_int(1)), NULL));
  for (int i = 0; i < 20000 * stress_factor; i++) {
    gw_error_free(gw_call_within(vm, 1 + i % 3000, add, ARGS(gw_int(1), gw_int(1)), NULL));
    OK(gw_call_within(vm, 0, add, ARGS(gw_int(1), gw_int(1)), NULL));
  }
}

HOST_FUNCTION(loop_within) {
  FAILS(attempt_within(vm, *(uint64_t*)data, "Stuck#run", ARGS(gw_text("loop"))), GW_ERROR_TIMEOUT,
        "");
  return NULL;
}

TEST(nested_deadlines_end_their_own_calls) {
  gw_vm* vm = new_stuck_vm();
  uint64_t inner = 10 * MS;
  bind_function(vm, "Natives#act", loop_within, &inner);
  OK(attempt_within(vm, 50 * GW_SECOND, "Natives#observe", NO_ARGS));
  inner = 50 * GW_SECOND;
  FAILS(attempt_within(vm, 50 * MS, "Natives#observe", NO_ARGS), GW_ERROR_TIMEOUT, "");
  CHECK_EQ(call(vm, "Calls#next", NO_ARGS).as.i, 8);
}

static const char* way;

static void* be_interrupted(void* vm) {
  FAILS(attempt(vm, "Stuck#run", ARGS(gw_text(way))), GW_ERROR_INTERRUPTED, "interrupted");
  CHECK(call(vm, "Stuck#branch", ARGS(gw_int(3))).as.i == 8);
  return NULL;
}

TEST(an_interrupt_ends_calls_under_way_and_no_others) {
  gw_vm* vm = new_stuck_vm();
  gw_field reached = field_named(vm, "reached");
  OK(gw_interrupt(vm));
  for (size_t i = 0; i < 5; i++) {
    OK(gw_field_set(vm, reached, gw_null(), gw_boolean(false)));
    way = kHarmlessWays[i == 3 ? 5 : i];
    pthread_t caller = spawn(be_interrupted, vm);
    AWAIT(stuck_field(vm, reached).as.z);
    OK(gw_interrupt(vm));
    pthread_join(caller, NULL);
  }
}

TEST(a_full_heap_gives_a_readable_error_and_recovers) {
  gw_vm *vm = new_vm_with("-Xmx8m"), *neighbour = new_vm_with("-Xmx8m");
  gw_method drop = method(vm, "Hog#drop");
  call(vm, "Hog#drop", NO_ARGS);
  gw_error* error = attempt(vm, "Hog#fill", NO_ARGS);
  CHECK_HAS(gw_error_trace(error), "Hog.fill");
  FAILS(error, GW_ERROR_OUT_OF_MEMORY, "java.lang.OutOfMemoryError: Java heap space");
  CHECK_EQ(call(neighbour, "Hog#allocate", ARGS(gw_int(2))).as.i, 2);
  OK(gw_call(vm, drop, NO_ARGS, NULL));
  CHECK_EQ(call(vm, "Hog#allocate", ARGS(gw_int(2))).as.i, 2);
}

TEST(the_memory_limit_caps_all_that_is_committed) {
  OK(gw_vm_free(new_vm()));
  const char* hogs[] = {"Hog#fill", "Hog#fillDirect"};
  for (size_t i = 0; i < COUNT(hogs); i++) {
    long before = private_kib();
    gw_vm* vm = new_limited_vm(24 * MIB);
    FAILS(attempt(vm, hogs[i], NO_ARGS), GW_ERROR_OUT_OF_MEMORY, "OutOfMemoryError");
    CHECK(stats_of(vm).committed <= 24 * MIB && stats_of(vm).committed > 12 * MIB);
    CHECK_FOOTPRINT(private_kib() - before < 26 << 10);
    OK(gw_vm_free(vm));
  }
}

TEST(the_memory_limit_can_change) {
  gw_vm* vm = new_limited_vm(16 * MIB);
  FAILS(attempt(vm, "Hog#allocate", ARGS(gw_int(30))), GW_ERROR_OUT_OF_MEMORY, "");
  OK(gw_set_memory_limit(vm, 64 * MIB));
  CHECK_EQ(stats_of(vm).memory_limit, 64 * MIB);
  call(vm, "Hog#allocate", ARGS(gw_int(30)));
  FAILS(gw_set_memory_limit(vm, 1000), GW_ERROR_OUT_OF_MEMORY, "has committed");
  OK(gw_collect(vm));
  AWAIT(stats_of(vm).committed < 24 * MIB);
  OK(gw_set_memory_limit(vm, 24 * MIB));
  FAILS(attempt(vm, "Hog#allocate", ARGS(gw_int(30))), GW_ERROR_OUT_OF_MEMORY, "");
}

TEST(any_memory_limit_gives_a_vm_or_an_error) {
  gw_config* config = new_config();
  gw_error* error = NULL;
  for (size_t limit = 1000; limit < 16 * MIB; limit += limit / 3) {
    gw_vm* vm;
    gw_method churn;
    gw_config_set_memory_limit(config, limit);
    error = gw_vm_new(config, &vm);
    if (!error) error = gw_find_method(vm, "Hog", "churn", &churn);
    if (!error) error = gw_call(vm, churn, ARGS(gw_int(5000)), NULL);
    if (error) FAILS(error, GW_ERROR_OUT_OF_MEMORY, "");
    OK(gw_vm_free(vm));
  }
  CHECK(!error);
  gw_config_free(config);
}

TEST(threads_are_capped) {
  gw_config* config = new_config();
  gw_config_set_thread_limit(config, 5);
  gw_vm* vm = start(config);
  for (int i = 0; i < 20; i++) call(vm, "Hog#runThread", ARGS(gw_text("passing")));
  CHECK_EQ(call(vm, "Hog#startThreads", NO_ARGS).as.i, 5);
  CHECK_EQ(call(new_vm(), "Hog#startThreads", NO_ARGS).as.i, 256);
}

// What a timeout and the end of a slice leave behind in the class library.
#include "harness.h"

static const char* const kRoutines[] = {
    "println",        "logging",   "exception",      "format",          "reader",
    "uuid",           "gzip",      "hashtable",      "concurrent map",  "monitor",
    "lock",           "fair lock", "read lock",      "stamped lock",    "stamps",
    "semaphore",      "condition", "notify",         "linked queue",    "array queue",
    "priority queue", "handoff",   "transfer queue", "fixed pool",      "cached pool",
    "stealing pool",  "future",    "scheduled pool", "parallel stream", "thread"};
// Those of VirtualRoutines.
static const char* const kRoutinesOf25[] = {
    "virtual thread", "virtual executor",  "virtual monitor", "virtual lock", "virtual notify",
    "virtual queue",  "virtual interrupt", "virtual trace",   "delayed task", "scoped value",
    "stable value",   "task scope",        "bound task scope"};

// The calls are made by a host function that a virtual thread has called.
static bool is_on_virtual_thread;

static struct {
  uint64_t limit;
  const char* member;
  const gw_value* arguments;
  size_t count;
  gw_error* error;
  atomic_bool has_returned;
} relayed;

HOST_FUNCTION(make_relayed_call) {
  relayed.error =
      attempt_within(vm, relayed.limit, relayed.member, relayed.arguments, relayed.count);
  relayed.has_returned = true;
  return NULL;
}

static gw_error* call_within(gw_vm* vm, uint64_t limit, const char* member,
                             const gw_value* arguments, size_t count) {
  if (!is_on_virtual_thread) return attempt_within(vm, limit, member, arguments, count);
  relayed.limit = limit;
  relayed.member = member;
  relayed.arguments = arguments;
  relayed.count = count;
  relayed.has_returned = false;
  gw_error* outer = attempt(vm, "VirtualRoutines#relay", NO_ARGS);
  // A fatal error ends the outer call too, and perhaps first.
  AWAIT(relayed.has_returned);
  if (!gw_error_is_fatal(relayed.error)) OK(outer);
  gw_error_free(outer);
  return relayed.error;
}

static gw_vm* start_with_all_routines(gw_config* config) {
  if (LIBRARY_RELEASE == 17) return start(config);
  gw_config_add_option(config, "--enable-preview");
  gw_config_set_property(config, "jdk.virtualThreadScheduler.parallelism", "2");
  gw_vm* vm = start(config);
  bind_function(vm, "VirtualRoutines#visitHost", make_relayed_call, NULL);
  OK(gw_class_initialize(vm, "VirtualRoutines", 0));
  return vm;
}

static void discard(void* data, gw_stream stream, const char* bytes, size_t length) {}

static gw_vm* new_routine_vm(const char* routine) {
  gw_config* config = new_config();
  gw_config_set_output(config, discard, NULL, NULL);
  gw_config_add_option(config, "-Xmx32m");
  gw_config_set_property(config, "java.util.concurrent.ForkJoinPool.common.parallelism", "2");
  gw_vm* vm = start_with_all_routines(config);
  OK(call_within(vm, 0, "Routines#prepare", ARGS(gw_text(routine))));
  return vm;
}

static void expect_ok(const char* what, gw_error* error) {
  check_error(what, 0, error, GW_OK, "", false);
}

// Gives how many of the timeouts were fatal.
static int time_out_often(const char* routine, int count, unsigned* seed) {
  int fatal = 0;
  gw_vm* vm = NULL;
  for (int i = 0; i < count; i++) {
    if (!vm) vm = new_routine_vm(routine);
    gw_error* error = call_within(vm, 1000 + rand_r(seed) % 200000, "Routines#repeat", NO_ARGS);
    if (gw_error_is_fatal(error)) {
      fprintf(stderr, "# %s: %s\n", routine, gw_error_text(error));
      check_error(routine, 0, error, GW_ERROR_TIMEOUT, "", true);
      fatal++;
      OK(gw_vm_free(vm));
      vm = NULL;
    } else {
      check_error(routine, 0, error, GW_ERROR_TIMEOUT, "", false);
      expect_ok(routine, call_within(vm, 20 * GW_SECOND, "Routines#verify", NO_ARGS));
    }
  }
  OK(gw_vm_free(vm));
  return fatal;
}

static void time_out_each(const char* const* routines, size_t count) {
  const int each = (GW_SANITIZED ? 20 : 150) * stress_factor;
  unsigned seed = 1;
  int fatal = 0;
  for (size_t i = 0; i < count; i++) fatal += time_out_often(routines[i], each, &seed);
  fprintf(stderr, "# %d of %d timeouts were fatal\n", fatal, each * (int)count);
  // A sanitizer slows the library down, and not the clock that measures its grace.
  CHECK(GW_SANITIZED || fatal * 1000 <= each * (int)count);
}

TEST(timeouts_in_ordinary_library_code_break_nothing) {
  time_out_each(kRoutines, COUNT(kRoutines));
}

TEST_ON(25, timeouts_among_virtual_threads_and_scopes_break_nothing) {
  time_out_each(kRoutinesOf25, COUNT(kRoutinesOf25));
}

TEST_ON(25, timeouts_on_a_virtual_thread_break_nothing) {
  const char* routines[] = {"monitor",        "fair lock",       "read lock",    "stamps",
                            "condition",      "notify",          "linked queue", "handoff",
                            "virtual thread", "bound task scope"};
  is_on_virtual_thread = true;
  time_out_each(routines, COUNT(routines));
}

static gw_error* linger(gw_vm* vm, const char* way, bool endless) {
  return call_within(vm, endless ? 40 * MS : 20 * GW_SECOND, "Lingering#run",
                     ARGS(gw_text(way), gw_boolean(endless)));
}

static int handlers_run(gw_vm* vm) {
  gw_field field;
  gw_value value;
  OK(gw_find_field(vm, "Lingering", "handlersRun", &field));
  OK(gw_field_get(vm, field, gw_null(), &value));
  return value.as.i;
}

// A thread that twice loses its core during the grace is stopped wherever it is. That is rare, so
// it may happen in some of the tries, but not in all.
static bool can_leave_unharmed(const char* way) {
  gw_vm* vm = start_with_all_routines(new_config());
  expect_ok(way, linger(vm, way, false));
  bool fatal = false;
  // The second timeout meets whatever the first has left.
  for (int i = 0; i < 2 && !fatal; i++) {
    gw_error* error = linger(vm, way, true);
    fatal = gw_error_is_fatal(error);
    if (fatal) fprintf(stderr, "# %s: %s\n", way, gw_error_text(error));
    check_error(way, 0, error, GW_ERROR_TIMEOUT, "", fatal);
  }
  if (!fatal) {
    CHECK_EQ(handlers_run(vm), 0);
    expect_ok(way, linger(vm, way, false));
  }
  OK(gw_vm_free(vm));
  return !fatal;
}

static void leave_each(const char* const* ways, size_t count) {
  for (size_t i = 0; i < count; i++) {
    int tries = 1;
    while (!can_leave_unharmed(ways[i]) && tries < 5) tries++;
    CHECK(GW_SANITIZED || tries < 5);
  }
}

TEST(long_work_and_waits_in_the_library_can_be_left) {
  const char* ways[] = {"stream",        "parallel stream", "backtracking", "map callback",
                        "list callback", "future task",     "future get",   "future join",
                        "pool join",     "thread join",     "handoff",      "condition",
                        "signalled",     "semaphore",       "read lock",    "stamped read",
                        "stamped write", "reader",          "many futures"};
  leave_each(ways, COUNT(ways));
}

TEST_ON(25, waits_for_virtual_threads_executors_and_scopes_can_be_left) {
  const char* ways[] = {"virtual join",     "virtual monitor", "virtual lock",   "virtual close",
                        "pool close",       "stealing close",  "scope join",     "scope close",
                        "bound scope join", "bound work",      "stable supplier"};
  leave_each(ways, COUNT(ways));
}

TEST_ON(25, a_virtual_thread_can_be_stopped_in_its_waits) {
  const char* ways[] = {"sleep",           "future get",      "future join", "thread join",
                        "handoff",         "condition",       "signalled",   "semaphore",
                        "read lock",       "stamped write",   "reader",      "virtual join",
                        "virtual monitor", "bound scope join"};
  is_on_virtual_thread = true;
  leave_each(ways, COUNT(ways));
}

static size_t live_bytes(gw_vm* vm) {
  OK(gw_collect(vm));
  return stats_of(vm).heap.used;
}

TEST(waits_that_are_left_do_not_pile_up_in_a_condition) {
  enum { TIMEOUTS = 3000, NODE_BYTES = 32 };
  gw_config* config = empty_config();  // For G1, whose used bytes are exact after gw_collect.
  gw_config_add_class_path(config, GUESTS);
  gw_vm* vm = start(config);
  OK(linger(vm, "condition", false));
  size_t before = live_bytes(vm);
  for (int i = 0; i < TIMEOUTS; i++) {
    gw_error_free(
        attempt_within(vm, MS / 20, "Lingering#run", ARGS(gw_text("condition"), gw_boolean(true))));
  }
  CHECK(live_bytes(vm) < before + TIMEOUTS * NODE_BYTES / 2);
}

HOST_FUNCTION(time_out_within) {
  gw_error_free(attempt_within(vm, 1, "Stuck#branch", ARGS(gw_int(200))));
  return NULL;
}

TEST(whatever_stays_held_makes_a_timeout_fatal) {
  const char* ways[][2] = {{"holding read lock", "held a lock"},
                           {"holding stamp", "held a lock"},
                           {"holding permit", "held a semaphore's permit"},
                           {"holding across the host", "held a monitor"}};
  for (size_t i = 0; i < COUNT(ways); i++) {
    gw_vm* vm = new_vm();
    bind_function(vm, "Lingering#visitHost", time_out_within, NULL);
    call(vm, "Stuck#branch", ARGS(gw_int(1)));
    expect_ok(ways[i][0], linger(vm, ways[i][0], false));
    check_error(
        ways[i][0], 0,
        attempt_within(vm, 200 * MS, "Lingering#run", ARGS(gw_text(ways[i][0]), gw_boolean(true))),
        GW_ERROR_TIMEOUT, ways[i][1], true);
    OK(gw_vm_free(vm));
  }
}

TEST(a_call_fails_even_if_the_library_swallows_its_stop) {
  gw_vm* vm = new_vm();
  OK(linger(vm, "future task", false));
  gw_method run = method(vm, "java.util.concurrent.FutureTask#run");
  gw_value future = call(vm, "Lingering#newEndlessFuture", NO_ARGS);
  gw_error* error = gw_call_within(vm, 20 * MS, run, &future, 1, NULL);
  CHECK_EQ(gw_error_get_kind(error), GW_ERROR_TIMEOUT);
  gw_error_free(error);
}

TEST(a_class_can_be_initialised_under_a_limit_of_its_own) {
  gw_vm* vm = new_vm();
  gw_method answer = method(vm, "Lingering$SlowStart#answer");
  OK(gw_set_time_limit(vm, 100 * MS));
  OK(gw_class_initialize(vm, "Lingering.SlowStart", 50 * GW_SECOND));
  OK(gw_class_initialize(vm, "Lingering.SlowStart", 0));
  gw_value result;
  OK(gw_call(vm, answer, NO_ARGS, &result));
  CHECK_EQ(result.as.i, 42);
  FAILS(gw_class_initialize(vm, "Lingering.FailedStart", 0), GW_ERROR_EXCEPTION,
        "ExceptionInInitializerError");
  FAILS(gw_class_initialize(vm, "Absent", 0), GW_ERROR_NOT_FOUND, "No class Absent");
  MISUSE(gw_class_initialize(vm, NULL, 0), "class_name");
  OK(gw_class_initialize(vm, "int[]", 0));

  vm = new_vm();
  method(vm, "Lingering$SlowStart#answer");
  FAILS_FATALLY(gw_class_initialize(vm, "Lingering.SlowStart", 100 * MS), GW_ERROR_TIMEOUT,
                "initialising a class");
}

// The plain calls meet whatever the task held when its slice ended, on the host's one thread.
TEST(plain_calls_get_what_a_suspended_task_holds_in_the_library) {
  const char* routines[] = {"println",        "logging", "uuid",        "hashtable",
                            "concurrent map", "thread",  "long search", "long gzip"};
  unsigned seed = 1;
  for (size_t i = 0; i < COUNT(routines); i++) {
    gw_vm* vm = new_routine_vm(routines[i]);
    gw_task task;
    OK(gw_task_new(vm, method(vm, "Routines#repeatAmongOthers"), NO_ARGS, &task));
    for (int round = 0; round < (i < 6 ? 60 : 5) * stress_factor; round++) {
      expect_ok(routines[i],
                gw_task_resume(vm, task, 1 + rand_r(&seed) % 200000, &(gw_task_state){0}, NULL));
      expect_ok(routines[i], attempt(vm, "Routines#verify", NO_ARGS));
    }
    OK(gw_vm_free(vm));
  }
}

static gw_vm* shared_vm;
static atomic_bool finished;

static void* call_plainly(void* routine) {
  while (!finished) expect_ok(routine, attempt(shared_vm, "Routines#verify", NO_ARGS));
  return NULL;
}

TEST(tasks_are_borrowed_while_the_host_resumes_and_cancels_them) {
  const char* routines[] = {"println", "logging", "long search"};
  unsigned seed = 1;
  for (size_t i = 0; i < COUNT(routines); i++) {
    shared_vm = new_routine_vm(routines[i]);
    finished = false;
    pthread_t caller = spawn(call_plainly, (void*)routines[i]);
    gw_task tasks[3];
    for (size_t k = 0; k < COUNT(tasks); k++)
      OK(gw_task_new(shared_vm, method(shared_vm, "Routines#repeatAmongOthers"), NO_ARGS,
                     &tasks[k]));
    for (int round = 0; round < 200 * stress_factor; round++) {
      OK(gw_task_resume(shared_vm, tasks[rand_r(&seed) % COUNT(tasks)], 1 + rand_r(&seed) % 100000,
                        &(gw_task_state){0}, NULL));
    }
    finished = true;
    pthread_join(caller, NULL);
    for (size_t k = 0; k < COUNT(tasks); k++) gw_error_free(gw_task_free(shared_vm, tasks[k]));
    OK(gw_vm_free(shared_vm));
  }
}

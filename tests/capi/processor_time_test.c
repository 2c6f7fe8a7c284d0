// A VM's processor time, its budgets, and pausing it. The yardstick is always a clock of processor
// time, so a busy machine changes no outcome.
#include <stddef.h>
#include <sys/resource.h>
#include <time.h>

#include "harness.h"

static uint64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * GW_SECOND + now.tv_nsec;
}

static uint64_t process_time(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }
static uint64_t spent_by(gw_vm* vm) { return stats_of(vm).processor_time.total; }

static void burn(uint64_t nanoseconds) {
  const uint64_t end = read_clock(CLOCK_THREAD_CPUTIME_ID) + nanoseconds;
  while (read_clock(CLOCK_THREAD_CPUTIME_ID) < end) {
  }
}

// It may be read in a VM that is paused or has ended.
typedef struct {
  gw_vm* vm;
  gw_field field;
} Counter;

static Counter counter_of(gw_vm* vm) {
  Counter counter = {vm};
  OK(gw_class_initialize(vm, "Spender", 0));
  OK(gw_find_field(vm, "Spender", "long turns", &counter.field));
  return counter;
}

static int64_t turns(Counter counter) {
  gw_value value;
  OK(gw_field_get(counter.vm, counter.field, gw_null(), &value));
  return value.as.j;
}

// A collection begins only once every thread has come to a poll.
static void check_stands_still(Counter counter) {
  OK(gw_collect(counter.vm));
  usleep(5000);
  OK(gw_collect(counter.vm));
  const int64_t before = turns(counter);
  usleep(20000);
  CHECK_EQ(turns(counter), before);
}

TEST(processor_time_covers_calls_threads_and_collections) {
  const char* const kWays[] = {"Spender#work", "Spender#workElsewhere", "Spender#litter"};
  gw_vm* vm = new_vm();
  for (size_t i = 0; i < COUNT(kWays); i++) {
    const gw_method way = method(vm, kWays[i]);
    const uint64_t start = process_time(), before = spent_by(vm);
    while (process_time() < start + 300 * MS) OK(gw_call(vm, way, ARGS(gw_int(2000000)), NULL));
    const double share = (double)(spent_by(vm) - before) / (double)(process_time() - start);
    CHECK(share < 1.05 && (GW_SANITIZED || share > 0.95));
  }
  const gw_processor_time time = stats_of(vm).processor_time;
  CHECK(time.guest > 0 && time.collection > 0);
  CHECK_EQ(time.total, time.guest + time.collection + time.compilation);
}

TEST(the_hosts_own_work_and_a_guests_sleep_are_not_counted) {
  gw_vm* vm = new_vm();
  const gw_method work = method(vm, "Spender#work");
  call(vm, "Spender#sleep", ARGS(gw_int(1)));
  const uint64_t before = stats_of(vm).processor_time.guest;
  for (int i = 0; i < 2000; i++) {
    burn(i % 2 == 0 ? 5000 : 200000);
    OK(gw_call(vm, work, ARGS(gw_int(1)), NULL));
  }
  call(vm, "Spender#sleep", ARGS(gw_int(200)));
  CHECK(stats_of(vm).processor_time.guest - before < 100 * MS);
}

TEST(the_shortest_sleep_gives_up_the_core) {
  gw_vm* vm = new_vm();
  struct rusage before, after;
  getrusage(RUSAGE_THREAD, &before);
  call(vm, "Spender#nap", ARGS(gw_int(300)));
  getrusage(RUSAGE_THREAD, &after);
  CHECK(after.ru_nvcsw - before.ru_nvcsw >= 100);
}

HOST_FUNCTION(work_in_other_vm) {
  const uint64_t end = spent_by(data) + 200 * MS;
  while (spent_by(data) < end) call(data, "Spender#work", ARGS(gw_int(5000000)));
  return NULL;
}

TEST(a_vm_does_not_pay_for_another_that_its_host_function_calls) {
  gw_vm* outer = new_vm();
  gw_vm* inner = new_vm();
  bind_function(outer, "Spender#callHost", work_in_other_vm, inner);
  const uint64_t before = spent_by(outer);
  call(outer, "Spender#viaHost", NO_ARGS);
  CHECK(spent_by(outer) - before < 100 * MS);
}

TEST(a_call_budget_ends_the_call_and_not_the_vm) {
  gw_config* config = new_config();
  gw_config_set_call_budget(config, 50 * MS);
  gw_vm* vm = start(config);
  counter_of(vm);
  OK(gw_set_call_budget(vm, 0));
  const gw_method spin = method(vm, "Spender#spin");
  call(vm, "Spender#sleep", ARGS(gw_int(1)));
  OK(gw_set_call_budget(vm, 50 * MS));
  const uint64_t before = spent_by(vm);
  FAILS(gw_call(vm, spin, NO_ARGS, NULL), GW_ERROR_TIMEOUT, "used up its budget");
  CHECK(spent_by(vm) - before >= 50 * MS);
  FAILS(gw_call_within(vm, MS, spin, NO_ARGS, NULL), GW_ERROR_TIMEOUT, "");

  gw_task task;
  gw_task_state state;
  OK(gw_task_new(vm, spin, NO_ARGS, &task));
  FAILS(gw_task_resume(vm, task, 0, &state, NULL), GW_ERROR_TIMEOUT, "used up its budget");

  OK(gw_set_call_budget(vm, 100 * GW_SECOND));
  FAILS(gw_call_within(vm, MS, spin, NO_ARGS, NULL), GW_ERROR_TIMEOUT, "time limit");
}

static void* spin_until_interrupted(void* vm) {
  FAILS(attempt(vm, "Spender#spin", NO_ARGS), GW_ERROR_INTERRUPTED, "");
  return NULL;
}

TEST(neither_a_neighbour_nor_another_call_uses_up_a_budget) {
  gw_vm* neighbour = new_vm();
  call(neighbour, "Spender#startSpinner", NO_ARGS);
  gw_vm* vm = new_vm();
  const Counter counter = counter_of(vm);
  call(vm, "Spender#sleep", ARGS(gw_int(1)));
  const pthread_t other_call = spawn(spin_until_interrupted, vm);
  AWAIT(turns(counter) > 0);
  OK(gw_set_call_budget(vm, 50 * MS));
  call(vm, "Spender#sleep", ARGS(gw_int(400)));
  OK(gw_interrupt(vm));
  pthread_join(other_call, NULL);
  OK(gw_vm_free(neighbour));
}

TEST(a_call_budget_stops_the_threads_that_spend_it) {
  gw_vm* vm = new_vm();
  const Counter counter = counter_of(vm);
  call(vm, "Spender#workElsewhere", ARGS(gw_int(1)));
  const gw_method spin_elsewhere = method(vm, "Spender#spinElsewhere");
  OK(gw_set_call_budget(vm, 200 * MS));
  FAILS_FATALLY(gw_call(vm, spin_elsewhere, NO_ARGS, NULL), GW_ERROR_TIMEOUT, "own threads");
  check_stands_still(counter);
  FAILS_FATALLY(gw_call(vm, spin_elsewhere, NO_ARGS, NULL), GW_ERROR_TIMEOUT, "own threads");
  OK(gw_vm_free(vm));
}

TEST(a_vm_budget_stops_a_thread_that_has_outlived_its_call) {
  gw_vm* vm = new_vm();
  const Counter counter = counter_of(vm);
  const gw_method work = method(vm, "Spender#work");
  call(vm, "Spender#startLateSpinner", ARGS(gw_int(300)));
  const uint64_t budget = spent_by(vm) + 100 * MS;
  OK(gw_set_vm_budget(vm, budget));
  gw_error* error;
  AWAIT((error = gw_call(vm, work, ARGS(gw_int(1)), NULL)) != NULL);
  FAILS_FATALLY(error, GW_ERROR_TIMEOUT, "whole budget");
  CHECK(spent_by(vm) >= budget);
  check_stands_still(counter);
  OK(gw_vm_free(vm));
}

TEST(a_vm_budget_is_watched_again_after_an_idle_spell_and_can_be_lifted) {
  gw_vm* vm = new_vm();
  const gw_method spin = method(vm, "Spender#spin");
  counter_of(vm);
  OK(gw_set_vm_budget(vm, spent_by(vm) + 200 * MS));
  OK(gw_set_vm_budget(vm, 0));
  const uint64_t end = spent_by(vm) + 250 * MS;
  while (spent_by(vm) < end) call(vm, "Spender#work", ARGS(gw_int(5000000)));
  OK(gw_set_vm_budget(vm, spent_by(vm) + 20 * MS));
  usleep(100000);
  FAILS_FATALLY(gw_call(vm, spin, NO_ARGS, NULL), GW_ERROR_TIMEOUT, "whole budget");
}

TEST(a_budget_too_small_to_start_a_vm_is_an_error) {
  gw_config* config = new_config();
  gw_config_set_vm_budget(config, 1);
  gw_vm* vm;
  FAILS_FATALLY(gw_vm_new(config, &vm), GW_ERROR_TIMEOUT, "whole budget");
  gw_config_free(config);
}

TEST(a_paused_vm_stands_still_and_can_be_inspected) {
  gw_vm* vm = new_vm();
  const Counter counter = counter_of(vm);
  const gw_method work = method(vm, "Spender#work");
  gw_task task;
  gw_task_state state;
  OK(gw_task_new(vm, method(vm, "Spender#spin"), NO_ARGS, &task));
  OK(gw_task_resume(vm, task, MS, &state, NULL));
  call(vm, "Spender#startSpinner", NO_ARGS);
  for (int round = 0; round < 3; round++) {
    const int64_t before = turns(counter);
    AWAIT(turns(counter) != before);
    OK(gw_vm_pause(vm));
    OK(gw_vm_pause(vm));
    check_stands_still(counter);
    MISUSE(gw_call(vm, work, ARGS(gw_int(1)), NULL), "paused");
    MISUSE(gw_task_resume(vm, task, MS, &state, NULL), "paused");
    char* dump;
    OK(gw_thread_dump(vm, &dump));
    CHECK_HAS(dump, "Spender.spin");
    free(dump);
    OK(gw_vm_resume(vm));
    OK(gw_call(vm, work, ARGS(gw_int(1)), NULL));
  }
  OK(gw_vm_pause(vm));
  OK(gw_task_free(vm, task));
  OK(gw_vm_free(vm));
}

TEST(a_call_under_way_waits_in_a_paused_vm_and_can_be_interrupted) {
  gw_vm* vm = new_vm();
  const Counter counter = counter_of(vm);
  const pthread_t caller = spawn(spin_until_interrupted, vm);
  AWAIT(turns(counter) > 0);
  OK(gw_vm_pause(vm));
  check_stands_still(counter);
  OK(gw_interrupt(vm));
  pthread_join(caller, NULL);
  OK(gw_vm_resume(vm));
  call(vm, "Spender#work", ARGS(gw_int(1)));
}

static bool adds_up(gw_stats stats) {
  const gw_memory_kinds of = stats.memory;
  return stats.committed ==
         of.heap + of.collector + of.classes + of.machine_code + of.stacks + of.native;
}

TEST(committed_memory_is_broken_down_by_kind) {
  gw_vm* vm = new_vm();
  const gw_memory_kinds before = stats_of(vm).memory;
  call(vm, "Spender#buffer", ARGS(gw_int(8 * MIB)));
  gw_task tasks[100];
  for (size_t i = 0; i < COUNT(tasks); i++)
    OK(gw_task_new(vm, method(vm, "Spender#spin"), NO_ARGS, &tasks[i]));
  const gw_memory_kinds after = stats_of(vm).memory;
  CHECK(after.native >= before.native + 8 * MIB && after.native < before.native + 12 * MIB);
  CHECK(after.stacks >= before.stacks + COUNT(tasks) * 4096);
  CHECK(after.classes > before.classes && after.heap > 0 && after.collector > 0);
  // A background thread may be between two of its counts.
  AWAIT(adds_up(stats_of(vm)));
}

TEST(a_host_built_with_a_shorter_gw_stats_gets_only_that) {
  gw_stats stats = {.processor_time.total = 7};
  OK(gw_get_stats(new_vm(), &stats, offsetof(gw_stats, memory)));
  CHECK(stats.committed > 0 && stats.memory.heap == 0 && stats.processor_time.total == 7);
}

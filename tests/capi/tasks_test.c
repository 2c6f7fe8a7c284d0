// Tasks: their slices, waits and cancellation, and the locks that they share with other threads.
#include "harness.h"

static gw_pending* pending;
static gw_value result;

static gw_error* wait_for_host(gw_vm* vm, void* data, const gw_value* arguments, size_t count,
                               gw_value* out) {
  OK(gw_suspend(vm, &pending));
  MISUSE(gw_suspend(vm, &(gw_pending*){NULL}), "already");
  return NULL;
}

static gw_vm* new_asking_vm(void) {
  gw_vm* vm = new_vm();
  bind_function(vm, "Tasks#int ask()", wait_for_host, NULL);
  bind_function(vm, "Tasks#askText", wait_for_host, NULL);
  return vm;
}

static gw_task new_task(gw_vm* vm, const char* member, const gw_value* arguments, size_t count) {
  gw_task task;
  OK(gw_task_new(vm, method(vm, member), arguments, count, &task));
  return task;
}

static gw_task_state resume(gw_vm* vm, gw_task task, uint64_t slice) {
  gw_task_state state;
  OK(gw_task_resume(vm, task, slice, &state, &result));
  return state;
}

static gw_error* finish(gw_vm* vm, gw_task task) {
  gw_task_state state;
  gw_error* error = gw_task_resume(vm, task, 0, &state, &result);
  CHECK_EQ(state, GW_TASK_DONE);
  return error;
}

static gw_task_state state_of(gw_vm* vm, gw_task task) {
  gw_task_state state;
  OK(gw_task_poll(vm, task, &state, NULL));
  return state;
}

static gw_task new_waiting_task(gw_vm* vm, const char* member, const gw_value* arguments,
                                size_t count) {
  gw_task task = new_task(vm, member, arguments, count);
  CHECK_EQ(resume(vm, task, 0), GW_TASK_WAITING);
  return task;
}

static void note_wake(void* counter, gw_task task) { count_up(counter); }

TEST(a_task_waits_for_its_host_function) {
  gw_vm* vm = new_asking_vm();
  gw_task first = new_waiting_task(vm, "Tasks#greet", ARGS(gw_text("Ann")));
  gw_pending* firsts = pending;
  gw_task second = new_waiting_task(vm, "Tasks#greet", ARGS(gw_text("Bo")));
  atomic_int wakes = 0;
  OK(gw_task_on_wake(vm, first, note_wake, &wakes, count_up));
  CHECK_EQ(resume(vm, first, 0), GW_TASK_WAITING);
  char text[] = "Hello";
  gw_complete(firsts, gw_text(text));
  text[0] = 'X';
  CHECK(wakes == 1 && state_of(vm, first) == GW_TASK_READY &&
        state_of(vm, second) == GW_TASK_WAITING);
  OK(gw_collect(vm));
  OK(finish(vm, first));
  CHECK_HAS(text_of(vm, result), "Hello, Ann");
  CHECK_EQ(wakes, 2);
  gw_fail(pending, gw_error_new("java.io.IOException", "reset"));
  FAILS(finish(vm, second), GW_ERROR_EXCEPTION, "java.io.IOException: reset");

  gw_task third = new_waiting_task(vm, "Tasks#twice", NO_ARGS);
  gw_complete(pending, gw_double(1));
  FAILS(finish(vm, third), GW_ERROR_EXCEPTION, "GW_DOUBLE is given where int");
  MISUSE(finish(vm, first), "has ended");
  OK(gw_task_free(vm, first));
  MISUSE(gw_task_cancel(vm, first), "gw_task");
  MISUSE(gw_task_new(vm, method(vm, "Tasks#greet"), ARGS(gw_int(1)), &third), "GW_INT");
  MISUSE(gw_suspend(vm, &pending), "host functions");
  OK(gw_vm_free(vm));
}

TEST(a_slice_ends_inside_a_comparator_and_unwinds_nothing) {
  gw_vm* vm = new_asking_vm();
  gw_field go, finally_runs;
  OK(gw_find_field(vm, "Tasks", "go", &go));
  OK(gw_find_field(vm, "Tasks", "finallyRuns", &finally_runs));
  OK(gw_field_set(vm, go, gw_null(), gw_boolean(false)));
  gw_task task = new_task(vm, "Tasks#sortSlowly", NO_ARGS);
  for (int i = 0; i < 50; i++) CHECK_EQ(resume(vm, task, MS), GW_TASK_READY);
  OK(gw_collect(vm));
  OK(gw_field_get(vm, finally_runs, gw_null(), &result));
  CHECK_EQ(result.as.i, 0);
  OK(gw_field_set(vm, go, gw_null(), gw_boolean(true)));
  while (resume(vm, task, 0) == GW_TASK_WAITING) gw_complete(pending, gw_int(-1));
  CHECK_HAS(text_of(vm, result), "[3, 2, 1]");
  gw_task polite = new_task(vm, "Tasks#pause", NO_ARGS);
  CHECK_EQ(resume(vm, polite, 0), GW_TASK_READY);
  OK(finish(vm, polite));
}

TEST(a_blocked_task_says_when_to_resume) {
  gw_vm* vm = new_asking_vm();
  uint64_t wait;
  gw_task_state state;
  gw_task long_nap = new_task(vm, "Tasks#nap", ARGS(gw_long(100000)));
  CHECK_EQ(resume(vm, long_nap, 0), GW_TASK_BLOCKED);
  OK(gw_task_poll(vm, long_nap, &state, &wait));
  CHECK(state == GW_TASK_BLOCKED && wait > 40 * GW_SECOND && wait <= 100 * GW_SECOND);
  gw_task short_nap = new_task(vm, "Tasks#nap", ARGS(gw_long(20)));
  while (resume(vm, short_nap, 0) != GW_TASK_DONE) AWAIT(state_of(vm, short_nap) == GW_TASK_READY);

  const char* pairs[][2] = {{"Tasks#askHoldingMonitor", "Tasks#takeMonitor"},
                            {"Tasks#askHoldingLock", "Tasks#takeLock"},
                            {"Tasks#initialise", "Tasks#initialise"}};
  for (size_t i = 0; i < COUNT(pairs); i++) {
    gw_task holder = new_waiting_task(vm, pairs[i][0], NO_ARGS);
    FAILS(attempt(vm, pairs[i][1], NO_ARGS), GW_ERROR_EXCEPTION, "that a suspended task holds");
    gw_task taker = new_task(vm, pairs[i][1], NO_ARGS);
    atomic_int wakes = 0;
    OK(gw_task_on_wake(vm, taker, note_wake, &wakes, NULL));
    CHECK_EQ(resume(vm, taker, 0), GW_TASK_BLOCKED);
    OK(gw_task_poll(vm, taker, NULL, &wait));
    CHECK(wait == UINT64_MAX);
    gw_complete(pending, gw_int(1));
    OK(finish(vm, holder));
    CHECK(wakes == 1 && state_of(vm, taker) == GW_TASK_READY);
    OK(finish(vm, taker));
    CHECK_EQ(call(vm, pairs[i][1], NO_ARGS).as.i, 1);
  }

  gw_task receiver = new_task(vm, "Tasks#receive", NO_ARGS);
  AWAIT(resume(vm, receiver, 0) == GW_TASK_BLOCKED);
  call(vm, "Tasks#send", ARGS(gw_text("across")));
  OK(finish(vm, receiver));
  CHECK_HAS(text_of(vm, result), "across");
}

TEST(cancelling_terminates_and_late_completion_is_harmless) {
  gw_vm* vm = new_asking_vm();
  gw_task task = new_waiting_task(vm, "Tasks#twice", NO_ARGS);
  OK(gw_task_cancel(vm, task));
  FAILS(finish(vm, task), GW_ERROR_INTERRUPTED, "");
  gw_complete(pending, gw_int(1));
  task = new_task(vm, "Tasks#twice", NO_ARGS);
  OK(gw_task_cancel(vm, task));
  FAILS(finish(vm, task), GW_ERROR_INTERRUPTED, "");
  OK(gw_task_free(vm, new_waiting_task(vm, "Tasks#twice", NO_ARGS)));
  gw_fail(pending, gw_error_new("java.lang.Error", NULL));

  call(vm, "Stuck#run", ARGS(gw_text("")));
  task = new_task(vm, "Stuck#run", ARGS(gw_text("loop")));
  OK(gw_set_time_limit(vm, 100 * MS));
  FAILS(finish(vm, task), GW_ERROR_TIMEOUT, "");
  OK(gw_set_time_limit(vm, 0));

  new_waiting_task(vm, "Tasks#twice", NO_ARGS);
  gw_pending* outlives_the_vm = pending;
  task = new_waiting_task(vm, "Tasks#askHoldingMonitor", NO_ARGS);
  FAILS_FATALLY(gw_task_free(vm, task), GW_ERROR_INTERRUPTED, "held a monitor");
  OK(gw_vm_free(vm));
  gw_complete(pending, gw_int(1));
  gw_complete(outlives_the_vm, gw_text("late"));
}

TEST(the_shortest_slice_leaves_nothing_locked) {
  gw_vm* vm = new_vm();
  call(vm, "Stuck#branch", ARGS(gw_int(1)));
  for (int i = 0; i < 300 * stress_factor; i++) {
    gw_task task = new_task(vm, "Stuck#branch", ARGS(gw_int(i % 2 ? 200 : 1)));
    resume(vm, task, 1);
    OK(gw_task_free(vm, task));
  }
}

static gw_task running;
static int unwound;

static gw_error* call_back_in(gw_vm* vm, void* data, const gw_value* arguments, size_t count,
                              gw_value* out) {
  MISUSE(gw_task_resume(vm, running, 0, &(gw_task_state){0}, NULL), "is running");
  MISUSE(gw_task_free(vm, running), "is running");
  gw_error* error = gw_call(vm, method(vm, "Tasks#twice"), NO_ARGS, out);
  unwound += error != NULL;
  return error;
}

TEST(a_task_suspends_with_host_frames_on_its_stack) {
  gw_vm* vm = new_asking_vm();
  bind_function(vm, "Natives#descend", call_back_in, NULL);
  running = new_task(vm, "Natives#climb", ARGS(gw_int(1)));
  CHECK_EQ(resume(vm, running, 0), GW_TASK_WAITING);
  gw_complete(pending, gw_int(10));
  OK(finish(vm, running));
  CHECK_EQ(result.as.i, 21);
  running = new_task(vm, "Natives#climb", ARGS(gw_int(1)));
  CHECK_EQ(resume(vm, running, 0), GW_TASK_WAITING);
  OK(gw_vm_free(vm));
  CHECK_EQ(unwound, 1);
  gw_complete(pending, gw_int(0));
}

static void* complete_later(void* later) {
  gw_complete(later, gw_int(77));
  return NULL;
}

static gw_error* add_elsewhere(gw_vm* vm, void* data, const gw_value* arguments, size_t count,
                               gw_value* out) {
  gw_pending* later;
  OK(gw_suspend(vm, &later));
  pthread_detach(spawn(complete_later, later));
  return NULL;
}

TEST(a_guests_own_thread_can_wait_for_the_host) {
  gw_vm* vm = new_vm();
  bind_function(vm, "Natives#add", add_elsewhere, NULL);
  CHECK_EQ(call(vm, "Natives#addOnThread", ARGS(gw_int(0), gw_int(0))).as.i, 77);
}

static gw_task moving[8];
static atomic_int finished;

static void* take_turns(void* vm) {
  for (size_t i = 0; finished < (int)COUNT(moving); i = (i + 1) % COUNT(moving)) {
    gw_task_state state;
    gw_value steps;
    gw_error* error = gw_task_resume(vm, moving[i], 50000, &state, &steps);
    if (error) {
      MISUSE(error, "This task");
    } else if (state == GW_TASK_DONE) {
      CHECK_EQ(steps.as.j, 849637);
      finished++;
    }
  }
  return NULL;
}

TEST(tasks_move_between_threads_while_the_heap_is_collected) {
  gw_vm* vm = new_vm_with("-Xmx8m");
  for (size_t i = 0; i < COUNT(moving); i++)
    moving[i] = new_task(vm, "Tasks#collatz", ARGS(gw_int(10000)));
  pthread_t threads[3];
  for (size_t i = 0; i < COUNT(threads); i++) threads[i] = spawn(take_turns, vm);
  for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
  OK(gw_vm_free(vm));
}

TEST(ten_thousand_tasks_wait_on_one_thread) {
  static gw_task tasks[10000];
  static gw_pending* answers[COUNT(tasks)];
  gw_vm* vm = new_asking_vm();
  for (size_t i = 0; i < COUNT(tasks); i++) {
    tasks[i] = new_waiting_task(vm, "Tasks#twice", NO_ARGS);
    answers[i] = pending;
  }
  CHECK(stats_of(vm).threads > COUNT(tasks) && thread_count() < 100);
  OK(gw_collect(vm));
  for (size_t i = 0; i < COUNT(tasks); i++) {
    gw_complete(answers[i], gw_int((int32_t)i));
    OK(finish(vm, tasks[i]));
    CHECK_EQ(result.as.i, 2 * i);
  }
  CHECK(stats_of(vm).threads < 10);
}

// Refused halfway, the call could lose the class path's resources or a library class for good.
TEST(a_plain_call_finishes_the_library_initialisers_that_a_task_has_begun) {
  for (int part = 0; part < 3; part++) {
    for (int slices = 1; slices <= 8; slices++) {
      gw_vm* vm = new_vm();
      call(vm, "Tasks#firstUse", ARGS(gw_int(-1)));
      gw_task task = new_task(vm, "Tasks#firstUse", ARGS(gw_int(part)));
      gw_task_state state = GW_TASK_READY;
      for (int i = 0; i < slices && state != GW_TASK_DONE; i++) state = resume(vm, task, MS / 10);
      CHECK(call(vm, "Tasks#firstUse", ARGS(gw_int(2))).as.b);
      if (state != GW_TASK_DONE) OK(finish(vm, task));
      OK(gw_vm_free(vm));
    }
  }
}

// Virtual threads under a host's limits, beside its tasks, and in its functions. What a timeout
// does among them is in stops_test.c.
#include <malloc.h>

#include "harness.h"

static gw_vm* new_vm_with_threads(uint32_t limit) {
  gw_config* config = new_config();
  gw_config_set_thread_limit(config, limit);
  return start(config);
}

TEST_ON(25, virtual_threads_do_not_count_as_threads) {
  for (uint32_t limit = 1; limit <= 3; limit += 2) {
    gw_vm* vm = new_vm_with_threads(limit);
    CHECK_EQ(call(vm, "Virtuals#mingle", ARGS(gw_int(2000))).as.i, 2000);
    CHECK_EQ(call(vm, "Hog#startThreads", NO_ARGS).as.i, limit);
    CHECK_EQ(call(vm, "Virtuals#mingle", ARGS(gw_int(100))).as.i, 100);
    OK(gw_vm_free(vm));
  }
}

TEST_ON(25, virtual_threads_are_no_way_round_the_thread_limit) {
  gw_vm* vm = new_vm_with_threads(3);
  CHECK(call(vm, "Virtuals#hoardCarriers", NO_ARGS).as.i <= 3 + 2);
  CHECK_EQ(call(vm, "Virtuals#mingle", ARGS(gw_int(100))).as.i, 100);
}

TEST_ON(25, virtual_threads_count_against_the_memory_limit) {
  gw_vm* neighbour = new_vm();
  for (int depth = 0; depth <= 300; depth += 300) {
    long before = private_kib();
    gw_vm* vm = new_limited_vm(16 * MIB);
    gw_method open_gate = method(vm, "Virtuals#openGate"), alive = method(vm, "Virtuals#alive");
    call(vm, "Virtuals#mingle", ARGS(gw_int(10)));
    gw_error* error = attempt(vm, "Virtuals#flood", ARGS(gw_int(depth)));
    CHECK(is_for_lack_of_memory(error) && !gw_error_is_fatal(error));
    gw_error_free(error);
    CHECK(stats_of(vm).committed <= 17 * MIB);
    CHECK_FOOTPRINT(private_kib() - before < 20 << 10);
    CHECK_EQ(call(neighbour, "Hog#allocate", ARGS(gw_int(2))).as.i, 2);

    // With a little more room they can all be woken, and end.
    OK(gw_set_memory_limit(vm, 512 * MIB));
    gw_value count;
    OK(gw_call(vm, alive, NO_ARGS, &count));
    CHECK(count.as.i > 300);
    OK(gw_call(vm, open_gate, NO_ARGS, NULL));
    CHECK_EQ(call(vm, "Virtuals#mingle", ARGS(gw_int(100))).as.i, 100);
    AWAIT(call(vm, "Virtuals#alive", NO_ARGS).as.i == 0);
    OK(gw_vm_free(vm));
  }
}

static void strand_and_free(int rounds) {
  const char* ways[] = {"spinning", "yielding", "parked", "sleeping",
                        "waiting",  "blocked",  "locked", "pinned"};
  for (size_t i = 0; i < rounds * COUNT(ways); i++) {
    gw_vm* vm = new_vm();
    call(vm, "Virtuals#strand", ARGS(gw_text(ways[i % COUNT(ways)])));
    OK(gw_vm_free(vm));
  }
}

TEST_ON(25, freeing_a_vm_ends_its_virtual_threads_and_leaks_nothing) {
  mallopt(M_ARENA_MAX, 1);  // More would come and go with the threads' timing.
  long descriptors = descriptor_count();
  strand_and_free(2);
  long mappings = mapping_count(), memory = private_kib();
  size_t allocated = mallinfo2().uordblks;
  strand_and_free(4 * stress_factor);
  AWAIT(GW_SANITIZED || thread_count() == 1);
  CHECK_EQ(descriptor_count(), descriptors);
  CHECK_FOOTPRINT(mapping_count() <= mappings + 16);
  CHECK_FOOTPRINT(private_kib() <= memory + 2048);
  CHECK(mallinfo2().uordblks <= allocated + (64 << 10));
}

TEST_ON(25, an_exit_on_a_virtual_thread_ends_only_its_vm) {
  FAILS_FATALLY(attempt(new_vm(), "Virtuals#exitFromOne", NO_ARGS), GW_ERROR_EXIT, "code 3");
}

// The library keeps its last carrier for 30 seconds, which only a long run waits for.
TEST_ON(25, an_idle_vm_needs_no_thread_for_its_virtual_threads) {
  if (GW_SANITIZED) return;  // It has threads of its own.
  gw_vm* vm = new_vm();
  call(vm, "Virtuals#mingle", ARGS(gw_int(100)));
  call(vm, "Virtuals#hold", NO_ARGS);
  AWAIT(thread_count() <= (stress_factor > 1 ? 1 : 2));
  call(vm, "Virtuals#openGate", NO_ARGS);
  call(vm, "Virtuals#await", ARGS(gw_text("thread")));
  CHECK_EQ(call(vm, "Virtuals#mingle", ARGS(gw_int(100))).as.i, 100);
}

static gw_task_state resume(gw_vm* vm, gw_task task, uint64_t slice) {
  gw_task_state state;
  OK(gw_task_resume(vm, task, slice, &state, NULL));
  return state;
}

static gw_task new_blocked_task(gw_vm* vm, const char* what) {
  gw_task task;
  OK(gw_task_new(vm, method(vm, "Virtuals#await"), ARGS(gw_text(what)), &task));
  CHECK_EQ(resume(vm, task, 0), GW_TASK_BLOCKED);
  return task;
}

static void note_wake(void* counter, gw_task task) { count_up(counter); }

TEST_ON(25, a_task_blocks_on_a_virtual_thread_as_on_any_other) {
  const char* awaited[] = {"thread", "monitor", "lock"};
  gw_vm* vm = new_vm();
  for (size_t i = 0; i < COUNT(awaited); i++) {
    call(vm, "Virtuals#hold", NO_ARGS);
    gw_task cancelled = new_blocked_task(vm, awaited[i]), task = new_blocked_task(vm, awaited[i]);
    OK(gw_task_free(vm, cancelled));
    static atomic_int wakes;
    OK(gw_task_on_wake(vm, task, note_wake, &wakes, NULL));
    call(vm, "Virtuals#openGate", NO_ARGS);
    for (wakes = 0; resume(vm, task, 0) != GW_TASK_DONE; wakes--) AWAIT(wakes > 0);
    OK(gw_task_free(vm, task));
  }
}

// The host's one thread waits for the virtual thread, and so cannot resume the task.
TEST_ON(25, a_virtual_thread_gets_what_a_suspended_task_holds_in_the_library) {
  const char* held[] = {"monitor", "lock"};
  gw_vm* vm = new_vm();
  call(vm, "Virtuals#fill", NO_ARGS);
  for (size_t i = 0; i < 3 * COUNT(held); i++) {
    gw_value what = gw_text(held[i % COUNT(held)]);
    call(vm, "Virtuals#search", &what, 1);
    gw_task task;
    OK(gw_task_new(vm, method(vm, "Virtuals#search"), &what, 1, &task));
    gw_task_state state = resume(vm, task, MS / 4);
    if (state != GW_TASK_DONE) state = resume(vm, task, MS / 4);
    call(vm, "Virtuals#searchOnOne", &what, 1);
    while (state != GW_TASK_DONE) state = resume(vm, task, 0);
    OK(gw_task_free(vm, task));
  }
}

TEST_ON(25, a_woken_task_holds_up_no_virtual_thread_behind_it) {
  const char* awaited[] = {"monitor", "lock"};
  gw_vm* vm = new_vm();
  for (size_t i = 0; i < COUNT(awaited); i++) {
    call(vm, "Virtuals#hold", NO_ARGS);
    gw_task task = new_blocked_task(vm, awaited[i]);
    call(vm, "Virtuals#queueFor", ARGS(gw_text(awaited[i])));
    call(vm, "Virtuals#openGate", NO_ARGS);
    call(vm, "Virtuals#await", ARGS(gw_text("thread")));
    while (resume(vm, task, 0) != GW_TASK_DONE) usleep(200);
    OK(gw_task_free(vm, task));
  }
}

HOST_FUNCTION(answer_at_once) {
  result->as.i = 10 * arguments[0].as.i;
  return NULL;
}

HOST_FUNCTION(answer_from_java) {
  return gw_call(vm, method(vm, "Virtuals#calledBack"), arguments, count, result);
}

typedef struct {
  gw_pending* pending;
  int answer;
} Question;

static void* complete(void* data) {
  Question* question = data;
  gw_complete(question->pending, gw_int(question->answer));
  free(question);
  return NULL;
}

HOST_FUNCTION(answer_later) {
  Question* question = malloc(sizeof *question);
  question->answer = 10 * arguments[0].as.i;
  OK(gw_suspend(vm, &question->pending));
  pthread_detach(spawn(complete, question));
  return NULL;
}

TEST_ON(25, virtual_threads_call_host_functions) {
  const gw_host_function functions[] = {answer_at_once, answer_from_java, answer_later};
  for (size_t i = 0; i < COUNT(functions); i++) {
    gw_vm* vm = new_vm();
    bind_function(vm, "Virtuals#ask", functions[i], NULL);
    CHECK_EQ(call(vm, "Virtuals#askOnMany", ARGS(gw_int(200))).as.i, 200 * 30);
    OK(gw_vm_free(vm));
  }
}

// Memory segments under a host: the memory limit, time limits, tasks and lent memory.
#include <sys/mman.h>

#include "harness.h"

enum { BULK_WAYS = 3, ALL_WAYS = 5 };

static gw_vm* new_mapping_vm(size_t limit) {
  gw_config* config = new_config();
  gw_config_set_memory_limit(config, limit);
  gw_config_allow(config, GW_ALLOW_FILE_MAPPING);
  gw_config_allow_path(config, scratch_folder(), GW_READ_WRITE);
  gw_config_set_working_directory(config, scratch_folder());
  return start(config);
}

static gw_error* map(gw_vm* vm, const char* mode, size_t bytes) {
  return attempt(vm, "Arenas#map", ARGS(gw_text("mapped"), gw_text(mode), gw_long((int64_t)bytes)));
}

TEST_ON(25, arenas_stay_within_the_limit_and_go_with_the_vm) {
  const char* const kinds[] = {"global", "auto", "confined", "shared"};
  OK(gw_vm_free(new_vm()));
  const long before = private_kib();
  for (size_t i = 0; i < COUNT(kinds); i++) {
    gw_vm* vm = new_limited_vm(32 * MIB);
    const int taken = call(vm, "Arenas#hoard", ARGS(gw_text(kinds[i]))).as.i;
    CHECK(taken >= 16 && taken < 32);
    CHECK(stats_of(vm).committed <= 32 * MIB);
    OK(gw_vm_free(vm));
    CHECK_FOOTPRINT(private_kib() - before <= 2048);
  }
}

TEST_ON(25, closed_and_dropped_arenas_make_room) {
  gw_vm* vm = new_limited_vm(32 * MIB);
  call(vm, "Arenas#hoard", ARGS(gw_text("shared")));
  call(vm, "Arenas#close", NO_ARGS);
  CHECK(stats_of(vm).committed < 16 * MIB);
  // Together, these ask for more than the library allows in direct memory.
  for (int i = 0; i < 40; i++) {
    FAILS(attempt(vm, "Arenas#drop", ARGS(gw_int(1), gw_long(32 * MIB))), GW_ERROR_OUT_OF_MEMORY,
          "Unable to allocate");
  }
  call(vm, "Arenas#drop", ARGS(gw_int(100), gw_long(MIB)));
}

TEST_ON(25, only_a_private_mapping_counts_against_the_limit) {
  gw_vm* vm = new_mapping_vm(32 * MIB);
  OK(map(vm, "shared", 1024 * MIB));
  FAILS(map(vm, "private", 64 * MIB), GW_ERROR_EXCEPTION, "Map failed");
  for (int i = 0; i < 3; i++) {
    OK(map(vm, "private", 16 * MIB));
    CHECK(stats_of(vm).committed > 16 * MIB);
    call(vm, "Arenas#close", NO_ARGS);
  }
}

// One operation on all of this would take minutes, and the harness's alarm would end the test.
TEST_ON(25, a_time_limit_ends_a_huge_operation) {
  gw_vm* vm = new_mapping_vm(32 * MIB);
  for (int way = 0; way < BULK_WAYS; way++) {
    OK(map(vm, "shared", 4096));
    call(vm, "Arenas#close", NO_ARGS);
    FAILS(attempt(vm, "Arenas#work", ARGS(gw_int(way))), GW_ERROR_EXCEPTION, "Already closed");
    OK(map(vm, "shared", MIB * MIB));
    FAILS(attempt_within(vm, 5 * MS, "Arenas#work", ARGS(gw_int(way))), GW_ERROR_TIMEOUT, "");
  }
}

static gw_task start_working(gw_vm* vm, int way) {
  gw_task task;
  gw_task_state state;
  OK(gw_task_new(vm, method(vm, "Arenas#work"), ARGS(gw_int(way)), &task));
  for (int slice = 0; slice < 20; slice++) OK(gw_task_resume(vm, task, MS, &state, NULL));
  return task;
}

static void check_refused(gw_vm* vm, gw_task task) {
  gw_task_state state;
  FAILS(gw_task_resume(vm, task, 0, &state, NULL), GW_ERROR_EXCEPTION, "IllegalStateException");
  OK(gw_task_free(vm, task));
}

TEST_ON(25, an_arena_closes_under_a_suspended_task) {
  gw_vm* vm = new_vm();
  for (int way = 0; way < ALL_WAYS; way++) {
    call(vm, "Arenas#allocate", ARGS(gw_long(64 * MIB)));
    const gw_task task = start_working(vm, way);
    const uint64_t pauses = stats_of(vm).pauses;
    call(vm, "Arenas#close", NO_ARGS);
    CHECK_EQ(stats_of(vm).pauses, pauses);
    check_refused(vm, task);
  }
}

TEST_ON(25, a_segment_of_lent_memory_is_revoked_under_a_suspended_task) {
  gw_vm* vm = new_vm();
  for (int way = 0; way < ALL_WAYS; way++) {
    void* memory = mmap(NULL, 64 * MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    gw_local buffer;
    gw_loan loan;
    OK(gw_buffer_lend(vm, memory, 64 * MIB, GW_READ_WRITE, &buffer, &loan));
    call(vm, "Arenas#keep", ARGS(gw_object(buffer)));
    const gw_task task = start_working(vm, way);
    OK(gw_buffer_revoke(vm, loan));
    munmap(memory, 64 * MIB);
    check_refused(vm, task);
  }
}

TEST_ON(25, a_stop_while_closing_frees_nothing_that_is_in_use) {
  gw_vm* vm = new_vm();
  call(vm, "Arenas#churnOnce", NO_ARGS);
  call(vm, "Arenas#watch", NO_ARGS);
  for (int round = 0; round < 40 * stress_factor; round++) {
    FAILS(attempt_within(vm, MS + round % 13 * MS / 10, "Arenas#churn", NO_ARGS), GW_ERROR_TIMEOUT,
          "");
  }
  CHECK(!call(vm, "Arenas#sawFreedMemory", NO_ARGS).as.z);
}

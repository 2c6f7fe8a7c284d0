// The memory limit is what is resident: every kind of memory counts, gives way when it is dead,
// leaves room for a guest's handlers, and goes back to the system with the VM.
#include <malloc.h>

#include "harness.h"

static const char* const kept_kinds[] = {"objects",       "arrays",    "buffers",
                                         "small buffers", "deflaters", "inflaters",
                                         "classes",       "strings",   "threads"};

static gw_vm* new_vm_within(size_t limit) {
  gw_config* config = new_config();
  gw_config_set_memory_limit(config, limit);
  gw_config_set_thread_limit(config, 10000);
  return start(config);
}

static long status_kib(const char* field) {
  char line[256];
  long value = -1;
  FILE* status = fopen("/proc/self/status", "r");
  while (fgets(line, sizeof line, status)) {
    if (strncmp(line, field, strlen(field)) == 0) value = strtol(line + strlen(field), NULL, 10);
  }
  fclose(status);
  CHECK(value >= 0);
  return value;
}

// Runs `hog` in a VM of its own, and checks the most that was resident and what is left afterwards.
static void check_footprint(size_t limit, void (*hog)(gw_vm*)) {
  // Meson has malloc write over what is freed, which would make it resident again.
  mallopt(M_PERTURB, 0);
  const long before = private_kib();
  gw_vm* vm = new_vm_within(limit);
  hog(vm);
  const long peak = status_kib("VmHWM:") - status_kib("RssFile:") - before;
  OK(gw_vm_free(vm));
  const long left = private_kib() - before;
  fprintf(stderr, "# limit %zu KiB, peak %ld KiB, left %ld KiB\n", limit >> 10, peak, left);
  CHECK_FOOTPRINT(peak <= (long)(limit >> 10) + 4096);
  CHECK_FOOTPRINT(left <= 1024);
}

// The limits are not round, so that they fall at different places among the regions and blocks.
TEST(a_guest_that_meets_any_limit_can_run_its_handler_again_and_again) {
  for (size_t i = 0; i < COUNT(kept_kinds) * (size_t)stress_factor; i++) {
    const char* kind = kept_kinds[i % COUNT(kept_kinds)];
    const size_t limit = 8 * MIB + i * 101 % 400 * 5000;
    fprintf(stderr, "# %s within %zu\n", kind, limit);
    gw_vm* vm = new_vm_within(limit);
    for (int round = 0; round < 3; round++) {
      gw_value report = call(vm, "Hoards#overflowAndRecover", ARGS(gw_text(kind)));
      CHECK_HAS(text_of(vm, report), "gave OutOfMemoryError, 100");
    }
    OK(gw_vm_free(vm));
  }
}

TEST(dropped_native_memory_waits_for_its_cleaners) {
  const char* kinds[] = {"buffers", "deflaters", "inflaters"};
  for (size_t i = 0; i < COUNT(kinds); i++) {
    gw_vm* vm = new_vm_within(12 * MIB);
    call(vm, "Hoards#dropSome", ARGS(gw_text(kinds[i]), gw_int(600 * stress_factor)));
    call(vm, "Hoards#dropInParallel", ARGS(gw_text(kinds[i]), gw_int(200 * stress_factor)));
    OK(gw_vm_free(vm));
  }
}

TEST(dropped_native_memory_gives_way_to_the_heap) {
  gw_vm* vm = new_vm_within(16 * MIB);
  call(vm, "Hoards#keepSome", ARGS(gw_text("deflaters"), gw_int(40)));
  call(vm, "Hoards#letGo", NO_ARGS);
  CHECK_EQ(call(vm, "Hog#allocate", ARGS(gw_int(10))).as.i, 10);
}

TEST(soft_references_give_way_to_native_memory) {
  gw_vm* vm = new_vm_within(16 * MIB);
  call(vm, "Hoards#cacheSoftly", ARGS(gw_int(9 << 10)));
  CHECK_EQ(call(vm, "Hog#allocateDirect", ARGS(gw_int(9))).as.i, 9);
}

TEST(a_handler_can_intern_strings_wherever_the_table_is_refused) {
  for (size_t limit = 5500 << 10; limit < 8 * MIB; limit += 900 << 10) {
    gw_vm* vm = new_vm_within(limit);
    gw_value report = call(vm, "Hoards#overflowAndRecover", ARGS(gw_text("strings")));
    CHECK_HAS(text_of(vm, report), "gave OutOfMemoryError");
    OK(gw_vm_free(vm));
  }
}

TEST(the_room_of_dead_metadata_comes_back) {
  const struct {
    const char* kind;
    int count;
  } hoards[] = {{"classes", 2500}, {"strings", 80000}};
  for (size_t i = 0; i < COUNT(hoards); i++) {
    gw_vm* vm = new_vm_within(16 * MIB);
    call(vm, "Hoards#dropSome", ARGS(gw_text(hoards[i].kind), gw_int(1)));
    const int room_kib = call(vm, "Hoards#heapRoom", NO_ARGS).as.i;
    for (int round = 0; round < 2; round++) {
      call(vm, "Hoards#keepSome", ARGS(gw_text(hoards[i].kind), gw_int(hoards[i].count)));
      call(vm, "Hoards#letGo", NO_ARGS);
      const int later_kib = call(vm, "Hoards#heapRoom", NO_ARGS).as.i;
      fprintf(stderr, "# %s: %d KiB of room, then %d\n", hoards[i].kind, room_kib, later_kib);
      CHECK(later_kib > room_kib - 1024);
    }
    OK(gw_vm_free(vm));
  }
}

static void leave_holes(gw_vm* vm) {
  call(vm, "Hoards#leaveHoles", ARGS(gw_int(400), gw_int(25000)));
  call(vm, "Hoards#leaveHoles", ARGS(gw_int(7000), gw_int(2000)));
  call(vm, "Hoards#leaveHoles", ARGS(gw_int(120000), gw_int(120)));
  CHECK(call(vm, "Hoards#heapRoom", NO_ARGS).as.i > 16 << 10);
}

TEST(holes_between_buffers_count_or_are_given_back) { check_footprint(32 * MIB, leave_holes); }

static void overflow_with_monitors(gw_vm* vm) {
  CHECK(call(vm, "Hoards#overflowWithMonitors", NO_ARGS).as.z);
  // What the collector has used to scan that stack must not stay resident beside a full heap.
  call(vm, "Hoards#heapRoom", NO_ARGS);
}

TEST(held_monitors_count) { check_footprint(32 * MIB, overflow_with_monitors); }

static void crowd(gw_vm* vm) { call(vm, "Hoards#crowd", ARGS(gw_int(256))); }

TEST(ended_threads_leave_no_stacks) { check_footprint(32 * MIB, crowd); }

static void mix_hoards(gw_vm* vm) {
  for (int seed = 0; seed <= stress_factor / 5; seed++) call(vm, "Hoards#mix", ARGS(gw_long(seed)));
}

TEST(mixed_hoards_stay_within_the_limit) { check_footprint(16 * MIB, mix_hoards); }

static size_t double_limit(gw_vm* vm, void* data, size_t requested, size_t limit) {
  return 2 * limit;
}

TEST(the_near_limit_hook_may_raise_the_limit_for_native_memory) {
  gw_vm* vm = new_vm_within(8 * MIB);
  OK(gw_on_near_limit(vm, double_limit, NULL, NULL));
  call(vm, "Hoards#keepSome", ARGS(gw_text("deflaters"), gw_int(40)));
  CHECK_EQ(stats_of(vm).memory_limit, 16 * MIB);
}

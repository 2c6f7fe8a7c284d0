// What a host sees of the heap: its figures, its idle size, and deadlines that fall in its work.
#include <string.h>

#include "harness.h"

TEST(idle_vms_give_their_garbage_back) {
  enum { MOST_BUSY = 40 };
  const int count = GW_SANITIZED ? 2 : 20 * stress_factor;
  gw_vm** vms = calloc(count, sizeof(gw_vm*));
  const long before = private_kib();
  for (int i = 0; i < count; i++) {
    // A thousand heaps that are all full at once would take 30 GB.
    AWAIT(i < MOST_BUSY || stats_of(vms[i - MOST_BUSY]).committed <= 2 * MIB);
    vms[i] = new_vm();
    call(vms[i], "Churner#makeGarbage", ARGS(gw_int(i % 4 == 3 ? 3000 : 30000)));
  }
  for (int i = 0; i < count; i++) AWAIT(stats_of(vms[i]).committed <= 2 * MIB);
  AWAIT(GW_SANITIZED || private_kib() - before <= count * 2048L);
  free(vms);
}

TEST(no_figure_passes_the_maximum) {
  gw_vm* vm = new_vm_with("-Xmx16m");
  CHECK_EQ(call(vm, "Churner#maxMemory", NO_ARGS).as.j, 16 * MIB);
  CHECK(call(vm, "Churner#staysWithinMaximum", NO_ARGS).as.z);
}

TEST(the_maximum_follows_the_memory_limit) {
  gw_vm* vm = new_limited_vm(24 * MIB);
  const size_t max = call(vm, "Churner#maxMemory", NO_ARGS).as.j;
  CHECK(max > 20 * MIB && max < 24 * MIB);
  CHECK_EQ(stats_of(vm).heap.max, max);
  CHECK(call(vm, "Churner#staysWithinMaximum", NO_ARGS).as.z);
}

static size_t raise_limit(gw_vm* vm, void* data, size_t requested, size_t limit) {
  return 64 * MIB;
}

TEST(a_raised_limit_raises_the_maximum_and_the_room_for_buffers) {
  gw_vm* vm = new_limited_vm(16 * MIB);
  OK(gw_on_near_limit(vm, raise_limit, NULL, NULL));
  CHECK_EQ(call(vm, "Churner#directCapacity", ARGS(gw_int(32))).as.i, 32 * MIB);
  CHECK(call(vm, "Churner#maxMemory", NO_ARGS).as.j > (int64_t)(56 * MIB));
}

static atomic_int full_pauses, host_requests;

static void count_collections(gw_vm* vm, void* data, const gw_gc_event* event) {
  if (strcmp(event->cause, "Host Request") == 0) {
    host_requests++;
  } else if (strcmp(event->action, "Full") == 0) {
    full_pauses++;
  }
}

// Gives how many full pauses System.gc() caused in a heap that takes long to compact.
static int full_pauses_ordered_with(unsigned permissions) {
  gw_config* config = new_config();
  gw_config_allow(config, permissions);
  gw_vm* vm = start(config);
  call(vm, "Churner#keepLinks", ARGS(gw_int(500000)));
  full_pauses = host_requests = 0;
  OK(gw_on_gc(vm, count_collections, NULL, NULL, NULL));
  CHECK(call(vm, "Churner#collectionClearsWeakReference", NO_ARGS).as.z);
  OK(gw_collect(vm));
  AWAIT(host_requests > 0);
  const bool has_full_pauses = stats_of(vm).heap.pool_count > 1;
  OK(gw_vm_free(vm));
  return has_full_pauses || permissions == 0 ? full_pauses : 1;
}

TEST(only_a_trusted_guest_can_order_a_full_pause) {
  CHECK_EQ(full_pauses_ordered_with(0), 0);
  CHECK_EQ(full_pauses_ordered_with(GW_ALLOW_TRUSTED), 1);
}

TEST(a_deadline_in_the_heaps_work_costs_only_the_call) {
  static const char* const loops[] = {"Churner#collectForever", "Churner#allocateForever",
                                      "Churner#cloneForever", "Churner#exhaustForever"};
  gw_vm* vm = new_vm_with("-Xmx96m");
  call(vm, "Churner#keepLinks", ARGS(gw_int(300000)));
  call(vm, "Churner#collectionClearsWeakReference", NO_ARGS);
  for (size_t i = 0; i < COUNT(loops); i++) {
    for (int round = 0; round < 8 * stress_factor; round++)
      FAILS(attempt_within(vm, (5 + 3 * (round % 8)) * MS, loops[i], NO_ARGS), GW_ERROR_TIMEOUT,
            "");
  }
  call(vm, "Churner#dropAll", NO_ARGS);
  CHECK_EQ(call(vm, "Churner#staleElements", NO_ARGS).as.i, 0);
  CHECK(call(vm, "Churner#longClonesAreEqual", NO_ARGS).as.z);
}

// Reading an array's length allocates nothing, so only entering the VM can cause the collections.
TEST(the_stress_mode_collects_between_calls) {
  gw_vm* vm = new_vm_with("-XX:GCStressInterval=500");
  gw_local array;
  OK(gw_array_new(vm, "int", 7, &array));
  const uint64_t before = stats_of(vm).pauses;
  while (stats_of(vm).pauses < before + 3) {
    size_t length;
    OK(gw_array_length(vm, array, &length));
    CHECK_EQ(length, 7);
  }
}

// Listeners for collections, low memory and VM events, and the near-limit hook.
#include "harness.h"

static struct {
  atomic_int count, pauses;
  atomic_bool hold, inside;
  _Atomic uint64_t last_sequence, dropped;
  pthread_t thread;
  gw_listener listener;
} seen;

static void on_gc(gw_vm* vm, void* data, const gw_gc_event* event) {
  CHECK(*event->collector && event->after.pool_count > 0 && *event->after.pools[0].name);
  CHECK_EQ(event->sequence, seen.count + 1 + event->dropped);
  seen.thread = pthread_self();
  seen.inside = true;
  AWAIT(!seen.hold);
  seen.inside = false;
  seen.pauses += event->kind == GW_GC_PAUSE;
  seen.dropped = event->dropped;
  seen.last_sequence = event->sequence;
  seen.count++;
}

TEST(gc_events_arrive_in_order_even_from_a_full_heap) {
  gw_vm* vm = new_vm_with("-Xmx8m");
  atomic_int destroyed = 0;
  OK(gw_on_gc(vm, on_gc, &destroyed, count_up, NULL));
  FAILS(attempt(vm, "Hog#fill", NO_ARGS), GW_ERROR_OUT_OF_MEMORY, "");
  AWAIT(seen.pauses > 0 && (uint64_t)seen.pauses == stats_of(vm).pauses);
  CHECK(seen.dropped == 0 && !pthread_equal(seen.thread, pthread_self()));
  CHECK(stats_of(vm).longest_pause > 0 && stats_of(vm).longest_pause <= stats_of(vm).total_pause);
  OK(gw_vm_free(vm));
  CHECK_EQ(destroyed, 1);
}

static void* release_soon(void* unused) {
  usleep(50000);
  seen.hold = false;
  return NULL;
}

static void remove_self(gw_vm* vm, void* calls, const gw_gc_event* event) {
  CHECK_EQ(call(vm, "Calls#next", NO_ARGS).as.i, 8);
  CHECK_HAS(text_of(vm, call(vm, "Calls#threadName", NO_ARGS)), "Service Thread");
  CHECK(call(vm, "java.lang.Thread#isDaemon", ARGS(call(vm, "Calls#thread", NO_ARGS))).as.z);
  MISUSE(gw_vm_free(vm), "callbacks");
  OK(gw_listener_remove(vm, seen.listener));
  count_up(calls);
}

TEST(removing_a_listener_waits_for_its_call) {
  gw_vm* vm = new_vm();
  atomic_int destroyed = 0, calls = 0;
  seen.hold = true;
  OK(gw_on_gc(vm, on_gc, &destroyed, count_up, &seen.listener));
  OK(gw_collect(vm));
  AWAIT(seen.inside);
  pthread_detach(spawn(release_soon, NULL));
  OK(gw_listener_remove(vm, seen.listener));
  CHECK(!seen.inside && destroyed == 1);
  MISUSE(gw_listener_remove(vm, seen.listener), "gw_listener");
  MISUSE(gw_on_gc(vm, NULL, &destroyed, count_up, NULL), "function");
  CHECK_EQ(destroyed, 2);

  OK(gw_on_gc(vm, remove_self, &calls, count_up, &seen.listener));
  OK(gw_collect(vm));
  OK(gw_collect(vm));
  AWAIT(calls == 2);
  OK(gw_vm_free(vm));
  CHECK_EQ(calls, 2);
}

struct sensor {
  atomic_int alarms, all_clears;
  _Atomic size_t bytes;
};

static void on_memory(gw_vm* vm, void* data, const gw_memory_event* event) {
  struct sensor* sensor = data;
  CHECK_EQ(event->sequence, sensor->alarms + sensor->all_clears + 1);
  if (event->low) sensor->bytes = event->bytes;
  ++*(event->low ? &sensor->alarms : &sensor->all_clears);
}

TEST(a_slow_listener_loses_gc_events_but_no_alarm) {
  gw_vm* vm = new_vm_with("-Xmx16m");
  struct sensor sensor = {0};
  seen.hold = true;
  OK(gw_on_gc(vm, on_gc, NULL, NULL, NULL));
  OK(gw_collect(vm));
  AWAIT(seen.inside);
  OK(gw_on_low_memory(vm, GW_USED_AFTER_GC, NULL, 1, 0, on_memory, &sensor, NULL, NULL));
  for (int i = 0; i < 1100; i++) OK(gw_collect(vm));
  seen.hold = false;
  AWAIT(seen.last_sequence > 1100 && sensor.alarms >= 1100);
  CHECK(seen.dropped > 0);
}

static void churn(gw_vm* vm, int kib) { call(vm, "Hog#churn", ARGS(gw_int(kib))); }

TEST(live_bytes_ignore_garbage_and_catch_a_slow_leak) {
  enum { HEAP_KIB = 64 << 10, STEP_KIB = 256 };
  gw_vm* vm = new_vm_with("-Xmx64m");
  struct sensor sensor = {0};
  OK(gw_on_low_memory(vm, GW_LIVE_BYTES, NULL, 32 * MIB, 24 * MIB, on_memory, &sensor, NULL, NULL));
  int kept = HEAP_KIB / 10;
  call(vm, "Hog#keep", ARGS(gw_int(kept)));
  churn(vm, 20 * HEAP_KIB);
  for (int i = 0; i < 20; i++) call(vm, "Hog#allocate", ARGS(gw_int(20)));
  OK(gw_collect(vm));
  CHECK_EQ(sensor.alarms, 0);

  for (; sensor.alarms == 0 && kept < HEAP_KIB * 62 / 100; kept += STEP_KIB) {
    call(vm, "Hog#keep", ARGS(gw_int(STEP_KIB)));
    churn(vm, 4 * STEP_KIB);
  }
  AWAIT(sensor.alarms == 1);
  CHECK(sensor.bytes >= 32 * MIB && sensor.bytes <= (size_t)HEAP_KIB * 1024 * 65 / 100);
  call(vm, "Hog#drop", NO_ARGS);
  while (sensor.all_clears == 0) churn(vm, 1024);
  CHECK_EQ(sensor.alarms, 1);
}

TEST(usage_thresholds_have_two_levels) {
  gw_vm* vm = new_vm_with("-Xmx64m");
  struct sensor heap = {0}, pool = {0};
  gw_heap_usage usage = stats_of(vm).heap;
  const char* oldest = usage.pools[usage.pool_count - 1].name;
  OK(gw_on_low_memory(vm, GW_USED_BYTES, NULL, 20 * MIB, 15 * MIB, on_memory, &heap, NULL, NULL));
  OK(gw_on_low_memory(vm, GW_USED_AFTER_GC, oldest, 20 * MIB, 15 * MIB, on_memory, &pool, NULL,
                      NULL));
  call(vm, "Hog#keep", ARGS(gw_int(24 << 10)));
  OK(gw_collect(vm));
  OK(gw_collect(vm));
  AWAIT(heap.alarms > 0 && pool.alarms >= 2);
  call(vm, "Hog#drop", NO_ARGS);
  OK(gw_collect(vm));
  AWAIT(heap.all_clears == heap.alarms && pool.all_clears == 1);

  FAILS(gw_on_low_memory(vm, GW_USED_BYTES, "Attic", 2, 1, on_memory, NULL, NULL, NULL),
        GW_ERROR_NOT_FOUND, oldest);
  MISUSE(gw_on_low_memory(vm, GW_LIVE_BYTES, oldest, 2, 1, on_memory, NULL, NULL, NULL),
         "whole heap");
  MISUSE(gw_on_low_memory(vm, GW_LIVE_BYTES, NULL, 1, 2, on_memory, NULL, NULL, NULL), "at least");
  MISUSE(gw_on_low_memory(vm, (gw_threshold)3, NULL, 2, 1, on_memory, NULL, NULL, NULL),
         "gw_threshold");
}

static struct {
  size_t raise_by, requested;
  int calls;
} hook;

static size_t near_limit(gw_vm* vm, void* data, size_t requested, size_t limit) {
  CHECK_EQ(stats_of(vm).memory_limit, limit);
  MISUSE(gw_collect(vm), "near-limit hook");
  hook.calls++;
  hook.requested = requested;
  return limit + hook.raise_by;
}

TEST(the_near_limit_hook_precedes_every_error_and_may_raise_the_limit) {
  gw_vm* vm = new_vm_with("-Xmx64m");
  gw_method drop = method(vm, "Hog#drop"), allocate = method(vm, "Hog#allocate");
  OK(gw_set_memory_limit(vm, 16 * MIB));
  OK(gw_on_near_limit(vm, near_limit, NULL, NULL));
  FAILS(gw_call(vm, allocate, ARGS(gw_int(2000)), NULL), GW_ERROR_OUT_OF_MEMORY, "");
  CHECK(hook.calls == 1 && hook.requested >= 2000 * MIB);
  FAILS(attempt(vm, "Hog#fill", NO_ARGS), GW_ERROR_OUT_OF_MEMORY, "");
  CHECK(hook.calls > 1 && hook.requested < 100);
  OK(gw_call(vm, drop, NO_ARGS, NULL));

  hook.raise_by = 8 * MIB;
  OK(gw_call(vm, allocate, ARGS(gw_int(40)), NULL));
  CHECK(stats_of(vm).memory_limit > 40 * MIB);
  // No limit makes room beyond -Xmx, and the hook is not asked for ever.
  FAILS(gw_call(vm, allocate, ARGS(gw_int(100)), NULL), GW_ERROR_OUT_OF_MEMORY, "");
  OK(gw_on_near_limit(vm, NULL, NULL, NULL));
  hook.calls = 0;
  FAILS(gw_call(vm, allocate, ARGS(gw_int(100)), NULL), GW_ERROR_OUT_OF_MEMORY, "");
  CHECK_EQ(hook.calls, 0);
}

static void on_vm_event(gw_vm* vm, void* data, const gw_vm_event* event) {
  static const struct {
    gw_vm_event_kind kind;
    const char* name;
  } kStory[] = {{GW_CLASS_LOADED, "Hog"},         {GW_METHOD_TRANSLATED, "Hog.runThread"},
                {GW_THREAD_STARTED, "worker"},    {GW_THREAD_ENDED, "worker"},
                {GW_CLASS_LOADED, "Hog$Passing"}, {GW_CLASS_UNLOADED, "Hog$Passing"}};
  CHECK(event->sequence > seen.last_sequence);
  seen.last_sequence = event->sequence;
  size_t next = (size_t)seen.count;
  seen.count += next < COUNT(kStory) && event->kind == kStory[next].kind &&
                strstr(event->name, kStory[next].name);
}

TEST(deferred_events_arrive_in_order) {
  gw_vm* vm = new_vm();
  OK(gw_on_vm_event(vm, on_vm_event, NULL, NULL, NULL));
  call(vm, "Hog#runThread", ARGS(gw_text("worker")));
  AWAIT(seen.count == 4);
  call(vm, "Hog#loadAndDrop", NO_ARGS);
  while (seen.count < 6) OK(gw_collect(vm));
}

TEST(statistics_fit_a_struct_of_any_size) {
  gw_vm* vm = new_vm();
  struct {
    gw_stats stats;
    size_t added_later;
  } newer = {.added_later = 1};
  OK(gw_get_stats(vm, &newer.stats, sizeof newer));
  CHECK(newer.stats.committed > 0 && newer.stats.heap.max == 1024 * MIB && newer.added_later == 0);
  gw_stats older = {.threads = 77};
  OK(gw_get_stats(vm, &older, offsetof(gw_stats, threads)));
  CHECK(older.committed > 0 && older.threads == 77);
  MISUSE(gw_get_stats(NULL, &older, sizeof older), "NULL");
}

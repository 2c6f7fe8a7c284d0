// This file makes its program a host with much thread-local data, which the C library takes out of
// every thread's stack.
#include "harness.h"

static _Thread_local volatile char log_buffer[2 << 20];

static void count_event(gw_vm* vm, void* events, const gw_gc_event* event) { count_up(events); }

TEST(every_kind_of_thread_starts) {
  log_buffer[0] = 1;
  gw_vm* vm = new_vm_with("-Xmx16m");
  atomic_int events = 0;
  OK(gw_on_gc(vm, count_event, &events, NULL, NULL));
  OK(attempt_within(vm, 50 * GW_SECOND, "Hog#runThread", ARGS(gw_text("worker"))));
  call(vm, "Hog#churn", ARGS(gw_int(50000)));
  OK(gw_collect(vm));
  AWAIT(events > 0);
  OK(gw_vm_free(vm));
}

TEST(a_guests_threads_pay_for_their_copies) {
  log_buffer[0] = 1;
  int started = call(new_limited_vm(32 * MIB), "Hog#startThreads", NO_ARGS).as.i;
  CHECK(started > 0 && (size_t)started * sizeof log_buffer <= 32 * MIB);
}

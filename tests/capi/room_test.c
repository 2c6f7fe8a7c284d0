// What shares the memory limit with the heap, and what the heap's threads wait for.
#include "harness.h"

static gw_vm* new_vm_full_of_garbage(void) {
  gw_config* config = new_config();
  gw_config_add_option(config, "-Xss8m");
  gw_config_set_memory_limit(config, 16 * MIB);
  gw_vm* vm = start(config);
  gw_method drop = method(vm, "Hog#drop");
  FAILS(attempt(vm, "Hog#fill", NO_ARGS), GW_ERROR_OUT_OF_MEMORY, "");
  OK(gw_call(vm, drop, NO_ARGS, NULL));
  return vm;
}

TEST(garbage_gives_way_to_a_stack) {
  CHECK_EQ(call(new_vm_full_of_garbage(), "Hog#recurse", ARGS(gw_int(80000))).as.i, 80000);
}

TEST(garbage_gives_way_to_tasks) {
  gw_vm* vm = new_vm_full_of_garbage();
  gw_task task;
  for (int i = 0; i < 200; i++) OK(gw_task_new(vm, method(vm, "Hog#drop"), NO_ARGS, &task));
  CHECK(stats_of(vm).committed <= 16 * MIB);
}

TEST(garbage_gives_way_to_metadata) {
  CHECK(call(new_vm_full_of_garbage(), "Hog#format", NO_ARGS).as.i > 0);
  call(new_vm_full_of_garbage(), "Hog#loadAndKeep", ARGS(gw_int(500)));
}

TEST(garbage_gives_way_to_a_direct_buffer) {
  CHECK_EQ(call(new_vm_full_of_garbage(), "Hog#allocateDirect", ARGS(gw_int(8))).as.i, 8);
}

static void refuse_output(void* data, gw_stream stream, const char* bytes, size_t length) {
  fail(__FILE__, __LINE__, "the VM has printed something");
}

TEST(a_cold_boot_is_out_of_memory_wherever_it_meets_the_limit) {
  gw_config* config = new_config();
  gw_config_add_option(config, "-Xshare:off");
  gw_config_set_output(config, refuse_output, NULL, NULL);
  gw_vm* vm = NULL;
  for (size_t limit = 1; !vm; limit += MIB / 8 / (size_t)stress_factor) {
    gw_config_set_memory_limit(config, limit);
    gw_error* error = gw_vm_new(config, &vm);
    if (error) FAILS(error, GW_ERROR_OUT_OF_MEMORY, "memory limit");
  }
  gw_config_free(config);
}

static atomic_int waiting, timed_out, given_up;

// ZGC needs no object to move, and so reaches the end of the heap.
static void* fill_the_heap(void* vm) {
  gw_method fill = method(vm, "Hog#fill");
  waiting++;
  AWAIT(waiting == 0);
  gw_error* error = gw_call_within(vm, 300 * MS, fill, NO_ARGS, NULL);
  CHECK(gw_error_get_kind(error) == GW_ERROR_TIMEOUT || is_for_lack_of_memory(error));
  gw_error_free(error);
  timed_out++;
  error = gw_collect(vm);
  if (error) FAILS(error, GW_ERROR_INTERRUPTED, "");
  given_up++;
  return NULL;
}

TEST(a_wait_for_a_held_array_can_be_ended) {
  gw_vm* vm = new_vm_with("-Xmx8m");
  pthread_t threads[] = {spawn(fill_the_heap, vm), spawn(fill_the_heap, vm)};
  AWAIT(waiting == 2);
  gw_local array;
  void* elements;
  size_t length;
  OK(gw_array_new(vm, "int", 4, &array));
  OK(gw_array_acquire(vm, array, GW_INT, &elements, &length));
  waiting = 0;
  AWAIT(timed_out == 2);
  for (; given_up < 2; usleep(10000)) OK(gw_interrupt(vm));
  OK(gw_array_release(vm, array));
  for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
  call(vm, "Hog#drop", NO_ARGS);
  call(vm, "Hog#churn", ARGS(gw_int(20000)));
}

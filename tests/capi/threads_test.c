// Guests that look at threads which the host, or the VM, brings and takes away.
#include "harness.h"

static atomic_bool finished;

static void* call_once(void* vm) {
  call(vm, "ThreadPoking#liveBriefly", ARGS(gw_int(4)));
  return NULL;
}

static void* come_and_go(void* vm) {
  for (int way = 0; !finished; way = (way + 1) % 5) {
    pthread_join(spawn(call_once, vm), NULL);
    gw_task task;
    gw_task_state state;
    OK(gw_task_new(vm, method(vm, "ThreadPoking#liveBriefly"), ARGS(gw_int(way)), &task));
    do {
      OK(gw_task_resume(vm, task, 20000, &state, NULL));
    } while (state != GW_TASK_DONE);
    OK(gw_task_free(vm, task));
  }
  return NULL;
}

static void ignore_event(gw_vm* vm, void* data, const gw_vm_event* event) {}

TEST(guests_poke_at_host_threads_and_tasks_that_come_and_go) {
  gw_vm* vm = new_vm_with("-Xmx64m");
  OK(gw_on_vm_event(vm, ignore_event, NULL, NULL, NULL));
  OK(gw_class_initialize(vm, "ThreadPoking", 0));
  pthread_t visitor = spawn(come_and_go, vm);
  for (int seed = 0; seed < stress_factor; seed++)
    call(vm, "ThreadPoking#round", ARGS(gw_long(seed), gw_long(800)));
  finished = true;
  pthread_join(visitor, NULL);
}

static void give_the_daemons_work(gw_vm* vm) {
  call(vm, "Hog#awaitFinalizer", NO_ARGS);
  long descriptors = descriptor_count();
  for (int i = 0; i < 20; i++)
    call(vm, "Neighbour#openAndDrop", ARGS(gw_text(GUESTS ".classes/Calls.class")));
  while (descriptor_count() > descriptors) {
    OK(gw_collect(vm));
    usleep(10000);
  }
}

TEST(idle_daemons_need_no_thread_and_work_again_later) {
  if (GW_SANITIZED) return;  // It has threads of its own. ThreadPoking covers the same path.
  gw_vm* vm = new_vm();
  give_the_daemons_work(vm);
  AWAIT(thread_count() == 1);
  CHECK(call(vm, "Neighbour#daemonsAreAliveAndRefuseToStart", NO_ARGS).as.z);
  give_the_daemons_work(vm);
}

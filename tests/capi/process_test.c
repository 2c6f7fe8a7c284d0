// VMs among each other, and in the host's process.
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "harness.h"

static void* make_vm(void* unused) {
  gw_vm* vm = new_vm();
  CHECK_EQ(call(vm, "Calls#next", NO_ARGS).as.i, 8);
  return vm;
}

TEST(vms_are_made_on_any_thread_and_share_nothing) {
  pthread_t makers[4];
  for (size_t i = 0; i < COUNT(makers); i++) makers[i] = spawn(make_vm, NULL);
  for (size_t i = 0; i < COUNT(makers); i++) {
    void* vm;
    pthread_join(makers[i], &vm);
    CHECK_EQ(call(vm, "Calls#next", NO_ARGS).as.i, 9);
    OK(gw_vm_free(vm));
  }
}

TEST(idle_vms_hold_few_mappings_no_thread_and_one_descriptor_for_their_jar) {
  enum { VMS = 10 };
  OK(gw_vm_free(make_vm(NULL)));
  long mappings = mapping_count(), descriptors = descriptor_count();
  for (int i = 0; i < VMS; i++) {
    gw_config* config = new_config();
    if (i % 2) gw_config_add_option(config, "--class-path=" GUESTS);
    call(start(config), "Calls#next", NO_ARGS);
  }
  CHECK_FOOTPRINT(mapping_count() - mappings <= 30 * VMS);
  CHECK_EQ(descriptor_count(), descriptors + 1);
  AWAIT(GW_SANITIZED || thread_count() == 1);
}

static atomic_bool in_host, host_returned;

HOST_FUNCTION(linger) {
  in_host = true;
  usleep(100000);
  host_returned = true;
  return NULL;
}

static void* call_until_freed(void* vm) {
  FAILS_FATALLY(attempt(vm, "Natives#observe", NO_ARGS), GW_ERROR_INTERRUPTED, "being freed");
  return NULL;
}

TEST(freeing_stops_calls_and_waits_for_host_code) {
  gw_vm* vm = new_vm();
  bind_function(vm, "Natives#act", linger, NULL);
  pthread_t caller = spawn(call_until_freed, vm);
  AWAIT(in_host);
  OK(gw_vm_free(vm));
  CHECK(host_returned);
  pthread_join(caller, NULL);
}

static void ignore_event(gw_vm* vm, void* data, const gw_gc_event* event) {}

static void live_once(int round) {
  static const char* const kWays[] = {"loop",  "sleep",           "wait",       "park",
                                      "queue", "holding monitor", "initialiser"};
  gw_vm* vm = new_vm();
  call(vm, "Outside#open", ARGS(gw_text(GUESTS ".classes/Calls.class")));
  gw_value way = gw_text(kWays[round / 4 % COUNT(kWays)]);
  if (round % 4 == 1) {
    call(vm, "Stuck#runOnThread", &way, 1);
    usleep(500);
  } else if (round % 4 == 2) {
    gw_task task;
    OK(gw_task_new(vm, method(vm, "Stuck#run"), &way, 1, &task));
    OK(gw_task_resume(vm, task, MS, &(gw_task_state){0}, NULL));
  } else if (round % 4 == 3) {
    OK(gw_on_gc(vm, ignore_event, NULL, NULL, NULL));
    call(vm, "Hog#keep", ARGS(gw_int(1000)));
    OK(gw_collect(vm));
  }
  OK(gw_vm_free(vm));
}

TEST(churn_leaves_memory_threads_and_descriptors_flat) {
  enum { WARM_UP = 56, ROUNDS = 200 };
  mallopt(M_ARENA_MAX, 1);  // More would come and go with the threads' timing.
  long descriptors = descriptor_count();
  for (int round = 0; round < WARM_UP; round++) live_once(round);
  long mappings = mapping_count(), memory = private_kib();
  size_t allocated = mallinfo2().uordblks;
  for (int round = 0; round < ROUNDS * stress_factor; round++) live_once(round);
  fprintf(stderr, "# growth: %ld KiB private, %ld bytes of malloc, %ld mappings\n",
          private_kib() - memory, (long)(mallinfo2().uordblks - allocated),
          mapping_count() - mappings);
  AWAIT(GW_SANITIZED || thread_count() == 1);
  CHECK_EQ(descriptor_count(), descriptors);
  // The C library keeps some stacks and small blocks for reuse.
  CHECK_FOOTPRINT(mapping_count() <= mappings + 16);
  CHECK_FOOTPRINT(private_kib() <= memory + 2048);
  CHECK(mallinfo2().uordblks <= allocated + (64 << 10));
}

TEST(a_forked_child_needs_a_new_vm) {
  gw_vm* vm = new_vm();
  gw_method next = method(vm, "Calls#next");
  call(vm, "Stuck#runOnThread", ARGS(gw_text("loop")));
  OK(gw_call_within(vm, 50 * GW_SECOND, next, NO_ARGS, NULL));
  if (fork() == 0) {
    MISUSE(gw_call(vm, next, NO_ARGS, NULL), "fork");
    MISUSE(gw_interrupt(vm), "fork");
    MISUSE(gw_vm_free(vm), "fork");
    gw_vm* fresh = make_vm(NULL);
    call(fresh, "Stuck#runOnThread", ARGS(gw_text("loop")));
    OK(gw_collect(fresh));
    FAILS(attempt_within(fresh, 50 * MS, "Stuck#branch", ARGS(gw_int(200))), GW_ERROR_TIMEOUT, "");
    OK(gw_vm_free(fresh));
    _exit(0);
  }
  int status;
  CHECK(wait(&status) > 0 && status == 0);
  OK(gw_call(vm, next, NO_ARGS, NULL));
}

static void* work_hard(void* unused) {
  gw_vm* vm = new_vm_with("-Xmx16m");
  call(vm, "Hog#churn", ARGS(gw_int(50000)));
  call(vm, "Hog#runThread", ARGS(gw_text("worker")));
  OK(gw_collect(vm));
  FAILS(attempt(vm, "Calls#recurse", ARGS(gw_int(0))), GW_ERROR_EXCEPTION, "StackOverflowError");
  FAILS(attempt(vm, "Calls#sum", ARGS(gw_null())), GW_ERROR_EXCEPTION, "NullPointerException");
  OK(attempt_within(vm, 50 * GW_SECOND, "Calls#next", NO_ARGS));
  OK(gw_vm_free(vm));
  return NULL;
}

struct process_state {
  void (*handlers[NSIG])(int);
  bool blocked[NSIG];
  struct rlimit limits[RLIM_NLIMITS];
  char folder[512], locale[64];
};

static void capture(struct process_state* state) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0) state->handlers[number] = action.sa_handler;
    state->blocked[number] = sigismember(&mask, number) == 1;
  }
  for (int i = 0; i < RLIM_NLIMITS; i++) getrlimit(i, &state->limits[i]);
  CHECK(getcwd(state->folder, sizeof state->folder));
  snprintf(state->locale, sizeof state->locale, "%s", setlocale(LC_ALL, NULL));
}

TEST(the_process_is_left_as_it_was) {
  static struct process_state before, after;
  setenv("LC_ALL", "C.UTF-8", 1);
  capture(&before);
  work_hard(NULL);
  gw_config* config = new_config();
  gw_config_set_working_directory(config, scratch_folder());
  call(start(config), "Outside#random", NO_ARGS);
  capture(&after);
  CHECK(memcmp(&before, &after, sizeof before) == 0);
}

TEST(a_host_thread_needs_only_64_kib_of_stack) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  CHECK_EQ(pthread_attr_setstacksize(&attributes, 64 << 10), 0);
  pthread_t thread;
  CHECK_EQ(pthread_create(&thread, &attributes, work_hard, NULL), 0);
  pthread_join(thread, NULL);
}

// The compiler keeps every promise to a host.
#include <errno.h>
#include <glob.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "harness.h"

enum { TURNS = 300000, COUNTED = 1706785534 };

static void count_compiled(gw_vm* vm, void* count, const gw_vm_event* event) {
  if (event->kind == GW_METHOD_COMPILED && strncmp(event->name, "Hot", 3) == 0) count_up(count);
}

// With a low threshold, and on the guest's own threads, so that a test knows what is compiled.
static gw_config* eager_config(void) {
  gw_config* config = new_config();
  gw_config_add_option(config, "-Xbatch");
  gw_config_add_option(config, "-XX:CompileThreshold=50");
  return config;
}

static void check_count(gw_vm* vm) {
  CHECK_EQ(call(vm, "Hot#count", ARGS(gw_int(TURNS))).as.i, COUNTED);
}

// The resident KiB of machine code, which is the only shared memory that can be executed.
static long code_kib(long* mappings) {
  FILE* maps = fopen("/proc/self/smaps", "r");
  long total = 0;
  bool is_code = false;
  *mappings = 0;
  for (char line[8192]; fgets(line, sizeof line, maps);) {
    char access[5];
    if (sscanf(line, "%*x-%*x %4s", access) == 1) {
      CHECK(!strstr(access, "wx"));
      *mappings += is_code = strcmp(access, "r-xs") == 0;
    }
    if (is_code && strncmp(line, "Rss:", 4) == 0) total += atol(line + 4);
  }
  fclose(maps);
  return total;
}

static long code_mappings(void) {
  long mappings;
  code_kib(&mappings);
  return mappings;
}

static long compiler_threads(void) {
  glob_t names;
  long count = 0;
  CHECK_EQ(glob("/proc/self/task/*/comm", 0, NULL, &names), 0);
  for (size_t i = 0; i < names.gl_pathc; i++) {
    char name[32] = "";
    FILE* file = fopen(names.gl_pathv[i], "r");
    if (!file) continue;
    count += fgets(name, sizeof name, file) && strcmp(name, "gw-compiler\n") == 0;
    fclose(file);
  }
  globfree(&names);
  return count;
}

TEST(a_host_hears_of_compiled_methods_and_xint_is_for_one_vm) {
  static atomic_int compiled, interpreted;
  gw_vm *plain = new_vm_with("-Xint"), *vm = new_vm();
  OK(gw_on_vm_event(plain, count_compiled, &interpreted, NULL, NULL));
  OK(gw_on_vm_event(vm, count_compiled, &compiled, NULL, NULL));
  check_count(plain);
  CHECK_EQ(code_mappings(), 0);
  check_count(vm);
  AWAIT(compiled > 0);
  CHECK_EQ(interpreted, 0);
  CHECK_EQ(code_mappings(), 1);
  OK(gw_vm_free(vm));
  CHECK_EQ(code_mappings(), 0);
}

static void* interrupt_soon(void* vm) {
  usleep(20000);
  OK(gw_interrupt(vm));
  return NULL;
}

TEST(limits_interrupts_and_slices_reach_machine_code) {
  gw_vm* vm = start(eager_config());
  for (int way = 0; way < 3; way++) {
    for (int i = 0; i < 100; i++) call(vm, "Hot#run", ARGS(gw_int(way), gw_int(30)));
    gw_value endless[] = {gw_int(way), gw_int(INT32_MAX)};
    FAILS(attempt_within(vm, 5 * MS, "Hot#run", endless, 2), GW_ERROR_TIMEOUT, "");

    gw_task task;
    gw_task_state state;
    OK(gw_task_new(vm, method(vm, "Hot#run"), endless, 2, &task));
    for (int slice = 0; slice < 10; slice++) {
      OK(gw_task_resume(vm, task, MS, &state, NULL));
      CHECK_EQ(state, GW_TASK_READY);
      OK(gw_collect(vm));
    }
    OK(gw_task_free(vm, task));

    pthread_t interrupter = spawn(interrupt_soon, vm);
    gw_error* error = attempt_within(vm, GW_SECOND, "Hot#run", endless, 2);
    pthread_join(interrupter, NULL);
    // The interrupt may have come before the call, on a busy machine.
    CHECK(error && !gw_error_is_fatal(error));
    gw_error_free(error);
  }
}

static volatile sig_atomic_t ticks;

static void tick(int number) {
  volatile char scratch[4096];
  for (size_t i = 0; i < sizeof scratch; i++) scratch[i] = -1;
  ticks++;
}

TEST(machine_code_needs_no_signal_and_survives_the_hosts) {
  const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  struct sigaction before[COUNT(faults)], after;
  for (size_t i = 0; i < COUNT(faults); i++) sigaction(faults[i], NULL, &before[i]);
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
  gw_vm* vm = start(eager_config());
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  while (ticks < 50) {
    check_count(vm);
    CHECK_EQ(call(vm, "Hot#branch", ARGS(gw_int(18))).as.i, 1 << 18);
  }
  setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
  for (size_t i = 0; i < COUNT(faults); i++) {
    sigaction(faults[i], NULL, &after);
    CHECK(after.sa_handler == before[i].sa_handler);
  }
}

TEST(a_vm_interprets_where_the_system_refuses_machine_code) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(rules), rules}) == 0);
  check_count(start(eager_config()));
  check_count(new_vm());
  CHECK_EQ(code_mappings(), 0);
}

TEST(vms_share_a_few_compiler_threads_which_leave_when_idle) {
  static atomic_int compiled[40];
  const long threads_before = thread_count();
  gw_vm* vms[COUNT(compiled)];
  for (size_t i = 0; i < COUNT(vms); i++) {
    gw_config* config = new_config();
    gw_config_add_option(config, "-XX:+BackgroundCompilation");
    vms[i] = start(config);
    OK(gw_on_vm_event(vms[i], count_compiled, &compiled[i], NULL, NULL));
  }
  CHECK_EQ(compiler_threads(), 0);
  long most = 0;  // A new thread is counted only once it has given itself its name.
  for (size_t i = 0; i < COUNT(vms) || most == 0; i++) {
    call(vms[i % COUNT(vms)], "Hot#count", ARGS(gw_int(10000)));
    const long now = compiler_threads();
    if (now > most) most = now;
  }
  CHECK(most <= 8);
  for (size_t i = 0; i < COUNT(vms); i++) AWAIT(compiled[i] > 0);
  AWAIT(compiler_threads() == 0 && (GW_SANITIZED || thread_count() == threads_before));
}

TEST(statistics_show_the_compilers_time_and_code) {
  gw_vm* vm = start(eager_config());
  call(vm, "Hot#count", ARGS(gw_int(100000)));
  CHECK(stats_of(vm).processor_time.compilation > 0 && stats_of(vm).memory.machine_code > 0);
}

TEST(a_vm_can_be_freed_while_it_is_being_compiled_for) {
  for (int i = 0; i < 30 * stress_factor; i++) {
    gw_vm* vm = new_vm_with("-XX:CompileThreshold=5");
    gw_error_free(
        attempt_within(vm, (1 + i % 10) * MS, "Hot#flood", ARGS(gw_int(9), gw_boolean(0))));
    OK(gw_vm_free(vm));
    CHECK_EQ(compiler_threads(), 0);
  }
}

TEST(machine_code_goes_with_its_loader) {
  gw_vm* vm = start(eager_config());
  long mappings;
  call(vm, "Hot#flood", ARGS(gw_int(300), gw_boolean(false)));
  OK(gw_collect(vm));
  const size_t before = stats_of(vm).committed;
  call(vm, "Hot#flood", ARGS(gw_int(300), gw_boolean(true)));
  const long full = code_kib(&mappings);
  CHECK(full > 500 && stats_of(vm).committed > before + (size_t)500 * 1024);
  call(vm, "Hot#drop", NO_ARGS);
  while (code_kib(&mappings) > full - 500) OK(gw_collect(vm));
}

TEST(a_flood_of_hot_methods_and_invalidations_stays_within_the_limit) {
  const size_t limit = 12 * MIB;
  const long before = private_kib();
  gw_config* config = eager_config();
  gw_config_set_memory_limit(config, limit);
  gw_vm* vm = start(config);
  long mappings;
  for (int round = 0; round < 10 * stress_factor; round++) {
    CHECK_EQ(call(vm, "Hot#flood", ARGS(gw_int(100), gw_boolean(false))).as.i, 100 * 4 * 108);
    CHECK(stats_of(vm).committed <= limit);
    CHECK_FOOTPRINT(private_kib() - before + code_kib(&mappings) < (long)(limit / 1024) + 2048);
  }
  // Code gives way to what the guest keeps.
  gw_error* error = attempt(vm, "Hot#flood", ARGS(gw_int(INT32_MAX), gw_boolean(true)));
  CHECK(is_for_lack_of_memory(error));
  gw_error_free(error);
  CHECK(stats_of(vm).committed <= limit);
  call(vm, "Hot#drop", NO_ARGS);
  check_count(vm);
}

HOST_FUNCTION(keep_trace) {
  free(*(char**)data);
  return gw_mixed_trace(data);
}

TEST(the_compiler_leaves_the_reserve_to_a_handler) {
  const char* const kinds[] = {"buffers", "deflaters", "inflaters"};
  for (size_t i = 0; i < COUNT(kinds); i++) {
    gw_config* config = eager_config();
    gw_config_set_memory_limit(config, 9 * MIB + i * 300000);
    gw_vm* vm = start(config);
    CHECK_EQ(call(vm, "Hoards#overflowAndWork", ARGS(gw_text(kinds[i]))).as.i, 2);
    OK(gw_vm_free(vm));
  }
}

TEST(a_mixed_trace_marks_compiled_frames) {
  char* trace = NULL;
  gw_config* config = eager_config();
  gw_config_add_option(config, "-XX:ExitStressInterval=0");
  gw_config_add_option(config, "-XX:DisablePasses=speculate");
  gw_vm* vm = start(config);
  bind_function(vm, "Hot#observe", keep_trace, &trace);
  call(vm, "Hot#callHost", NO_ARGS);
  CHECK_HAS(trace,
            "  j  Hot.observe(Native Method)\n  J  Hot.observed(Hot.java:20)\n  J  Hot.caller(");
  CHECK_HAS(strstr(trace, "Hot.callHost"), "  C  gw_call");
  free(trace);
}

TEST(a_guest_can_tell_whether_it_is_compiled) {
  const char* const kModes[][2] = {{"-Xshare:on", "mixed mode"}, {"-Xint", "interpreted mode"}};
  for (size_t i = 0; i < COUNT(kModes); i++) {
    gw_vm* vm = new_vm_with(kModes[i][0]);
    CHECK_HAS(text_of(vm, call(vm, "Stamped#property", ARGS(gw_text("java.vm.info")))),
              kModes[i][1]);
  }
}

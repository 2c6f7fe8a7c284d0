// Files in a process with limits, closed pipes and leases. Each signal here would end the test.
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "harness.h"

static gw_config* config_in_scratch_folder(void) {
  CHECK_EQ(chdir(scratch_folder()), 0);
  gw_config* config = new_config();
  gw_config_allow_path(config, ".", GW_READ_WRITE);
  return config;
}

static int new_file(const char* name, off_t size) {
  int file = open(name, O_RDWR | O_CREAT, 0600);
  CHECK_EQ(ftruncate(file, size), 0);
  return file;
}

static void limit_file_size(rlim_t bytes) {
  signal(SIGXFSZ, SIG_DFL);
  struct rlimit limit;
  CHECK_EQ(getrlimit(RLIMIT_FSIZE, &limit), 0);
  limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
  CHECK_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

TEST(a_guest_that_passes_the_file_size_limit_gets_an_exception) {
  gw_config* config = config_in_scratch_folder();
  gw_config_allow(config, GW_ALLOW_FILE_MAPPING);
  gw_vm* vm = start(config);
  close(new_file("source", 2 * MIB));
  limit_file_size(MIB);
  const char* ways[] = {"array",       "append",        "length", "position", "gather",
                        "transfer to", "transfer from", "map",    "copy"};
  for (size_t i = 0; i < COUNT(ways); i++) {
    gw_error* error = attempt(vm, "Writes#grow", ARGS(gw_text(ways[i]), gw_int(2 * MIB)));
    // A transfer that has moved something reports how much.
    if (strcmp(ways[i], "transfer from") != 0) CHECK(is_caused_by(error, "File too large"));
    gw_error_free(error);
  }
}

TEST(logs_reports_and_dumps_survive_the_file_size_limit) {
  gw_config* config = config_in_scratch_folder();
  gw_config_add_option(config, "-Xlog:gc:file=log");
  gw_config_add_option(config, "-XX:GCReport=report.html");
  gw_vm* vm = start(config);
  limit_file_size(1);
  OK(gw_collect(vm));
  gw_error* dump = gw_heap_dump(vm, "heap.hprof");
  OK(gw_vm_free(vm));
  limit_file_size(RLIM_INFINITY);
  CHECK(is_caused_by(dump, "File too large"));
  gw_error_free(dump);
}

TEST(a_log_on_a_closed_pipe_is_dropped) {
  signal(SIGPIPE, SIG_DFL);
  int ends[2];
  CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
  gw_vm* vm = new_vm_with("-Xlog:gc");
  OK(gw_collect(vm));

  // A signal that the host was keeping for itself stays.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  raise(SIGPIPE);
  OK(gw_collect(vm));
  CHECK(sigpending(&signals) == 0 && sigismember(&signals, SIGPIPE));
  OK(gw_vm_free(vm));
}

TEST(a_large_append_needs_no_room_for_a_copy) {
  gw_config* config = config_in_scratch_folder();
  gw_config_add_option(config, "-Xmx64m");
  gw_config_set_memory_limit(config, 64 * MIB);
  close(new_file("source", 0));
  call(start(config), "Writes#grow", ARGS(gw_text("append"), gw_int(34 * MIB)));
  struct stat status;
  CHECK(stat("grown", &status) == 0 && status.st_size == 34 * MIB);
}

static void* give_up_lease_when_asked(void* file) {
  AWAIT(fcntl(*(int*)file, F_GETLEASE) != F_WRLCK);
  CHECK_EQ(fcntl(*(int*)file, F_SETLEASE, F_UNLCK), 0);
  return NULL;
}

TEST(opening_waits_for_a_lease_but_not_past_a_time_limit) {
  gw_vm* vm = start(config_in_scratch_folder());
  int file = new_file("leased", 1);
  CHECK_EQ(call(vm, "Writes#firstByte", ARGS(gw_text("leased"))).as.i, 0);
  signal(SIGIO, SIG_IGN);
  CHECK_EQ(fcntl(file, F_SETLEASE, F_WRLCK), 0);
  pthread_t holder = spawn(give_up_lease_when_asked, &file);
  CHECK_EQ(call(vm, "Writes#firstByte", ARGS(gw_text("leased"))).as.i, 0);
  pthread_join(holder, NULL);

  CHECK_EQ(fcntl(file, F_SETLEASE, F_WRLCK), 0);
  FAILS(attempt_within(vm, 50 * MS, "Writes#firstByte", ARGS(gw_text("leased"))), GW_ERROR_TIMEOUT,
        "");
}

// Runs each of the C API's tests in a child process, and reports in TAP.
// Usage: capi_test [-OPTION | --stress | PART_OF_A_NAME]...
#include <ftw.h>
#include <sys/wait.h>

#include "harness.h"

enum {
  MAX_TESTS = 512,
  MAX_VMS = 2048,
  PATIENCE_SECONDS = GW_SANITIZED ? 300 : 60,
  STRESS_FACTOR = 50
};

static struct {
  const char* name;
  void (*body)(void);
} tests[MAX_TESTS];
static int test_count;
static char scratch[] = "/tmp/gangway test \xc3\xa9-XXXXXX";
int stress_factor = 1;

void add_test(const char* name, void (*body)(void)) {
  CHECK(test_count < MAX_TESTS);
  tests[test_count].name = name;
  tests[test_count++].body = body;
}

const char* scratch_folder(void) { return scratch; }

// The linker sends the tests' calls here, so that the VMs that a test leaves can be freed for it.
// Whatever remains after that is a leak, which a sanitized build reports.
static _Atomic(gw_vm*) living[MAX_VMS];

static void replace_living(gw_vm* before, gw_vm* after) {
  for (size_t i = 0; i < MAX_VMS; i++) {
    if (atomic_compare_exchange_strong(&living[i], &(gw_vm*){before}, after)) return;
  }
}

gw_error* __real_gw_vm_new(const gw_config* config, gw_vm** vm);
gw_error* __wrap_gw_vm_new(const gw_config* config, gw_vm** vm) {
  gw_error* error = __real_gw_vm_new(config, vm);
  if (!error) replace_living(NULL, *vm);
  return error;
}

gw_error* __real_gw_vm_new_from(const gw_template* from, const gw_config* config, gw_vm** vm);
gw_error* __wrap_gw_vm_new_from(const gw_template* from, const gw_config* config, gw_vm** vm) {
  gw_error* error = __real_gw_vm_new_from(from, config, vm);
  if (!error) replace_living(NULL, *vm);
  return error;
}

gw_error* __real_gw_vm_free(gw_vm* vm);
gw_error* __wrap_gw_vm_free(gw_vm* vm) {
  replace_living(vm, NULL);
  gw_error* error = __real_gw_vm_free(vm);
  if (error) replace_living(NULL, vm);
  return error;
}

static int remove_entry(const char* path, const struct stat* status, int type, struct FTW* place) {
  return remove(path);
}

static bool passes(void (*body)(void)) {
  strcpy(strrchr(scratch, '-'), "-XXXXXX");
  CHECK(mkdtemp(scratch));
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    alarm(PATIENCE_SECONDS * stress_factor);
    body();
    for (size_t i = 0; i < MAX_VMS; i++) OK(__real_gw_vm_free(living[i]));
    exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status)) printf("# %s\n", strsignal(WTERMSIG(status)));
  nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  return status == 0;
}

int main(int argc, char** argv) {
  const char* filter = "";
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], "--stress") == 0) {
      stress_factor = STRESS_FACTOR;
    } else if (argv[i][0] == '-') {
      add_option(argv[i]);
    } else {
      filter = argv[i];
    }
  }
  int ran = 0, failed = 0;
  for (int i = 0; i < test_count; i++) {
    if (!strstr(tests[i].name, filter)) continue;
    bool passed = passes(tests[i].body);
    failed += !passed;
    printf("%sok %d - %s\n", passed ? "" : "not ", ++ran, tests[i].name);
  }
  printf("1..%d\n", ran);
  return failed > 0 || ran == 0;
}

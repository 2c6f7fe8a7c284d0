// Hosts that change what the system or the processor does for their process.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <xmmintrin.h>

#include "harness.h"

enum { FLUSH_TO_ZERO = 0x8000, ROUND_UP = 0x4000, DENORMALS_ARE_ZERO = 0x40 };
enum { ODD_MODES = FLUSH_TO_ZERO | ROUND_UP | DENORMALS_ARE_ZERO };

static void set_odd_modes(void) { _mm_setcsr(_mm_getcsr() | ODD_MODES); }

HOST_FUNCTION(disturb) {
  set_odd_modes();
  return NULL;
}

HOST_FUNCTION(disturb_and_call_back) {
  set_odd_modes();
  CHECK(call(vm, "Neighbour#boolean computesAsJava()", NO_ARGS).as.z);
  CHECK_EQ(_mm_getcsr() & ODD_MODES, ODD_MODES);
  *result = gw_null();
  return NULL;
}

static void disturb_output(void* data, gw_stream stream, const char* bytes, size_t length) {
  set_odd_modes();
}

TEST(callbacks_do_not_change_how_java_computes) {
  gw_config* config = new_config();
  gw_config_set_output(config, disturb_output, NULL, NULL);
  gw_vm* vm = start(config);
  bind_function(vm, "Neighbour#void disturb()", disturb, NULL);
  bind_function(vm, "Neighbour#disturbWith", disturb_and_call_back, NULL);
  for (int callback = 0; callback < 3; callback++) {
    CHECK(call(vm, "Neighbour#computesAsJavaAfter", ARGS(gw_int(callback))).as.z);
    CHECK_EQ(_mm_getcsr() & ODD_MODES, 0);
  }
}

// For the calling thread, and those that it starts.
static void deny_membarrier(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = {COUNT(rules), rules};
  CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
  CHECK(syscall(SYS_membarrier, 0, 0, 0) == -1);
}

TEST(vms_do_without_membarrier_whenever_it_is_denied) {
  if (!GW_SANITIZED) add_option("-XX:+VerifyAfterGC");  // There it would take minutes.
  gw_vm* earlier = new_vm_with("-Xmx48m");
  deny_membarrier();
  CHECK(call(earlier, "Neighbour#shuffle", NO_ARGS).as.z);
  CHECK(call(new_vm_with("-Xmx48m"), "Neighbour#shuffle", NO_ARGS).as.z);
}

static int64_t process_nanos(gw_vm* vm) { return call(vm, "Neighbour#processNanos", NO_ARGS).as.j; }

TEST(a_guest_sees_only_its_own_processor_time) {
  const int64_t burnt = 300 * MS;
  gw_vm *quiet = new_vm(), *busy = new_vm();

  process_nanos(quiet);
  int64_t quiet_before = process_nanos(quiet);
  int64_t thread_before = call(quiet, "Neighbour#threadNanos", NO_ARGS).as.j;
  int64_t busy_before = process_nanos(busy);
  call(busy, "Neighbour#void burn(long)", ARGS(gw_long(burnt / 2)));
  call(busy, "Neighbour#burnOnThread", ARGS(gw_long(burnt / 2)));
  CHECK(process_nanos(busy) - busy_before >= burnt);
  CHECK(process_nanos(quiet) - quiet_before < burnt / 3);
  CHECK(call(quiet, "Neighbour#threadNanos", NO_ARGS).as.j - thread_before < burnt / 3);
}

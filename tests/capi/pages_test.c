// Hosts that lock their memory, limit their data, or run where huge pages are the default.
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "harness.h"

static long status_kib(const char* name) {
  FILE* status = fopen("/proc/self/status", "r");
  long kib = -1;
  for (char line[256]; fgets(line, sizeof line, status);) {
    if (strncmp(line, name, strlen(name)) == 0) kib = strtol(line + strlen(name), NULL, 10);
  }
  fclose(status);
  return kib;
}

static void set_limit(int resource, rlim_t bytes) {
  struct rlimit limit;
  getrlimit(resource, &limit);
  limit.rlim_cur = bytes;
  CHECK_EQ(setrlimit(resource, &limit), 0);
}

// A sanitizer's mlockall does nothing, and without privilege a process may lock only a few MiB.
static bool may_lock_memory(void) {
  const size_t bytes = (size_t)16 << 30;
  void* probe = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, -1, 0);
  if (probe != MAP_FAILED) munmap(probe, bytes);
  if (probe == MAP_FAILED) fprintf(stderr, "# this process may not lock its memory\n");
  return !GW_SANITIZED && probe != MAP_FAILED;
}

static void check_locked_vm(int flags, bool lock_first) {
  if (!may_lock_memory()) return;
  CHECK_EQ(mlockall(flags), 0);
  if (!lock_first) CHECK_EQ(munlockall(), 0);
  const long before = status_kib("RssAnon:");
  gw_vm* vm = new_vm();
  if (!lock_first) CHECK_EQ(mlockall(flags), 0);
  // Gigabytes are reserved.
  CHECK(status_kib("RssAnon:") - before < (lock_first ? 2 : 16) << 10);

  CHECK_EQ(call(vm, "Churner#staleElements", NO_ARGS).as.i, 0);
  call(vm, "Churner#keepArrays", ARGS(gw_int(128)));
  const long full = status_kib("RssAnon:");
  call(vm, "Churner#dropAll", NO_ARGS);
  OK(gw_collect(vm));
  CHECK(status_kib("RssAnon:") < full - (64 << 10));
  CHECK_EQ(call(vm, "Churner#staleElements", NO_ARGS).as.i, 0);
}

TEST(memory_locked_before_the_vm) { check_locked_vm(MCL_CURRENT | MCL_FUTURE, true); }
TEST(memory_locked_after_the_vm) { check_locked_vm(MCL_CURRENT | MCL_FUTURE, false); }
TEST(memory_locked_on_fault_before_the_vm) {
  check_locked_vm(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT, true);
}
TEST(memory_locked_on_fault_after_the_vm) { check_locked_vm(MCL_CURRENT | MCL_ONFAULT, false); }

// Of the anonymous mappings that the kernel may give huge pages, where that is its default.
static long kib_open_to_huge_pages(void) {
  FILE* maps = fopen("/proc/self/smaps", "r");
  long total = 0, size = 0;
  for (char line[512]; fgets(line, sizeof line, maps);) {
    if (strncmp(line, "Size:", 5) == 0) size = strtol(line + 5, NULL, 10);
    // Only the VM's anonymous mappings are "nr", that is, without swap set aside.
    if (strncmp(line, "VmFlags:", 8) == 0 && strstr(line, " nr") && !strstr(line, " nh"))
      total += size;
  }
  fclose(maps);
  return total;
}

TEST(a_small_vm_opts_out_of_huge_pages) {
  if (access("/sys/kernel/mm/transparent_hugepage", F_OK) != 0) return;
  const long before = kib_open_to_huge_pages();
  call(new_vm(), "Calls#next", NO_ARGS);
  CHECK_FOOTPRINT(kib_open_to_huge_pages() == before);
}

TEST(reserved_addresses_do_not_count_as_data) {
  if (GW_SANITIZED) return;  // Its shadow memory does.
  set_limit(RLIMIT_DATA, (status_kib("VmData:") << 10) + 200 * MIB);
  for (int i = 0; i < 10; i++) call(new_vm(), "Calls#next", NO_ARGS);
  gw_vm* vm = new_vm_with("-Xmx16m");
  call(vm, "Churner#makeGarbage", ARGS(gw_int(100000)));
}

TEST(errors_name_the_limit_that_the_process_has_met) {
  if (GW_SANITIZED) return;
  gw_config* config = new_config();
  gw_vm* vm = new_vm();
  gw_vm* refused;
  call(vm, "Churner#makeGarbage", ARGS(gw_int(1)));

  set_limit(RLIMIT_AS, (status_kib("VmSize:") << 10) + 1500 * MIB);
  FAILS(gw_vm_new(config, &refused), GW_ERROR_OUT_OF_MEMORY, "ulimit -v");
  set_limit(RLIMIT_AS, RLIM_INFINITY);
  set_limit(RLIMIT_DATA, (status_kib("VmData:") << 10) + 3 * MIB);
  FAILS(gw_vm_new(config, &refused), GW_ERROR_OUT_OF_MEMORY, "ulimit -d");
  gw_config_free(config);

  set_limit(RLIMIT_DATA, (status_kib("VmData:") << 10) + 100 * MIB);
  FAILS(attempt(vm, "Churner#keepArrays", ARGS(gw_int(200))), GW_ERROR_OUT_OF_MEMORY, "ulimit -d");
  call(vm, "Churner#dropAll", NO_ARGS);
  call(vm, "Churner#makeGarbage", ARGS(gw_int(300000)));
}

TEST(only_the_first_vms_spend_mappings_on_growing_in_steps) {
  enum { FIRST = 10, SAMPLE = 20 };
  if (GW_SANITIZED) return;  // It has too few addresses.
  for (int i = 0; i < FIRST; i++) new_vm();
  const long first = mapping_count();
  for (int i = 0; i < SAMPLE; i++) new_vm();
  CHECK(mapping_count() - first <= 10 * SAMPLE);
}

// The VMs of a process keep one copy of the class files that they have in common.
#include <glob.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "harness.h"

// What the process's pool of class files takes, or -1 if there is none.
static long pool_kib(void) {
  glob_t descriptors;
  long kib = -1;
  CHECK_EQ(glob("/proc/self/fd/*", 0, NULL, &descriptors), 0);
  for (size_t i = 0; i < descriptors.gl_pathc; i++) {
    char target[256] = "";
    struct stat status;
    if (readlink(descriptors.gl_pathv[i], target, sizeof target - 1) > 0 &&
        strstr(target, "gangway-classes") && stat(descriptors.gl_pathv[i], &status) == 0) {
      CHECK_EQ(kib, -1);
      kib = status.st_blocks / 2;
    }
  }
  globfree(&descriptors);
  return kib;
}

static gw_vm* parse_in(gw_vm* vm) {
  CHECK_HAS(text_of(vm, call(vm, "Wide#parse", ARGS(gw_text("<a>to<b>get</b>her</a>")))),
            "together");
  return vm;
}

static void check_names(gw_vm* vm) {
  CHECK_HAS(text_of(vm, call(vm, "Wide#describeParser", NO_ARGS)),
            "DocumentBuilderImpl.newDocument()");
}

TEST(vms_share_class_files_and_each_is_charged_for_them) {
  gw_vm* first = new_vm();
  CHECK_EQ(pool_kib(), -1);
  parse_in(first);
  const long one = pool_kib();
  CHECK(one > 500);
  gw_vm* second = parse_in(new_vm());
  CHECK(pool_kib() < one + one / 10);
  CHECK(stats_of(second).memory.classes > stats_of(first).memory.classes / 10 * 9);
  OK(gw_vm_free(first));
  check_names(second);
  OK(gw_vm_free(second));
  CHECK_EQ(pool_kib(), -1);
}

TEST(shared_class_files_go_with_their_last_vm) {
  gw_vm* staying = parse_in(new_vm());
  const long before = pool_kib();
  for (int round = 0; round < 3; round++) {
    gw_vm* passing = parse_in(new_vm());
    CHECK_HAS(text_of(passing, call(passing, "Wide#makeKey", NO_ARGS)), "RSA");
    CHECK(pool_kib() > before + 200);
    OK(gw_vm_free(passing));
    CHECK(pool_kib() < before + 50);
  }
  check_names(staying);
}

TEST(a_tenant_keeps_the_class_files_of_its_template) {
  gw_vm *source = parse_in(new_vm()), *tenant;
  gw_template* from;
  OK(gw_template_new(source, &from));
  OK(gw_vm_free(source));
  OK(gw_vm_new_from(from, NULL, &tenant));
  gw_template_free(from);
  CHECK_HAS(text_of(tenant, call(tenant, "Wide#makeKey", NO_ARGS)), "RSA");
  check_names(tenant);
  OK(gw_vm_free(tenant));
  CHECK_EQ(pool_kib(), -1);
}

TEST(a_vm_keeps_its_own_class_files_where_the_pool_cannot_grow) {
  struct rlimit limit;
  CHECK_EQ(getrlimit(RLIMIT_FSIZE, &limit), 0);
  CHECK_EQ(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, limit.rlim_max}), 0);
  gw_vm* vm = parse_in(new_vm());
  CHECK_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
  CHECK(pool_kib() <= 100);
  check_names(vm);
}

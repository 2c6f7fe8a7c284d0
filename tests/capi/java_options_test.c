// What the options that come from `java` mean in a host.
#include <sys/wait.h>

#include "harness.h"

static gw_config* config_that_exits_when_full(void) {
  gw_config* config = config_with("-XX:+ExitOnOutOfMemoryError");
  gw_config_add_option(config, "-Xmx8m");
  // The VM says why it ends on standard output, which carries the results of the tests.
  CHECK(freopen("/dev/null", "w", stdout) != NULL);
  return config;
}

TEST(exit_on_out_of_memory_ends_only_the_vm) {
  gw_vm* vm = start(config_that_exits_when_full());
  FAILS_FATALLY(attempt(vm, "Hog#fill", NO_ARGS), GW_ERROR_EXIT, "code 3");
  OK(gw_vm_free(vm));
}

TEST(exit_on_out_of_memory_ends_the_process_if_that_is_granted) {
  const pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    gw_config* config = config_that_exits_when_full();
    gw_config_allow(config, GW_ALLOW_EXIT);
    gw_error_free(attempt(start(config), "Hog#fill", NO_ARGS));
    _exit(0);
  }
  int status = 0;
  CHECK_EQ(waitpid(child, &status, 0), child);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 3);
}

TEST(the_boot_class_path_and_the_module_path_need_trust) {
  const char* options[] = {"-Xbootclasspath/a:.", "--module-path=."};
  for (size_t i = 0; i < COUNT(options); i++) {
    gw_config* config = config_with(options[i]);
    gw_vm* vm = NULL;
    FAILS(gw_vm_new(config, &vm), GW_ERROR_DENIED, "GW_ALLOW_TRUSTED");
    gw_config_free(config);
  }
}

TEST(a_host_takes_no_options_from_the_environment) {
  setenv("JAVA_TOOL_OPTIONS", "-XX:+Bogus", 1);
  OK(gw_vm_free(new_vm()));
}

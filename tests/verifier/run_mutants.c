/* Whatever passes the verifier must be safe to run. Prints how many mutants ran.
 *   run_mutants CLASS_PATH JAR COUNT */
#include <stdio.h>
#include <stdlib.h>

#include "runtime/include/gangway.h"

static void Must(gw_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "run_mutants: %s\n", gw_error_text(error));
  exit(1);
}

static void Discard(void* data, gw_stream stream, const char* bytes, size_t length) {
  (void)data, (void)stream, (void)bytes, (void)length;
}

static gw_vm* Start(const gw_config* config, const char* jar, gw_method* run) {
  gw_vm* vm;
  gw_method open;
  gw_value path = gw_text(jar);
  Must(gw_vm_new(config, &vm));
  Must(gw_find_method(vm, "RunMutant", "void open(String)", &open));
  Must(gw_find_method(vm, "RunMutant", "boolean run(int)", run));
  Must(gw_call(vm, open, &path, 1, NULL));
  return vm;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, argv[1]);
  gw_config_add_option(config, "-Xmx64m");
  gw_config_allow_path(config, argv[2], GW_READ_ONLY);
  gw_config_set_output(config, Discard, NULL, NULL);
  gw_method run;
  gw_vm* vm = Start(config, argv[2], &run);
  int ran = 0;
  for (int seed = atoi(argv[3]); seed-- > 0;) {
    gw_value argument = gw_int(seed);
    gw_value result;
    gw_error* error = gw_call_within(vm, 200 * GW_MILLISECOND, run, &argument, 1, &result);
    ran += error != NULL || result.as.z;
    if (gw_error_is_fatal(error)) {
      Must(gw_vm_free(vm));
      vm = Start(config, argv[2], &run);
    }
    gw_error_free(error);
  }
  Must(gw_vm_free(vm));
  gw_config_free(config);
  printf("%d\n", ran);
  return 0;
}

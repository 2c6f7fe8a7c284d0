/* Runs a main method under a memory limit, with no permission.
 *   hostile_host COLLECTOR MEBIBYTES CLASS_PATH MAIN_CLASS [ARGUMENT]...
 * Prints "ok" or the error, and then how far the process grew, less the files that it maps,
 * in MiB, and what is left of that once the VM is freed, in KiB. */
#include <stdio.h>
#include <stdlib.h>

#include "gangway.h"

static long KibibytesOf(const char* field) {
  char line[256];
  long value = 0;
  FILE* status = fopen("/proc/self/status", "r");
  if (status == NULL) exit(2);
  while (fgets(line, sizeof line, status) != NULL) {
    if (strncmp(line, field, strlen(field)) == 0) value = strtol(line + strlen(field), NULL, 10);
  }
  fclose(status);
  return value;
}

static gw_error* RunMain(gw_vm* vm, const char* main_class, int count, char** words) {
  gw_method main_method;
  gw_local arguments;
  gw_error* error = gw_find_method(vm, main_class, "void main(String[])", &main_method);
  if (error == NULL) error = gw_array_new(vm, "java.lang.String", count, &arguments);
  for (int i = 0; i < count && error == NULL; ++i)
    error = gw_array_set(vm, arguments, i, gw_text(words[i]));
  if (error != NULL) return error;
  gw_value argument = gw_object(arguments);
  return gw_call(vm, main_method, &argument, 1, NULL);
}

int main(int argc, char** argv) {
  if (argc < 5) return 2;
  const long before = KibibytesOf("RssAnon:");
  gw_config* config = gw_config_new();
  gw_config_add_option(config, argv[1]);
  gw_config_set_memory_limit(config, strtoul(argv[2], NULL, 10) << 20);
  gw_config_add_class_path(config, argv[3]);
  gw_vm* vm = NULL;
  gw_error* error = gw_vm_new(config, &vm);
  gw_config_free(config);
  if (error != NULL) return 2;
  error = RunMain(vm, argv[4], argc - 5, argv + 5);
  printf("%.400s\ngrew %ld\n", error == NULL ? "ok" : gw_error_text(error),
         (KibibytesOf("VmHWM:") - KibibytesOf("RssFile:") - before) >> 10);
  gw_error_free(error);
  error = gw_vm_free(vm);
  printf("left %ld\n", KibibytesOf("RssAnon:") - before);
  return error != NULL;
}

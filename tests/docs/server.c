/* Runs a method of Plugin with the grants of the manual. Usage: server JAR DECLARATION */
#include <gangway.h>
#include <stdio.h>
#include <stdlib.h>

static gw_error* lookup(gw_vm* vm, void* data, const gw_value* arguments, size_t count,
                        gw_value* result) {
  char* trace = NULL;
  gw_error* error = gw_mixed_trace(&trace);
  if (!error) puts(trace);
  free(trace);
  return error;
}

int main(int argc, char** argv) {
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, argv[1]);
#include "grants.inc"
  gw_vm* vm;
  gw_method method;
  gw_error* error = gw_vm_new(config, &vm);
  if (!error) error = gw_bind(vm, "Plugin", "void lookup()", lookup, NULL, NULL);
  if (!error) error = gw_find_method(vm, "Plugin", argv[2], &method);
  if (!error) error = gw_call(vm, method, NULL, 0, NULL);
  if (error) puts(gw_error_text(error));
  gw_error_free(error);
  gw_vm_free(vm);
  gw_config_free(config);
  return 0;
}

/* Usage: minimal plugins.jar */
#include <gangway.h>
#include <stdio.h>

int main(int argc, char** argv) {
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, argc > 1 ? argv[1] : "plugins.jar");
  gw_vm* vm;
  gw_method add;
  gw_value sum, arguments[] = {gw_int(2), gw_int(40)};
  gw_error* error = gw_vm_new(config, &vm);
  if (!error) error = gw_find_method(vm, "Adder", "int add(int, int)", &add);
  if (!error) error = gw_call(vm, add, arguments, 2, &sum);
  error ? fprintf(stderr, "%s\n", gw_error_text(error)) : printf("%d\n", sum.as.i);
  gw_error_free(error);
  gw_vm_free(vm);
  gw_config_free(config);
  return error != NULL;
}

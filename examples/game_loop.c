// Gives a script 2 ms of each frame, whatever it is doing.
#include "common.h"

static gw_error* walk_to(gw_vm* vm, void* frame, const gw_value* arguments, size_t count,
                         gw_value* result) {
  printf("frame %d: the guard walks to (%d, %d)\n", *(int*)frame, arguments[0].as.i,
         arguments[1].as.i);
  return NULL;
}

int main(void) {
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, PLUGINS);
  gw_config_add_option(config, "-XX:MaxGCPauseMillis=1");
  gw_vm* vm;
  must(gw_vm_new(config, &vm));
  gw_config_free(config);

  int frame = 0;
  must(gw_bind(vm, "Patrol", "void walkTo(int x, int y)", walk_to, &frame, NULL));
  gw_task script;
  must(gw_task_new(vm, find(vm, "Patrol", "int run()"), NULL, 0, &script));

  gw_value posts;
  double total = 0, longest = 0;
  for (gw_task_state state = GW_TASK_READY; state != GW_TASK_DONE; frame++) {
    double start = now_ms();
    must(gw_task_resume(vm, script, 2 * GW_MILLISECOND, &state, &posts));
    double spent = now_ms() - start;
    total += spent;
    if (spent > longest) longest = spent;
    // Here a game would move its world and draw it.
  }
  printf("The script visited %d posts in %d frames: %.2f ms a frame, and %.2f ms at most\n",
         posts.as.i, frame, total / frame, longest);
  must(gw_vm_free(vm));
  return 0;
}

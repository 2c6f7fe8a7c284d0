// A server loop on one thread, with a VM for each of 100 tenants, which are all made from one
// template. One hogs memory, one spins while catching Throwable, one calls System.exit and one
// waits for I/O. The rest keep answering.
#include <poll.h>

#include "common.h"

enum { TENANTS = 100, REQUESTS_EACH = 3, IO_MS = 20, PATIENCE_SLICES = 100 };

struct tenant {
  gw_vm* vm;
  gw_task request;  // Zero between requests.
  int slices, answered;
  gw_pending* io;
  double io_ready_at;
};

static gw_method handle;  // Every tenant inherits it.

// A real server would start a read here, and complete it from its event loop.
static gw_error* fetch(gw_vm* vm, void* data, const gw_value* arguments, size_t count,
                       gw_value* result) {
  struct tenant* tenant = gw_get_data(vm);
  tenant->io_ready_at = now_ms() + IO_MS;
  return gw_suspend(vm, &tenant->io);
}

// Gives a tenant 1 ms. Returns whether it has more to do.
static bool serve(struct tenant* tenant, int id, bool* all_idle) {
  gw_value answer, argument = gw_int(id);
  gw_task_state state;
  if (!tenant->request.id) must(gw_task_new(tenant->vm, handle, &argument, 1, &tenant->request));
  if (tenant->io && now_ms() >= tenant->io_ready_at) {
    gw_complete(tenant->io, gw_text("sunshine"));
    tenant->io = NULL;
  }
  gw_error* error = gw_task_resume(tenant->vm, tenant->request, GW_MILLISECOND, &state, &answer);
  if (error) {
    printf("tenant %d is evicted: %s\n", id, gw_error_text(error));
    gw_error_free(error);
    return false;
  }
  if (state != GW_TASK_WAITING) *all_idle = false;
  if (state == GW_TASK_READY && ++tenant->slices == PATIENCE_SLICES) {
    must(gw_task_cancel(tenant->vm, tenant->request));
  }
  if (state != GW_TASK_DONE) return true;

  char text[64];
  must(gw_string_read(tenant->vm, answer.as.object, text, sizeof text, NULL));
  if (id == 0 || id == 77) printf("tenant %d: %s\n", id, text);
  must(gw_task_free(tenant->vm, tenant->request));
  tenant->request.id = tenant->slices = 0;
  return ++tenant->answered < REQUESTS_EACH;
}

// Loads the plugin and warms it up, once for all tenants.
static gw_template* prepare(void) {
  gw_vm* vm;
  gw_template* warm;
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, PLUGINS);
  must(gw_vm_new(config, &vm));
  gw_config_free(config);
  must(gw_bind(vm, "Tenant", "String fetch(String)", fetch, NULL, NULL));
  handle = find(vm, "Tenant", "String handle(int)");
  must(gw_call(vm, find(vm, "Tenant", "void warmUp()"), NULL, 0, NULL));
  must(gw_template_new(vm, &warm));
  must(gw_vm_free(vm));
  return warm;
}

int main(void) {
  static struct tenant tenants[TENANTS];
  gw_template* warm = prepare();
  gw_config* config = gw_config_new();
  gw_config_set_memory_limit(config, 16 * MIB);
  for (struct tenant* tenant = tenants; tenant < tenants + TENANTS; tenant++) {
    must(gw_vm_new_from(warm, config, &tenant->vm));
    must(gw_set_data(tenant->vm, tenant, NULL));
  }
  gw_config_free(config);
  gw_template_free(warm);

  int served = 0;
  for (int open = TENANTS; open > 0;) {
    bool all_idle = true;
    for (int id = 0; id < TENANTS; id++) {
      struct tenant* tenant = &tenants[id];
      if (!tenant->vm || serve(tenant, id, &all_idle)) continue;
      must(gw_vm_free(tenant->vm));
      tenant->vm = NULL;
      served += tenant->answered == REQUESTS_EACH;
      open--;
    }
    if (all_idle) poll(NULL, 0, 1);
  }
  printf("%d tenants answered every request\n", served);
  return 0;
}

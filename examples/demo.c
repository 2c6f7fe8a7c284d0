// Runs a multi-threaded plugin in a small heap, and shows each collection. When the plugin's
// cache has filled a third of it, the host is warned and has the plugin drop it.
#include <poll.h>

#include "common.h"

static void on_gc(gw_vm* vm, void* data, const gw_gc_event* event) {
  if (event->kind == GW_GC_CONCURRENT_CYCLE) return;
  printf("  GC(%llu) %s: %zu KiB -> %zu KiB in %.2f ms\n", (unsigned long long)event->id,
         event->action, event->before.used >> 10, event->after.used >> 10,
         (double)event->duration / 1e6);
}

// Listeners run on the VM's ServiceThread, and may call Java.
static void on_low_memory(gw_vm* vm, void* data, const gw_memory_event* event) {
  if (!event->low) {
    printf("All clear: %zu KiB are live\n", event->bytes >> 10);
    return;
  }
  gw_value dropped;
  must(gw_call(vm, find(vm, "Atlas", "int dropCache()"), NULL, 0, &dropped));
  printf("Low memory: %zu KiB are live. The plugin has dropped %d tiles\n", event->bytes >> 10,
         dropped.as.i);
}

int main(void) {
  gw_config* config = gw_config_new();
  gw_config_add_class_path(config, PLUGINS);
  gw_config_add_option(config, "-Xmx48m");
  gw_vm* vm;
  must(gw_vm_new(config, &vm));
  gw_config_free(config);

  must(gw_on_gc(vm, on_gc, NULL, NULL, NULL));
  must(gw_on_low_memory(vm, GW_LIVE_BYTES, NULL, 16 * MIB, 12 * MIB, on_low_memory, NULL, NULL,
                        NULL));

  // The warning comes from another thread, so the level leaves room for the rounds meanwhile.
  gw_method draw = find(vm, "Atlas", "int draw(int tiles)");
  for (int round = 1; round <= 10; round++) {
    gw_value cached, tiles = gw_int(320);
    must(gw_call(vm, draw, &tiles, 1, &cached));
    printf("Round %d: %d tiles are cached\n", round, cached.as.i);
    poll(NULL, 0, 60);  // Here a real host would do its other work.
  }
  must(gw_vm_free(vm));
  puts("Done");
  return 0;
}

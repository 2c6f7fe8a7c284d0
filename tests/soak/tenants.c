#include "soak.h"

enum { SLOT_COUNT = 8, CALM_SLOTS = 2, HARRIED_SLOTS = 4, MEAN_LIFE = 1500 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
  Tenant* tenant;
  bool being_filled;
} slots[SLOT_COUNT];

static Tally reason_for(Tenant* tenant, const gw_error* error) {
  gw_error_kind kind = gw_error_get_kind(error);
  if (is_caused_by(error, "that a suspended task holds")) return REFUSED;
  if (tenant->temper == CALM) return TALLY_COUNT;
  if (gw_error_is_fatal(error)) return FATAL;
  // A class whose initialiser has failed, for one of the other reasons, stays unusable.
  if (is_caused_by(error, "Could not initialize class")) return FATAL;
  if (kind == GW_ERROR_TIMEOUT) return TIMEOUTS;
  if (tenant->temper == HARRIED) return kind == GW_ERROR_INTERRUPTED ? INTERRUPTS : TALLY_COUNT;
  return is_for_lack_of_memory(error) ? OUT_OF_MEMORY : TALLY_COUNT;
}

bool judge(Tenant* tenant, gw_error* error) {
  if (!error) return true;
  Tally reason = reason_for(tenant, error);
  if (reason == TALLY_COUNT) {
    for (const gw_error* link = error; link; link = gw_error_cause(link))
      fprintf(stderr, "temper %d: %s\n%s", tenant->temper, gw_error_text(link),
              gw_error_trace(link));
    fail(__FILE__, __LINE__, "an error without a reason");
  }
  if (reason == FATAL) tenant->spent = true;
  tallies[reason]++;
  gw_error_free(error);
  return false;
}

static void on_gc(gw_vm* vm, void* data, const gw_gc_event* event) {
  Tenant* tenant = data;
  CHECK(event->sequence > atomic_exchange(&tenant->last_event, event->sequence));
  tallies[GC_EVENTS]++;
}

static void on_low_memory(gw_vm* vm, void* data, const gw_memory_event* event) {
  CHECK(stats_of(vm).heap.max > 0);
}

HOST_FUNCTION(arrived) {
  ((Tenant*)data)->arrived = true;
  return NULL;
}

// An uncaught OutOfMemoryError in one of the library's threads is reported there.
static void ignore_output(void* data, gw_stream stream, const char* bytes, size_t length) {}

static gw_config* configure(Temper temper) {
  char workers[32];
  snprintf(workers, sizeof workers, "-XX:ParallelGCThreads=%d", 1 + random_below(4));
  gw_config* config = new_config();
  gw_config_add_option(config, workers);
  gw_config_add_option(config, temper == TIGHT && one_in(2) ? "-Xmx12m" : "-Xmx48m");
  gw_config_add_option(config, "-XX:+VerifyBeforeGC");
  gw_config_add_option(config, "-XX:+VerifyAfterGC");
  if (one_in(2)) gw_config_add_option(config, "-XX:+ZapUnusedHeapArea");
  if (one_in(16)) gw_config_add_option(config, "-Xshare:off");
  if (temper == TIGHT) {
    gw_config_set_memory_limit(config, (size_t)(4 + random_below(20)) * MIB);
    gw_config_set_output(config, ignore_output, NULL, NULL);
    // A guest that runs out of stack in a `finally` can leave its own lock taken.
    gw_config_set_time_limit(config, 20 * GW_SECOND);
  }
  return config;
}

static gw_error* prepare(Tenant* tenant) {
  gw_vm* vm = tenant->vm;
  const struct {
    const char* declaration;
    gw_method* method;
  } methods[] = {
      {"long sum(int, long, int)", &tenant->sum},
      {"void forever(int)", &tenant->forever},
      {"void hog(int)", &tenant->hog},
      {"long[] terms(long, int)", &tenant->terms},
      {"String twice(String)", &tenant->twice},
      {"long sumOf(ByteBuffer)", &tenant->sum_of},
  };
  gw_error* error = gw_on_gc(vm, on_gc, tenant, NULL, NULL);
  for (size_t i = 0; i < COUNT(methods) && !error; i++)
    error = gw_find_method(vm, "Soak", methods[i].declaration, methods[i].method);
  if (!error) error = gw_bind(vm, "Soak", "long askHost(long, int)", ask_host, tenant, NULL);
  if (!error) error = gw_bind(vm, "Soak", "void arrived()", arrived, tenant, NULL);
  if (error || one_in(2)) return error;
  return gw_on_low_memory(vm, GW_LIVE_BYTES, NULL, 6 * MIB, 4 * MIB, on_low_memory, NULL, NULL,
                          NULL);
}

Tenant* new_tenant(Temper temper) {
  Tenant* tenant = calloc(1, sizeof *tenant);
  tenant->temper = temper;
  tenant->users = 1;
  gw_config* config = configure(temper);
  bool made = judge(tenant, gw_vm_new(config, &tenant->vm)) && judge(tenant, prepare(tenant));
  gw_config_free(config);
  if (!made) {
    leave_tenant(tenant);
    return NULL;
  }
  tallies[VMS]++;
  // The others meet their first deadline, or task, while they still load classes.
  if (temper == CALM || !one_in(4)) {
    for (int way = 0; way < SUM_WAYS; way++) check_sum(tenant, way, 0);
  }
  return tenant;
}

void leave_tenant(Tenant* tenant) {
  if (!tenant || --tenant->users > 0) return;
  OK(gw_vm_free(tenant->vm));
  free(tenant);
}

static Temper temper_of(int slot) {
  if (slot < CALM_SLOTS) return CALM;
  return slot < CALM_SLOTS + HARRIED_SLOTS ? HARRIED : TIGHT;
}

static Tenant* visit_slot(int slot) {
  pthread_mutex_lock(&mutex);
  Tenant* tenant = slots[slot].tenant;
  if (tenant) tenant->users++;
  pthread_mutex_unlock(&mutex);
  return tenant;
}

static void fill_slot(int slot, Tenant* tenant) {
  pthread_mutex_lock(&mutex);
  Tenant* former = slots[slot].tenant;
  slots[slot].tenant = tenant;
  slots[slot].being_filled = false;
  pthread_mutex_unlock(&mutex);
  leave_tenant(former);
}

Tenant* pick_tenant(void) {
  int slot = random_below(SLOT_COUNT);
  Temper temper = temper_of(slot);
  pthread_mutex_lock(&mutex);
  Tenant* tenant = slots[slot].tenant;
  bool unfit = !tenant || tenant->spent;
  bool replace = !slots[slot].being_filled && (unfit || (temper != CALM && one_in(MEAN_LIFE)));
  slots[slot].being_filled |= replace;
  pthread_mutex_unlock(&mutex);
  if (replace) fill_slot(slot, new_tenant(temper));
  return unfit && !replace ? NULL : visit_slot(slot);
}

void evict_tenants(bool calm_ones_too) {
  for (int slot = calm_ones_too ? 0 : CALM_SLOTS; slot < SLOT_COUNT; slot++) fill_slot(slot, NULL);
}

void for_each_tenant(void (*visit)(Tenant*)) {
  for (int slot = 0; slot < SLOT_COUNT; slot++) {
    Tenant* tenant = visit_slot(slot);
    if (tenant) visit(tenant);
    leave_tenant(tenant);
  }
}

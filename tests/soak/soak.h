// What the parts of the soak share. soak.c says what it does.
#ifndef GANGWAY_TESTS_SOAK_SOAK_H_
#define GANGWAY_TESTS_SOAK_SOAK_H_

#include "../capi/harness.h"

enum { SUM_WAYS = 16, ASK_HOST_WAY = 15, FOREVER_WAYS = 4, MAX_TERMS = 1500 };

// What a tenant must put up with, and so which errors it may give.
typedef enum Temper {
  CALM,     // Nothing. It lives for the whole run.
  HARRIED,  // Interrupts and deadlines.
  TIGHT,    // Hogs, and a memory limit that moves.
} Temper;

typedef struct Tenant {
  gw_vm* vm;
  Temper temper;
  gw_method sum, forever, hog, terms, twice, sum_of;
  atomic_int users;
  atomic_bool spent;  // To be replaced.
  atomic_bool arrived;
  _Atomic uint64_t last_event;
} Tenant;

typedef enum Tally {
  ANSWERS,
  TASKS,
  TIMEOUTS,
  INTERRUPTS,
  OUT_OF_MEMORY,
  FATAL,
  REFUSED,
  VMS,
  GC_EVENTS,
  TALLY_COUNT
} Tally;
extern atomic_long tallies[TALLY_COUNT];

// From the calling thread's own sequence.
uint64_t random_bits(void);
static inline int random_below(int bound) { return (int)(random_bits() % (uint64_t)bound); }
static inline bool one_in(int count) { return random_below(count) == 0; }

// As Soak.term, and the sum of `count` of them.
int64_t term(int64_t x);
int64_t sum_of_terms(int64_t seed, int count);

// tenants.c. Null if a TIGHT tenant did not fit its limit.
Tenant* new_tenant(Temper temper);
// One of the tenants that all threads share, or null; it may replace that first.
Tenant* pick_tenant(void);
// The last user frees it.
void leave_tenant(Tenant* tenant);
void evict_tenants(bool calm_ones_too);
void for_each_tenant(void (*visit)(Tenant*));
// Whether there was no error. Frees it, and fails the run if the tenant had no reason to give it.
bool judge(Tenant* tenant, gw_error* error);

// calls.c
gw_error* ask_host(gw_vm* vm, void* data, const gw_value* arguments, size_t count,
                   gw_value* result);
void check_sum(Tenant* tenant, int way, uint64_t time_limit);
void use_a_tenant(void);
void disturb_a_tenant(void);

// tasks.c
// Resumes one of the tasks that all drivers share, or makes one. False if there was none to resume.
bool drive_a_task(bool may_make_one);
// Whether the caller is inside a task, which then gets `answer` later.
bool answer_later(gw_vm* vm, int64_t answer);

#endif  // GANGWAY_TESTS_SOAK_SOAK_H_

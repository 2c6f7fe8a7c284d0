// What the threads that make plain calls do.
#include <endian.h>

#include "soak.h"

int64_t term(int64_t x) {
  uint64_t bits = (uint64_t)x * 0x9e3779b97f4a7c15;
  return (int64_t)(bits ^ bits >> 29);
}

int64_t sum_of_terms(int64_t seed, int count) {
  uint64_t sum = 0;
  for (int i = 0; i < count; i++) sum += (uint64_t)term(seed + i);
  return (int64_t)sum;
}

static int64_t random_seed(void) { return (int64_t)(random_bits() >> 2); }

static void check_answer(int64_t answer, int64_t expected) {
  CHECK_EQ(answer, expected);
  tallies[ANSWERS]++;
}

gw_error* ask_host(gw_vm* vm, void* data, const gw_value* arguments, size_t count,
                   gw_value* result) {
  const Tenant* tenant = data;
  int64_t sum = sum_of_terms(arguments[0].as.j, arguments[1].as.i);
  if (one_in(2)) {
    gw_value way = gw_int(random_below(SUM_WAYS));
    return gw_call(vm, tenant->sum, ARGS(way, arguments[0], arguments[1]), result);
  }
  if (!answer_later(vm, sum)) result->as.j = sum;
  return NULL;
}

void check_sum(Tenant* tenant, int way, uint64_t time_limit) {
  int64_t seed = random_seed();
  int count = 1 + random_below(MAX_TERMS);
  gw_value sum, arguments[] = {gw_int(way), gw_long(seed), gw_int(count)};
  gw_error* error = time_limit
                        ? gw_call_within(tenant->vm, time_limit, tenant->sum, arguments, 3, &sum)
                        : gw_call(tenant->vm, tenant->sum, arguments, 3, &sum);
  if (judge(tenant, error)) check_answer(sum.as.j, sum_of_terms(seed, count));
}

static void check_text(Tenant* tenant) {
  char text[64], expected[128], answer[128];
  snprintf(text, sizeof text, "\xf0\x9f\x9a\xa2 %lld", (long long)random_seed());
  snprintf(expected, sizeof expected, "%s%s", text, text);
  gw_value twice;
  if (judge(tenant, gw_call(tenant->vm, tenant->twice, ARGS(gw_text(text)), &twice)) &&
      judge(tenant, gw_string_read(tenant->vm, twice.as.object, answer, sizeof answer, NULL))) {
    check_answer(strcmp(answer, expected), 0);
  }
}

// The array waits in a root and a weak root while the heap is stirred, and is then held.
static void check_array(Tenant* tenant) {
  gw_vm* vm = tenant->vm;
  int64_t seed = random_seed();
  int count = 1 + random_below(MAX_TERMS);
  gw_value made;
  gw_root root = {0};
  gw_weak weak = {0};
  if (judge(tenant, gw_call(vm, tenant->terms, ARGS(gw_long(seed), gw_int(count)), &made)) &&
      judge(tenant, gw_root_new(vm, made.as.object, &root)) &&
      judge(tenant, gw_weak_new(vm, made.as.object, &weak))) {
    check_sum(tenant, random_below(SUM_WAYS), 0);
    gw_local array;
    void* elements;
    size_t length;
    if (judge(tenant, gw_weak_get(vm, weak, &array)) &&
        judge(tenant, gw_array_acquire(vm, array, GW_LONG, &elements, &length))) {
      if (one_in(4)) usleep(200);
      uint64_t sum = 0;
      for (size_t i = 0; i < length; i++) sum += ((uint64_t*)elements)[i];
      OK(gw_array_release(vm, array));
      check_answer((int64_t)sum, sum_of_terms(seed, count));
    }
  }
  OK(gw_weak_free(vm, weak));
  OK(gw_root_free(vm, root));
}

static void check_loan(Tenant* tenant) {
  // A loan that could not be revoked outlives this call.
  static uint64_t memory[64];
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  if (!memory[1]) {
    for (size_t i = 0; i < COUNT(memory); i++) memory[i] = htobe64((uint64_t)term((int64_t)i));
  }
  pthread_mutex_unlock(&mutex);
  gw_local buffer;
  gw_loan loan;
  gw_value sum;
  if (!judge(tenant,
             gw_buffer_lend(tenant->vm, memory, sizeof memory, GW_READ_ONLY, &buffer, &loan)))
    return;
  if (judge(tenant, gw_call(tenant->vm, tenant->sum_of, ARGS(gw_object(buffer)), &sum)))
    check_answer(sum.as.j, sum_of_terms(0, COUNT(memory)));
  OK(gw_buffer_revoke(tenant->vm, loan));
}

static void inspect(Tenant* tenant) {
  char* text = NULL;
  if (one_in(2)) {
    judge(tenant, gw_collect(tenant->vm));
  } else if (judge(tenant, (one_in(2) ? gw_thread_dump : gw_class_histogram)(tenant->vm, &text))) {
    CHECK(*text);
  }
  free(text);
}

static void* run_until_freed(void* data) {
  Tenant* tenant = data;
  gw_error* error = attempt(tenant->vm, "Soak#void foreverOnTwoThreads(int)",
                            ARGS(gw_int(random_below(FOREVER_WAYS))));
  FAILS_FATALLY(error, GW_ERROR_INTERRUPTED, "being freed");
  return NULL;
}

static void free_a_busy_vm(void) {
  Tenant* tenant = new_tenant(HARRIED);
  pthread_t caller = spawn(run_until_freed, tenant);
  AWAIT(tenant->arrived);
  leave_tenant(tenant);
  pthread_join(caller, NULL);
}

// From 10 microseconds to 160 milliseconds.
static uint64_t random_deadline(void) { return (uint64_t)10000 << random_below(15); }

static void misbehave(Tenant* tenant) {
  gw_vm* vm = tenant->vm;
  if (tenant->temper == HARRIED) {
    gw_value way = gw_int(random_below(FOREVER_WAYS));
    CHECK(!judge(tenant, gw_call_within(vm, random_deadline(), tenant->forever, &way, 1, NULL)));
  } else if (tenant->temper == TIGHT && one_in(8)) {
    CHECK(!judge(tenant, gw_call(vm, tenant->hog, ARGS(gw_int(256 << random_below(12))), NULL)));
  }
}

void use_a_tenant(void) {
  if (one_in(2000)) free_a_busy_vm();
  Tenant* tenant = pick_tenant();
  if (!tenant) return (void)usleep(1000);
  int choice = random_below(200);
  if (choice < 1) {
    inspect(tenant);
  } else if (choice < 15) {
    misbehave(tenant);
  } else if (choice < 25) {
    check_text(tenant);
  } else if (choice < 40) {
    check_array(tenant);
  } else if (choice < 45) {
    check_loan(tenant);
  } else {
    bool hurried = tenant->temper == HARRIED && one_in(16);
    check_sum(tenant, random_below(SUM_WAYS), hurried ? random_deadline() : 0);
  }
  leave_tenant(tenant);
}

void disturb_a_tenant(void) {
  usleep((useconds_t)random_below(100000));
  Tenant* tenant = pick_tenant();
  if (!tenant) return;
  if (tenant->temper == HARRIED) OK(gw_interrupt(tenant->vm));
  if (tenant->temper == TIGHT) {
    size_t committed = stats_of(tenant->vm).committed;
    size_t limit = one_in(2) ? committed + MIB / 16 : (size_t)(8 + random_below(16)) * MIB;
    judge(tenant, gw_set_memory_limit(tenant->vm, limit));
  }
  leave_tenant(tenant);
}

// Usage: soak [--seconds=N] [--seed=N] [-OPTION]...
//
// 64 threads use eight tenants at random, with the heap verifier on. The run is cut into rounds.
// After each the threads end, all but the calm tenants are freed, and the process is measured.
// The seed fixes each thread's choices, but not how the threads interleave.
#include "soak.h"

#include <malloc.h>
#include <sys/resource.h>
#include <time.h>

enum {
  THREAD_COUNT = 64,
  TASK_DRIVERS = 12,
  DISTURBERS = 2,
  MIN_ROUNDS = 4,
  ROUNDS_TO_SETTLE = 12,
  ROUND_SECONDS = 20,
  PATIENCE_SECONDS = 180,
};

// The first two leave out the heaps, whose size is their collector's choice.
typedef enum Measure {
  RESIDENT,
  COMMITTED,
  LIVE,
  ALLOCATED,
  MAPPINGS,
  THREADS,
  FILES,
  MEASURES
} Measure;

// `noise` is how far a measure may differ between two moments of rest, with no leak.
static const struct {
  const char* name;
  long noise;
} MEASURE[MEASURES] = {
    {"resident KiB", 8192}, {"committed KiB", 4096}, {"live KiB", 2048}, {"malloc KiB", 256},
    {"mappings", 48},       {"threads", 12},         {"descriptors", 0},
};

static const char* const TALLY_NAMES[TALLY_COUNT] = {
    "answers", "tasks",    "timeouts", "interrupts", "out of memory", "fatal", "refused for a task",
    "VMs",     "GC events"};

atomic_long tallies[TALLY_COUNT];
static uint64_t seed = 1;
static _Atomic uint64_t next_sequence;
static _Thread_local uint64_t random_state;
static atomic_bool round_is_over;
// When each thread, and last the main one, began what it is doing; 0 if it does nothing.
static _Atomic double busy_since[THREAD_COUNT + 1];
static long* measured;

uint64_t random_bits(void) {
  if (!random_state) random_state = (uint64_t)term((int64_t)(seed << 32 | ++next_sequence));
  return (uint64_t)term(term((int64_t)++random_state));
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void print_threads(Tenant* tenant) {
  char* dump = NULL;
  gw_error_free(gw_thread_dump(tenant->vm, &dump));
  fprintf(stderr, "A tenant of temper %d:\n%s\n", tenant->temper, dump ? dump : "");
  free(dump);
}

static void* watch(void* unused) {
  for (;; sleep(1)) {
    for (int i = 0; i <= THREAD_COUNT; i++) {
      double since = busy_since[i];
      if (since == 0 || now() - since < PATIENCE_SECONDS) continue;
      fprintf(stderr, "Thread %d hangs.\n", i);
      alarm(PATIENCE_SECONDS);  // So may the dump.
      for_each_tenant(print_threads);
      abort();
    }
  }
  return NULL;
}

static void* work(void* slot) {
  _Atomic double* since = slot;
  long index = since - busy_since;
  if (index < TASK_DRIVERS) {
    // The clock stands from the round's end, so that a task that never ends is a hang too.
    do {
      if (!round_is_over) *since = now();
    } while (drive_a_task(!round_is_over) || !round_is_over);
  } else {
    while (!round_is_over) {
      *since = now();
      index < TASK_DRIVERS + DISTURBERS ? disturb_a_tenant() : use_a_tenant();
    }
  }
  return NULL;
}

static void run_round(double seconds) {
  pthread_t threads[THREAD_COUNT];
  round_is_over = false;
  for (int i = 0; i < THREAD_COUNT; i++) threads[i] = spawn(work, (void*)&busy_since[i]);
  for (double end = now() + seconds; now() < end;) usleep(10000);
  round_is_over = true;
  for (int i = 0; i < THREAD_COUNT; i++) {
    pthread_join(threads[i], NULL);
    busy_since[i] = 0;
  }
}

static void settle(Tenant* tenant) {
  // Finalizers and cleaners run between two collections.
  for (int i = 0; i < 3; i++) {
    OK(gw_collect(tenant->vm));
    usleep(20000);
  }
  gw_stats stats = stats_of(tenant->vm);
  measured[RESIDENT] -= (long)(stats.heap.committed / 1024);
  measured[COMMITTED] += (long)(stats.committed / 1024) - (long)(stats.heap.committed / 1024);
  measured[LIVE] += (long)(stats.heap.used / 1024);
}

static void measure(long values[MEASURES]) {
  measured = values;
  for_each_tenant(settle);
  malloc_trim(0);
  struct mallinfo2 heap = mallinfo2();
  values[RESIDENT] += private_kib();
  values[ALLOCATED] = (long)((heap.uordblks + heap.hblkhd) / 1024);
  values[MAPPINGS] = mapping_count();
  values[THREADS] = thread_count();
  values[FILES] = descriptor_count();
  for (int i = 0; i < MEASURES; i++)
    printf("%s %ld%s", MEASURE[i].name, values[i], i + 1 < MEASURES ? ", " : "\n");
}

// A leak lifts every later round, so the lowest of the last quarter is held against the highest
// of the first. The first round of all, in which caches fill, counts for neither.
static void check_flat(long (*values)[MEASURES], int rounds) {
  for (int i = 0; i < MEASURES; i++) {
    long early = INT64_MIN, late = INT64_MAX;
    for (int round = 0; round < rounds / 4; round++) {
      if (values[1 + round][i] > early) early = values[1 + round][i];
      if (values[rounds - 1 - round][i] < late) late = values[rounds - 1 - round][i];
    }
    printf("%s: at most %ld early, at least %ld late\n", MEASURE[i].name, early, late);
    CHECK_FOOTPRINT(late <= early + MEASURE[i].noise);
  }
}

int main(int argc, char** argv) {
  int seconds = MIN_ROUNDS;
  for (int i = 1; i < argc; i++) {
    if (sscanf(argv[i], "--seconds=%d", &seconds) != 1 && sscanf(argv[i], "--seed=%lu", &seed) != 1)
      add_option(argv[i]);
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  printf("seed %lu\n", seed);
  mallopt(M_ARENA_MAX, 8);               // Or their mappings would depend on the machine.
  mallopt(M_TRIM_THRESHOLD, 128 << 10);  // Or it rises, and they keep free megabytes at their ends.
  pthread_detach(spawn(watch, NULL));
  long before[MEASURES] = {0}, after[MEASURES] = {0};
  measure(before);

  int rounds = seconds / ROUND_SECONDS > MIN_ROUNDS ? seconds / ROUND_SECONDS : MIN_ROUNDS;
  long(*values)[MEASURES] = calloc((size_t)rounds, sizeof *values);
  for (int round = 0; round < rounds; round++) {
    busy_since[THREAD_COUNT] = now() + ROUND_SECONDS;
    run_round((double)seconds / rounds);
    evict_tenants(false);
    measure(values[round]);
  }
  evict_tenants(true);
  AWAIT(thread_count() == before[THREADS]);  // A thread is listed for a moment after its join.
  measure(after);
  for (int i = 0; i < MEASURES; i++) CHECK_FOOTPRINT(after[i] <= before[i] + MEASURE[i].noise);

  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  for (int i = 0; i < TALLY_COUNT; i++) printf("%s %ld, ", TALLY_NAMES[i], tallies[i]);
  printf("%ld s of processor time\n", usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
  CHECK(tallies[ANSWERS] > 0);
  // In a shorter run the calm tenants are still filling.
  if (rounds >= ROUNDS_TO_SETTLE) check_flat(values, rounds);
  free(values);
  return 0;
}

// Walks each main path once for every allocation, mapping and thread start on it, with that one
// failing. The path must give its answer or an error for lack of memory; it must then work when
// tried again; and once the VM is freed, the process must hold what it held before.
// Without --stress, a seeded sample of the allocations is taken.
#include <limits.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

#include "../capi/harness.h"
#include "injector.h"

enum { SAMPLE = 8, FEW = 500, PATIENCE_SECONDS = 60 };

#define TRY(call)                \
  do {                           \
    gw_error* failure = (call);  \
    if (failure) return failure; \
  } while (0)

// `again` is set when nothing fails any more.
typedef gw_error* (*Path)(gw_vm** vm, bool again);

typedef struct Trial {
  Path path;
  bool needs_vm;
  bool is_first_use;  // What the process keeps for good is not made yet.
  Resource resource;
  long number;
  Aftermath aftermath;
  long requests;
  bool gave_error;
} Trial;

static char plugin[4096];
static size_t plugin_length;

static gw_error* run(gw_vm* vm, const char* declaration, const gw_value* arguments, size_t count,
                     gw_value* result) {
  gw_method found;
  TRY(gw_find_method(vm, "Errands", declaration, &found));
  return gw_call(vm, found, arguments, count, result);
}

static gw_error* run_errand(gw_vm* vm, const char* declaration, const gw_value* arguments,
                            size_t count) {
  gw_value answer;
  TRY(run(vm, declaration, arguments, count, &answer));
  CHECK_EQ(answer.as.i, 42);
  return NULL;
}

// Passes on any other error.
static gw_error* expect(gw_error* error, const char* part) {
  CHECK(error);
  if (!strstr(gw_error_text(error), part)) return error;
  gw_error_free(error);
  return NULL;
}

static void ignore_output(void* data, gw_stream stream, const char* bytes, size_t length) {}

static gw_error* create_with(gw_vm** vm, const char* sharing) {
  if (*vm) return NULL;
  gw_config* config = new_config();
  gw_config_add_option(config, sharing);
  gw_config_add_option(config, "-Xmx12m");
  gw_config_add_option(config, "-XX:ParallelGCThreads=3");
  gw_config_add_option(config, "-XX:ConcGCThreads=2");
  gw_config_set_output(config, ignore_output, NULL, NULL);
  gw_error* error = gw_vm_new(config, vm);
  gw_config_free(config);
  return error;
}

static gw_error* create(gw_vm** vm, bool again) { return create_with(vm, "-Xshare:on"); }
static gw_error* create_cold(gw_vm** vm, bool again) {
  return create_with(vm, again ? "-Xshare:on" : "-Xshare:off");
}

static gw_error* configure(gw_vm** vm, bool again) {
  gw_config* config = gw_config_new();
  gw_config_add_option(config, "-XX:+NoSuchOption");
  gw_vm* none;
  gw_error* error = expect(gw_vm_new(config, &none), "NoSuchOption");
  gw_config_free(config);
  if (error || *vm) return error;

  config = gw_config_new();
  gw_config_add_class_path(config, GUESTS_FOLDER "/*");
  gw_config_add_class(config, plugin, plugin_length);
  gw_config_set_property(config, "a.property.of.the.host", "with a value of some length");
  gw_config_allow_path(config, GUESTS_FOLDER, GW_READ_ONLY);
  gw_config_set_working_directory(config, GUESTS_FOLDER);
  gw_config_set_time_limit(config, PATIENCE_SECONDS * GW_SECOND);
  error = gw_vm_new(config, vm);
  gw_config_free(config);
  return error ? error : run_errand(*vm, "int add(int, int)", ARGS(gw_int(40), gw_int(2)));
}

static gw_error* load_classes(gw_vm** vm, bool again) {
  TRY(run_errand(*vm, "int link()", NO_ARGS));
  return run_errand(*vm, "int define(byte[])", ARGS(gw_bytes(plugin, plugin_length)));
}

static gw_error* spend_budget(gw_vm* vm, gw_method spin) {
  TRY(gw_vm_pause(vm));
  TRY(gw_vm_resume(vm));
  gw_error* error = gw_set_vm_budget(vm, 3600 * GW_SECOND);
  OK(gw_set_call_budget(vm, MS / 5));
  if (error == NULL) error = expect(gw_call(vm, spin, NO_ARGS, NULL), "budget");
  OK(gw_set_call_budget(vm, 0));
  OK(gw_set_vm_budget(vm, 0));
  return error;
}

static gw_error* make_calls(gw_vm** vm, bool again) {
  gw_method spin;
  gw_field last;
  TRY(run_errand(*vm, "int add(int, int)", ARGS(gw_int(40), gw_int(2))));
  TRY(expect(run(*vm, "void fail()", NO_ARGS, NULL), "IllegalStateException"));
  TRY(expect(run(*vm, "int add(int)", NO_ARGS, NULL), "int add(int, int)"));
  TRY(gw_find_field(*vm, "Errands", "Object last", &last));
  TRY(gw_field_set(*vm, last, gw_null(), gw_text("text")));
  TRY(gw_find_method(*vm, "Errands", "void spin()", &spin));
  TRY(expect(gw_call_within(*vm, MS / 5, spin, NO_ARGS, NULL), "time limit"));
  return spend_budget(*vm, spin);
}

static gw_pending* pending;

HOST_FUNCTION(ask) {
  char question[16];
  TRY(gw_string_read(vm, arguments[0].as.object, question, sizeof question, NULL));
  if (strcmp(question, "later") == 0) return gw_suspend(vm, &pending);
  if (strcmp(question, "throw") == 0)
    return gw_error_new("java.lang.IllegalArgumentException", "No");
  return run(vm, "int add(int, int)", ARGS(gw_int(40), gw_int(2)), result);
}

static gw_error* bind_ask(gw_vm* vm) {
  static gw_vm* bound;
  if (bound != vm) TRY(gw_bind(vm, "Errands", "int ask(String)", ask, NULL, NULL));
  bound = vm;
  return NULL;
}

static gw_error* call_the_host(gw_vm** vm, bool again) {
  TRY(bind_ask(*vm));
  return run_errand(*vm, "int askHost()", NO_ARGS);
}

static gw_error* use_handles(gw_vm** place, bool again) {
  static char page[] = {42};
  gw_vm* vm = *place;
  gw_scope scope;
  gw_local name, array, buffer;
  gw_value greeting;
  gw_root root;
  gw_weak weak;
  gw_loan loan;
  char text[64];
  void* elements;
  size_t length;
  TRY(gw_scope_open(vm, &scope));
  TRY(gw_string_new(vm, "w\xc3\xb6rld of \xf0\x9f\x9a\xa2 and more", 23, &name));
  TRY(gw_root_new(vm, name, &root));
  TRY(gw_weak_new(vm, name, &weak));
  TRY(run(vm, "String greet(String)", ARGS(gw_rooted(root)), &greeting));
  TRY(gw_string_read(vm, greeting.as.object, text, sizeof text, NULL));
  CHECK_HAS(text, "Hello, w\xc3\xb6rld of \xf0\x9f\x9a\xa2 and more");
  TRY(gw_array_new(vm, "int", 10, &array));
  TRY(gw_array_acquire(vm, array, GW_INT, &elements, &length));
  OK(gw_array_release(vm, array));
  TRY(gw_buffer_lend(vm, page, sizeof page, GW_READ_ONLY, &buffer, &loan));
  TRY(run_errand(vm, "int first(ByteBuffer)", ARGS(gw_object(buffer))));
  OK(gw_buffer_revoke(vm, loan));
  OK(gw_weak_free(vm, weak));
  OK(gw_root_free(vm, root));
  return gw_scope_close(vm, scope);
}

static gw_error* run_a_task(gw_vm** vm, bool again) {
  gw_method errand;
  gw_task task;
  gw_task_state state;
  gw_value answer;
  TRY(bind_ask(*vm));
  TRY(gw_find_method(*vm, "Errands", "int askLater()", &errand));
  TRY(gw_task_new(*vm, errand, NO_ARGS, &task));
  gw_error* error;
  do {
    error = gw_task_resume(*vm, task, GW_SECOND, &state, &answer);
    gw_complete(pending, gw_int(42));
    pending = NULL;
    if (state == GW_TASK_BLOCKED) usleep(1100);
  } while (!error && state != GW_TASK_DONE);
  OK(gw_task_free(*vm, task));
  CHECK(error || answer.as.i == 42);
  return error;
}

static gw_error* start_threads(gw_vm** vm, bool again) {
  return run_errand(*vm, "int onThreads()", NO_ARGS);
}

static gw_error* collect(gw_vm** vm, bool again) {
  TRY(run_errand(*vm, "int churn()", NO_ARGS));
  return gw_collect(*vm);
}

static void note_gc(gw_vm* vm, void* count, const gw_gc_event* event) { count_up(count); }
static void note_memory(gw_vm* vm, void* count, const gw_memory_event* event) { count_up(count); }
static void note_event(gw_vm* vm, void* count, const gw_vm_event* event) { count_up(count); }

static gw_error* notify(gw_vm** vm, bool again) {
  static atomic_int counts[2][3];
  atomic_int* heard = counts[again];
  gw_listener listener;
  TRY(gw_on_gc(*vm, note_gc, heard, NULL, &listener));
  TRY(gw_on_low_memory(*vm, GW_USED_BYTES, NULL, 2, 1, note_memory, heard + 1, NULL, NULL));
  TRY(gw_on_vm_event(*vm, note_event, heard + 2, NULL, NULL));
  TRY(run(*vm, again ? "int onThreads()" : "int add(int, int)", (gw_value[]){gw_int(1), gw_int(2)},
          again ? 0 : 2, NULL));
  TRY(gw_collect(*vm));
  // While threads are refused, events wait.
  for (int tries = 0; (again || tries < 20) && !(heard[0] && heard[1] && heard[2]); tries++)
    usleep(200);
  return gw_listener_remove(*vm, listener);
}

static void* call_once(void* vm) {
  return run(vm, "int add(int, int)", ARGS(gw_int(1), gw_int(2)), NULL);
}

static gw_error* attach_and_exit(gw_vm** vm, bool again) {
  pthread_t thread;
  void* error = NULL;
  if (pthread_create(&thread, NULL, call_once, *vm) == 0) pthread_join(thread, &error);
  return error;
}

static gw_error* inspect(gw_vm** vm, bool again) {
  char* text;
  TRY(gw_thread_dump(*vm, &text));
  free(text);
  TRY(gw_class_histogram(*vm, &text));
  free(text);
  return NULL;
}

static gw_error* make_a_tenant(gw_vm** vm, bool again) {
  gw_template* from;
  gw_vm* tenant;
  TRY(gw_template_new(*vm, &from));
  gw_error* error = gw_vm_new_from(from, NULL, &tenant);
  gw_template_free(from);
  if (!error) error = gw_set_data(tenant, NULL, NULL);
  if (!error) error = run_errand(tenant, "int useFurniture()", NO_ARGS);
  if (!error) error = run_errand(tenant, "int askHost()", NO_ARGS);
  OK(gw_vm_free(tenant));
  return error;
}

// Freeing cannot fail.
static gw_error* free_a_busy_vm(gw_vm** vm, bool again) {
  OK(gw_vm_free(*vm));
  *vm = NULL;
  return NULL;
}

static void make_busy(gw_vm* vm) {
  gw_task task;
  gw_task_state state;
  static atomic_int events;
  OK(gw_on_gc(vm, note_gc, &events, NULL, NULL));
  OK(run_errand(vm, "int churn()", NO_ARGS));
  OK(run(vm, "void leaveThreadRunning()", NO_ARGS, NULL));
  for (int i = 0; i < 2; i++)
    OK(gw_task_new(vm, method(vm, "Errands#void spin()"), NO_ARGS, &task));
  OK(gw_task_resume(vm, task, MS, &state, NULL));
}

static void check_outcome(gw_error* error, bool acceptable) {
  for (const gw_error* link = error; link && !acceptable; link = gw_error_cause(link))
    fprintf(stderr, "kind %d: %s\n%s", gw_error_get_kind(link), gw_error_text(link),
            gw_error_trace(link));
  CHECK(!error || acceptable);
  gw_error_free(error);
}

// On a thread of its own, whose end frees what the library keeps for it.
static void* walk(void* data) {
  Trial* trial = data;
  gw_vm* vm = NULL;
  if (trial->needs_vm) OK(create(&vm, false));
  // Only one path pays for the first class and the first call.
  if (vm && trial->path != load_classes)
    OK(run_errand(vm, "int add(int, int)", ARGS(gw_int(40), gw_int(2))));
  if (trial->path == free_a_busy_vm) make_busy(vm);
  if (trial->path == make_a_tenant) {
    OK(bind_ask(vm));
    OK(run(vm, "void furnish()", NO_ARGS, NULL));
  }
  start_failing(trial->resource, trial->number, trial->aftermath);
  gw_error* error = trial->path(&vm, false);
  trial->requests = stop_failing();
  trial->gave_error = error != NULL;
  check_outcome(error,
                trial->requests >= trial->number &&
                    (is_for_lack_of_memory(error) || is_caused_by(error, "refused the thread")));
  // As Java has it, a class whose initialiser has failed stays unusable.
  error = trial->path(&vm, true);
  check_outcome(error, is_caused_by(error, "Could not initialize class"));
  OK(gw_vm_free(vm));
  return NULL;
}

static void run_trial(Trial* trial) {
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    alarm(PATIENCE_SECONDS);
    long files = descriptor_count(), mappings = mapping_count(), blocks = live_blocks();
    pthread_join(spawn(walk, trial), NULL);
    AWAIT(thread_count() == 1);
    CHECK_EQ(descriptor_count(), files);
    if (!trial->is_first_use) {
      CHECK_EQ(live_blocks(), blocks);
      CHECK_EQ(mapping_count(), mappings);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (status == 0) return;
  fprintf(stderr, "resource %d, number %ld, aftermath %d: status %#x\n", trial->resource,
          trial->number, trial->aftermath, status);
  fail(__FILE__, __LINE__, "a trial");
}

static void try_each_failure(Trial plan) {
  static const char* const NAMES[RESOURCES] = {"allocations", "mappings", "thread starts"};
  alarm(0);
  mallopt(M_ARENA_MAX, 1);
  FILE* file = fopen(GUESTS ".classes/Errands$Plugin.class", "r");
  plugin_length = fread(plugin, 1, sizeof plugin, file);
  fclose(file);
  if (!plan.is_first_use) {
    tzset();
    OK(gw_vm_free(new_vm()));
  }

  Trial* trial = mmap(NULL, sizeof plan, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  *trial = plan;
  unsigned seed = 1;
  for (trial->resource = 0; trial->resource < RESOURCES; trial->resource++) {
    trial->number = LONG_MAX;
    run_trial(trial);
    long count = trial->requests, trials = 0, errors = 0;
    // Allocations are many, and take the aftermaths in turn.
    long variants = trial->resource == ALLOCATION && count > FEW ? 1 : AFTERMATHS;
    bool sampled = stress_factor == 1 && count > SAMPLE;
    for (long i = 0; i < (sampled ? SAMPLE : count * variants); i++) {
      trial->number = 1 + (sampled ? rand_r(&seed) % count : i / variants);
      trial->aftermath = i % AFTERMATHS;
      run_trial(trial);
      trials++;
      errors += trial->gave_error;
      // Threads make the count vary.
      if (trial->aftermath == NOTHING_FAILS && !trial->gave_error && trial->requests > count)
        count = trial->requests;
    }
    printf("# %ld %s: %ld trials, %ld errors\n", count, NAMES[trial->resource], trials, errors);
  }
  fflush(stdout);
}

#define ON_A_NEW_VM(name) \
  TEST(failures_as_we_##name) { try_each_failure((Trial){.path = (name), .needs_vm = true}); }

TEST(failures_in_the_first_vm) { try_each_failure((Trial){.path = create, .is_first_use = true}); }
TEST(failures_in_configuration) { try_each_failure((Trial){.path = configure}); }
TEST(failures_in_restoring_the_snapshot) { try_each_failure((Trial){.path = create}); }
TEST(failures_in_a_cold_boot) { try_each_failure((Trial){.path = create_cold}); }
ON_A_NEW_VM(load_classes)
ON_A_NEW_VM(make_calls)
ON_A_NEW_VM(call_the_host)
ON_A_NEW_VM(use_handles)
ON_A_NEW_VM(run_a_task)
ON_A_NEW_VM(start_threads)
ON_A_NEW_VM(attach_and_exit)
ON_A_NEW_VM(collect)
ON_A_NEW_VM(notify)
ON_A_NEW_VM(inspect)
ON_A_NEW_VM(make_a_tenant)
ON_A_NEW_VM(free_a_busy_vm)

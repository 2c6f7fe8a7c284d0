// Templates, and the tenants that are made from them.
#include <string.h>
#include <sys/wait.h>

#include "harness.h"

// What Stamped.write gives after it has been called with this.
#define WRITTEN(value) (102 * (value))

static gw_template* template_of(gw_vm* vm) {
  gw_template* from;
  OK(gw_template_new(vm, &from));
  return from;
}

// Frees the configuration.
static gw_vm* stamp_with(const gw_template* from, gw_config* config) {
  gw_vm* vm;
  OK(gw_vm_new_from(from, config, &vm));
  gw_config_free(config);
  return vm;
}

static gw_vm* stamp(const gw_template* from) { return stamp_with(from, NULL); }

// A tenant that outlives both its template and the VM, which this frees.
static gw_vm* replace_by_tenant(gw_vm* vm, gw_config* config) {
  gw_template* from = template_of(vm);
  OK(gw_vm_free(vm));
  gw_vm* tenant = stamp_with(from, config);
  gw_template_free(from);
  return tenant;
}

static int write_mark(gw_vm* vm, int value) {
  return call(vm, "Stamped#write", ARGS(gw_int(value))).as.i;
}

static void check_writes_stay_apart(const char* const options[static 2]) {
  gw_config* config = config_with(options[0]);
  gw_config_add_option(config, options[1]);
  gw_vm *source, *tenants[3];
  OK(gw_vm_new(config, &source));
  for (int i = 0; i < 100; i++) write_mark(source, 1);
  gw_template* from = template_of(source);
  CHECK_EQ(write_mark(source, 2), WRITTEN(1));
  for (size_t i = 0; i < COUNT(tenants); i++) {
    OK(gw_vm_new_from(from, config, &tenants[i]));
    CHECK_EQ(write_mark(tenants[i], 10 + (int)i), WRITTEN(1));
  }
  for (int round = 0; round < 20 * stress_factor; round++) {
    for (int i = 0; i < (int)COUNT(tenants); i++) {
      CHECK_EQ(write_mark(tenants[i], 10 + i + 5 * (round + 1)), WRITTEN(10 + i + 5 * round));
      if (round % 10 == i) OK(gw_collect(tenants[i]));
    }
  }
  CHECK_EQ(write_mark(source, 3), WRITTEN(2));
  CHECK_EQ(write_mark(stamp_with(from, config), 0), WRITTEN(1));
  gw_template_free(from);
}

TEST(writes_never_show_in_the_template_or_in_other_tenants) {
  static const char* const kModes[][2] = {
      {"-Xint", "-XX:+VerifyAfterGC"},
      {"-XX:CompileThreshold=20", "-XX:GCStressInterval=1500"},
      {"-XX:CompileThreshold=20", "-XX:ExitStressInterval=37"},
      {"-Xcomp", "-XX:+StressRegisters"},
  };
  for (size_t i = 0; i < COUNT(kModes); i++) check_writes_stay_apart(kModes[i]);
}

TEST(a_tenant_can_be_a_template_too) {
  gw_vm* vm = new_vm_with("-XX:CompileThreshold=20");
  for (int generation = 1; generation <= 3; generation++) {
    for (int i = 0; i < 30; i++) write_mark(vm, generation);
    CHECK_EQ(call(vm, "Stamped#corners", ARGS(gw_int(1000 * generation))).as.i, 3000 * generation);
    vm = replace_by_tenant(vm, config_with("-XX:CompileThreshold=5"));
    CHECK_EQ(write_mark(vm, 0), WRITTEN(generation));
  }
}

TEST(a_new_class_invalidates_shared_code_for_one_vm_alone) {
  gw_vm* source = new_vm_with("-Xbatch");
  for (int i = 0; i < 2000; i++) call(source, "Stamped#corners", ARGS(gw_int(10)));
  gw_template* from = template_of(source);
  gw_vm* vms[] = {stamp(from), source, stamp(from)};
  for (size_t changed = 0; changed < COUNT(vms); changed++) {
    call(vms[changed], "Stamped#becomeSquare", NO_ARGS);
    for (size_t i = 0; i < COUNT(vms); i++)
      CHECK_EQ(call(vms[i], "Stamped#corners", ARGS(gw_int(50000))).as.i,
               i <= changed ? 200000 : 150000);
  }
  gw_template_free(from);
}

HOST_FUNCTION(tell_tenant) {
  *result = gw_int(gw_get_data(vm) != NULL ? *(int*)gw_get_data(vm) : -1);
  return NULL;
}

TEST(a_tenant_inherits_handles_and_host_functions) {
  static atomic_int destroyed;
  gw_vm* source = new_vm();
  gw_field mark;
  gw_local text;
  gw_root root, later;
  gw_weak weak;
  gw_value value;
  OK(gw_bind(source, "Stamped", "int ask()", tell_tenant, &destroyed, count_up));
  const gw_method ask = method(source, "Stamped#askTwice");
  for (int i = 0; i < 10000; i++) OK(gw_call(source, ask, NO_ARGS, &value));
  CHECK_EQ(value.as.i, -2);
  write_mark(source, 5);
  call(source, "Stamped#setLocal", ARGS(gw_text("of the maker")));
  OK(gw_find_field(source, "Stamped", "int mark", &mark));
  OK(gw_string_new(source, "kept", 4, &text));
  OK(gw_root_new(source, text, &root));
  OK(gw_weak_new(source, text, &weak));
  gw_template* from = template_of(source);
  OK(gw_vm_free(source));

  static int numbers[] = {10, 20};
  gw_vm* tenants[] = {stamp(from), stamp(from)};
  gw_template_free(from);
  for (size_t i = 0; i < COUNT(tenants); i++) {
    gw_vm* vm = tenants[i];
    OK(gw_set_data(vm, &numbers[i], NULL));
    MISUSE(gw_set_data(vm, NULL, NULL), "set already");
    OK(gw_call(vm, ask, NO_ARGS, &value));
    CHECK_EQ(value.as.i, 2 * numbers[i]);
    CHECK_EQ(method(vm, "Stamped#askTwice").id, ask.id);
    OK(gw_field_get(vm, mark, gw_null(), &value));
    CHECK_EQ(value.as.i, 5);
    CHECK_HAS(text_of(vm, call(vm, "Stamped#getLocal", NO_ARGS)), "of the maker");
    OK(gw_weak_get(vm, weak, &text));
    CHECK_HAS(text_of(vm, gw_object(text)), "kept");
    OK(gw_root_get(vm, root, &text));
    CHECK_HAS(text_of(vm, gw_object(text)), "kept");
    OK(gw_root_free(vm, root));
    if (i == 0) OK(gw_root_new(vm, text, &later));
  }
  OK(gw_root_new(tenants[1], text, &root));
  MISUSE(gw_root_get(tenants[1], later, &text), "gw_root");
  OK(gw_vm_free(tenants[0]));
  CHECK_EQ(destroyed, 0);
  OK(gw_vm_free(tenants[1]));
  CHECK_EQ(destroyed, 1);
}

TEST(tenants_share_no_future) {
  enum { SOURCES = 11, VMS = 12 };
  gw_vm* source = new_vm();
  for (int i = 0; i < SOURCES; i++) call(source, "Stamped#draw", ARGS(gw_int(i)));
  gw_template* from = template_of(source);
  const int64_t own = call(source, "Stamped#drawOwn", NO_ARGS).as.j;
  int64_t drawn[VMS][SOURCES];
  for (int i = 0; i < VMS; i++) {
    gw_vm* vm = i == 0 ? source : stamp(from);
    for (int each = 0; each < SOURCES; each++) {
      drawn[i][each] = call(vm, "Stamped#draw", ARGS(gw_int(each))).as.j;
      for (int earlier = 0; earlier < i; earlier++) CHECK(drawn[earlier][each] != drawn[i][each]);
    }
    if (i != 0) CHECK_EQ(call(vm, "Stamped#drawOwn", NO_ARGS).as.j, own);
  }
  gw_template_free(from);
}

TEST(idle_pools_carry_over_and_take_no_thread_until_they_have_work) {
  const long threads = thread_count();
  gw_vm* source = new_vm_with("-XX:CompileThreshold=50");
  call(source, "Stamped#makePools", NO_ARGS);
  for (int i = 0; i < 3; i++) call(source, "Stamped#usePools", ARGS(gw_int(100)));
  gw_template* from = template_of(source);
  CHECK_EQ(call(source, "Stamped#usePools", ARGS(gw_int(1))).as.i, 0);
  OK(gw_vm_free(source));
  gw_vm* tenants[] = {stamp(from), stamp(from), stamp(from)};
  AWAIT(GW_SANITIZED || thread_count() == threads);
  for (int i = 1; i < (int)COUNT(tenants); i++) {
    write_mark(tenants[i], i);
    CHECK_EQ(call(tenants[i], "Stamped#usePools", ARGS(gw_int(50))).as.i, 200 * i);
  }

  gw_vm* none;
  gw_config* config = new_config();
  gw_config_set_thread_limit(config, 2);
  FAILS(gw_vm_new_from(from, config, &none), GW_ERROR_OUT_OF_MEMORY, "the host allows 2");
  gw_config_free(config);
  gw_template_free(from);
}

TEST(scheduled_work_goes_on_in_a_tenant) {
  gw_vm* vm = new_vm();
  call(vm, "Stamped#makePools", NO_ARGS);
  call(vm, "Stamped#startTicking", NO_ARGS);
  vm = replace_by_tenant(vm, NULL);
  const int before = call(vm, "Stamped#ticks", NO_ARGS).as.i;
  AWAIT(call(vm, "Stamped#ticks", NO_ARGS).as.i > before + 2);
}

static atomic_int stage;

static void* note_thread_and_stay(void* vm) {
  call(vm, "Stamped#noteThread", NO_ARGS);
  stage = 1;
  AWAIT(stage == 2);
  return NULL;
}

TEST(the_other_threads_of_the_host_have_ended_in_a_tenant) {
  gw_vm* vm = new_vm();
  const pthread_t other = spawn(note_thread_and_stay, vm);
  AWAIT(stage == 1);
  vm = replace_by_tenant(vm, NULL);
  CHECK_HAS(text_of(vm, call(vm, "Stamped#stateOfNoted", NO_ARGS)), "TERMINATED");
  stage = 2;
  pthread_join(other, NULL);
}

TEST(streams_of_zlib_go_on_where_they_were) {
  gw_vm* source = new_vm();
  call(source, "Stamped#beginStreams", NO_ARGS);
  gw_template* from = template_of(source);
  CHECK(call(source, "Stamped#finishStreams", NO_ARGS).as.z);
  OK(gw_vm_free(source));
  for (int i = 0; i < 2; i++) CHECK(call(stamp(from), "Stamped#finishStreams", NO_ARGS).as.z);
  gw_template_free(from);
}

static int size_of_resource(gw_vm* vm, const char* name) {
  return call(vm, "Stamped#sizeOfResource", ARGS(gw_text(name))).as.i;
}

TEST(jars_and_the_source_of_random_numbers_take_no_descriptor_for_each_tenant) {
  gw_config* config = empty_config();
  gw_config_add_class_path(config, GUESTS);
  gw_vm* source = start(config);
  const int size = size_of_resource(source, "Stamped.class");
  const int library_size = size_of_resource(source, "java/lang/Void.class");
  gw_template* from = template_of(source);
  OK(gw_vm_free(source));
  long descriptors = 0;
  for (int i = 0; i < 4; i++) {
    gw_vm* vm = stamp(from);
    CHECK_EQ(size_of_resource(vm, "Stamped.class"), size);
    CHECK_EQ(size_of_resource(vm, "java/lang/Void.class"), library_size);
    OK(gw_class_initialize(vm, "Spender", 0));
    call(vm, "Stamped#draw", ARGS(gw_int(0)));
    if (i == 0) descriptors = descriptor_count();
    CHECK_EQ(descriptor_count(), descriptors);
  }
  gw_template_free(from);
}

TEST(a_loader_of_the_guests_carries_over_with_its_jar) {
  gw_config* config = new_config();
  gw_config_allow_path(config, GUESTS, GW_READ_ONLY);
  gw_vm* vm = start(config);
  call(vm, "Stamped#openLoader", ARGS(gw_text(GUESTS)));
  CHECK_EQ(call(vm, "Stamped#load", ARGS(gw_text("Stamped$Loaded"))).as.i, 1);
  vm = replace_by_tenant(vm, config_with("-XX:+VerifyAfterGC"));
  CHECK_EQ(call(vm, "Stamped#load", ARGS(gw_text("Stamped$LoadedLater"))).as.i, 2);
  call(vm, "Stamped#dropLoader", NO_ARGS);
}

TEST(a_guests_listeners_carry_over) {
  gw_vm* vm = new_vm();
  call(vm, "Stamped#listenToCollectors", NO_ARGS);
  vm = replace_by_tenant(vm, NULL);
  const int before = call(vm, "Stamped#notified", NO_ARGS).as.i;
  OK(gw_collect(vm));
  AWAIT(call(vm, "Stamped#notified", NO_ARGS).as.i > before);
}

static void count_bytes(void* count, gw_stream stream, const char* bytes, size_t length) {
  *(size_t*)count += length;
}

static const char* variable(gw_vm* vm) {
  return text_of(vm, call(vm, "Stamped#variable", ARGS(gw_text("SECRET"))));
}

TEST(limits_grants_and_output_are_the_tenants_own) {
  size_t printed[2] = {0};
  setenv("SECRET", "swordfish", 1);
  gw_config* config = config_with("-Xmx16m");
  gw_config_allow(config, GW_ALLOW_ALL_FILES | GW_ALLOW_ENVIRONMENT);
  gw_config_set_output(config, count_bytes, &printed[0], NULL);
  gw_config_set_time_limit(config, 3600 * GW_SECOND);
  gw_vm* source = start(config);
  CHECK_HAS(variable(source), "swordfish");
  call(source, "Stamped#print", ARGS(gw_text("one")));
  gw_template* from = template_of(source);

  gw_vm* plain = stamp(from);
  CHECK_HAS(variable(plain), "null");
  FAILS(attempt(plain, "Stamped#open", ARGS(gw_text("/etc/passwd"))), GW_ERROR_DENIED, "passwd");
  call(plain, "Stamped#allocateDirect", ARGS(gw_int(32 * MIB)));

  config = new_config();
  gw_config_allow(config, GW_ALLOW_ENVIRONMENT);
  gw_config_set_output(config, count_bytes, &printed[1], NULL);
  gw_config_set_memory_limit(config, 8 * MIB);
  gw_vm* limited = stamp_with(from, config);
  CHECK_HAS(variable(limited), "swordfish");
  call(limited, "Stamped#print", ARGS(gw_text("three")));
  CHECK(printed[0] == 4 && printed[1] == 6);
  FAILS(attempt(limited, "Stamped#hoard", NO_ARGS), GW_ERROR_OUT_OF_MEMORY, "");
  CHECK_EQ(write_mark(limited, 1), 0);
  gw_template_free(from);
}

static void check_differs(const gw_template* from, gw_config* config, const char* setting) {
  gw_vm* none;
  MISUSE(gw_vm_new_from(from, config, &none), setting);
  gw_config_free(config);
}

TEST(a_setting_that_cannot_differ_is_named) {
  gw_config* config = config_with("-XX:+UseZGC");
  gw_config_set_property(config, "shared", "yes");
  gw_template* from = template_of(start(config));
  static const char* const kOptions[][2] = {
      {"-XX:+UseG1GC", "the collector, ZGC"},
      {"-Dshared=no", "the property shared"},
      {"-Dnew=1", "the property new"},
      {"-ea", "assertions"},
      {"-Xint", "-Xint"},
      {"--class-path=/", "the class path"},
      {"--java-home=/", "the class library"},
      {"-XX:+Nonsense", "Nonsense"},
  };
  for (size_t i = 0; i < COUNT(kOptions); i++) {
    config = empty_config();
    gw_config_add_option(config, kOptions[i][0]);
    check_differs(from, config, kOptions[i][1]);
  }
  config = empty_config();
  gw_config_set_working_directory(config, scratch_folder());
  check_differs(from, config, "the working directory");

  gw_vm* vm = stamp_with(from, empty_config());
  CHECK_HAS(text_of(vm, call(vm, "Stamped#property", ARGS(gw_text("shared")))), "yes");
  gw_template_free(from);
  MISUSE(gw_vm_new_from(NULL, NULL, &vm), "from");
  gw_template_free(NULL);
}

TEST(a_trusted_vm_has_only_trusted_tenants_and_keeps_no_address) {
  gw_config* config = config_with("--add-exports=java.base/sun.nio.ch=ALL-UNNAMED");
  gw_config_allow(config, GW_ALLOW_TRUSTED);
  gw_vm *source, *tenant;
  OK(gw_vm_new(config, &source));
  write_mark(source, 1);
  gw_template* from = template_of(source);
  FAILS(gw_vm_new_from(from, NULL, &tenant), GW_ERROR_DENIED, "GW_ALLOW_TRUSTED");
  CHECK_EQ(write_mark(stamp_with(from, config), 0), WRITTEN(1));
  gw_template_free(from);
  call(source, "Stamped#keepAddress", NO_ARGS);
  MISUSE(gw_template_new(source, &from), "native memory in the field Stamped.address");
}

TEST(each_obstacle_is_named_and_the_vm_stays_usable) {
  static char page[8];
  gw_config* config = new_config();
  gw_config_allow_path(config, GUESTS, GW_READ_ONLY);
  gw_vm* vm = start(config);
  gw_template* from;
  gw_task task;
  gw_local buffer;
  gw_loan loan;
  call(vm, "Stamped#open", ARGS(gw_text(GUESTS)));
  call(vm, "Stamped#startSleeper", NO_ARGS);
  OK(gw_task_new(vm, method(vm, "Stamped#ticks"), NO_ARGS, &task));
  OK(gw_buffer_lend(vm, page, sizeof page, GW_READ_ONLY, &buffer, &loan));
  gw_error* error = gw_template_new(vm, &from);
  CHECK(from == NULL);
  CHECK_HAS(gw_error_text(error), "the running thread \"sleeper\"");
  CHECK_HAS(gw_error_text(error), strrchr(GUESTS, '/'));
  CHECK_HAS(gw_error_text(error), "a task");
  MISUSE(error, "a lent buffer");

  call(vm, "Stamped#close", NO_ARGS);
  call(vm, "Stamped#endSleeper", NO_ARGS);
  call(vm, "Stamped#openAndForget", ARGS(gw_text(GUESTS)));
  OK(gw_task_free(vm, task));
  OK(gw_buffer_revoke(vm, loan));
  CHECK_EQ(write_mark(replace_by_tenant(vm, NULL), 0), 1);
}

HOST_FUNCTION(try_template_and_stay) {
  gw_template* from;
  MISUSE(gw_template_new(vm, &from), "callbacks");
  stage = 1;
  AWAIT(stage == 2);
  return NULL;
}

static void* call_ask(void* vm) { return attempt(vm, "Stamped#ask", NO_ARGS); }

TEST(a_call_under_way_is_an_obstacle) {
  gw_vm* vm = new_vm();
  gw_template* from;
  bind_function(vm, "Stamped#ask", try_template_and_stay, NULL);
  const pthread_t caller = spawn(call_ask, vm);
  AWAIT(stage == 1);
  MISUSE(gw_template_new(vm, &from), "a call under way on the thread \"Host-");
  stage = 2;
  pthread_join(caller, NULL);
  gw_template_free(template_of(vm));
}

TEST_ON(25, the_scheduler_carries_over_but_no_virtual_thread) {
  gw_vm* vm = new_vm_with("-XX:CompileThreshold=50");
  gw_template* from;
  CHECK_EQ(call(vm, "Stamped25#runVirtualThreads", ARGS(gw_int(200))).as.i, 200);
  vm = replace_by_tenant(vm, config_with("-XX:CompileThreshold=5"));
  CHECK_EQ(call(vm, "Stamped25#runVirtualThreads", ARGS(gw_int(200))).as.i, 400);
  call(vm, "Stamped25#leaveOneParked", NO_ARGS);
  MISUSE(gw_template_new(vm, &from), "\"dozer\"");
}

TEST_ON(25, each_tenant_has_its_own_copy_of_an_arena) {
  gw_vm* source = new_vm();
  call(source, "Stamped25#allocate", NO_ARGS);
  call(source, "Stamped25#swap", ARGS(gw_long(1)));
  gw_template* from = template_of(source);
  call(source, "Stamped25#close", NO_ARGS);
  for (int i = 2; i < 5; i++) {
    gw_vm* vm = stamp(from);
    CHECK_EQ(call(vm, "Stamped25#swap", ARGS(gw_long(i))).as.j, 1);
    CHECK_EQ(call(vm, "Stamped25#swap", ARGS(gw_long(0))).as.j, i);
    call(vm, "Stamped25#close", NO_ARGS);
  }
  gw_template_free(from);
}

static void* stamp_run_and_free(void* from) {
  for (int round = 0; round < 50 * stress_factor; round++) {
    gw_vm* vm = stamp(from);
    CHECK_EQ(write_mark(vm, 2), WRITTEN(1));
    if (round == 0) CHECK(call(vm, "Stamped#finishStreams", NO_ARGS).as.z);
    OK(gw_vm_free(vm));
  }
  return NULL;
}

static gw_template* furnished_template(void) {
  gw_vm* source = new_vm();
  for (int i = 0; i < 200; i++) write_mark(source, 1);
  call(source, "Stamped#beginStreams", NO_ARGS);
  gw_template* from = template_of(source);
  OK(gw_vm_free(source));
  return from;
}

TEST(many_threads_stamp_from_one_template) {
  gw_template* from = furnished_template();
  pthread_t threads[3];
  for (size_t i = 0; i < COUNT(threads); i++) threads[i] = spawn(stamp_run_and_free, from);
  for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
  gw_template_free(from);
}

TEST(rounds_of_stamping_running_and_freeing_are_flat) {
  const long descriptors = descriptor_count();
  gw_template* from = furnished_template();
  stamp_run_and_free(from);
  const long memory = private_kib(), mappings = mapping_count();
  for (int rounds = 0; rounds < (stress_factor == 1 ? 500 : 10000); rounds += 50 * stress_factor)
    stamp_run_and_free(from);
  CHECK_FOOTPRINT(private_kib() < memory + 256 && mapping_count() <= mappings + 2);
  gw_template_free(from);
  CHECK_EQ(descriptor_count(), descriptors);
}

TEST(a_tenant_keeps_few_pages_and_mappings_of_its_own) {
  enum { TENANTS = 30 };
  gw_template* from = furnished_template();
  for (int i = 0; i < 5; i++) stamp(from);  // A process's first VMs take more mappings.
  const long memory = private_kib(), mappings = mapping_count();
  for (int i = 0; i < TENANTS; i++) write_mark(stamp(from), 2);
  CHECK_FOOTPRINT(private_kib() - memory < TENANTS * 1024 &&
                  mapping_count() - mappings <= 6 * TENANTS + 10);
  gw_template_free(from);
}

TEST(a_template_does_not_survive_fork) {
  gw_template* from = furnished_template();
  const pid_t child = fork();
  if (child == 0) {
    gw_vm* none;
    MISUSE(gw_vm_new_from(from, NULL, &none), "fork");
    gw_template_free(from);
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK_EQ(status, 0);
  gw_template_free(from);
}

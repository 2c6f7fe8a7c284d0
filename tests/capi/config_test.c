// Configuration and permissions.
#include <sys/stat.h>
#include <sys/wait.h>

#include "harness.h"

static gw_error* refusal(gw_config* config) {
  gw_vm* vm = (gw_vm*)config;
  gw_error* error = gw_vm_new(config, &vm);
  CHECK(!vm);
  gw_config_free(config);
  return error;
}

static const char* property(gw_vm* vm, const char* name) {
  return text_of(vm, call(vm, "java.lang.System#getProperty(String)", ARGS(gw_text(name))));
}

TEST(options_are_the_launchers) {
  gw_config* config = config_with("-Xmx32M");
  gw_config_add_option(config, "-Done=1");
  gw_config_set_property(config, "two", "a=b c");
  gw_config_add_option(config, "-cp");
  gw_config_add_option(config, GUESTS);
  gw_vm* vm = start(config);
  CHECK_EQ(stats_of(vm).heap.max, 32 * MIB);
  CHECK_HAS(property(vm, "one"), "1");
  CHECK_HAS(property(vm, "two"), "a=b c");
  CHECK_EQ(call(vm, "Calls#next", NO_ARGS).as.i, 8);
  CHECK(strcmp(gw_version(), GW_VERSION) == 0 && strcmp(GW_VERSION, PROJECT_VERSION) == 0);

  MISUSE(refusal(config_with("-Xmx12q")), "-Xmx12q");
  MISUSE(refusal(config_with("-XX:+Bogus")), "Unrecognized option");
  MISUSE(refusal(config_with("-cp")), "lacks its value");
  config = config_with("-Xms2g");
  gw_config_add_option(config, "-Xmx1g");
  MISUSE(refusal(config), "lower -Xms");
  MISUSE(refusal(config_with(NULL)), "gw_config_add_option was given NULL");
  FAILS(refusal(config_with("--java-home=/nowhere")), GW_ERROR_SYSTEM, "/nowhere");
  config = new_config();
  gw_config_allow_path(config, "/nowhere", GW_READ_ONLY);
  FAILS(refusal(config), GW_ERROR_NOT_FOUND, "/nowhere");
  MISUSE(gw_vm_new(NULL, NULL), "out");
  OK(gw_vm_free(NULL));
}

static void add_class(gw_config* config, const char* path, size_t missing_bytes) {
  static char bytes[8192];
  FILE* file = fopen(path, "rb");
  CHECK(file);
  gw_config_add_class(config, bytes, fread(bytes, 1, sizeof bytes, file) - missing_bytes);
  fclose(file);
}

TEST(classes_come_from_memory_in_any_order) {
  gw_config* config = empty_config();
  add_class(config, GUESTS ".classes/Calls$Square.class", 0);
  add_class(config, GUESTS ".classes/Calls$Shape.class", 0);
  gw_vm* vm;
  OK(gw_vm_new(config, &vm));
  CHECK_EQ(
      call(vm, "Calls$Shape#area", ARGS(call(vm, "Calls$Square#Square", ARGS(gw_int(4))))).as.i,
      16);
  add_class(config, GUESTS ".classes/Calls$Shape.class", 0);
  MISUSE(refusal(config), "added twice");

  config = empty_config();
  add_class(config, GUESTS ".classes/Calls$Square.class", 0);
  FAILS(refusal(config), GW_ERROR_EXCEPTION, "NoClassDefFoundError: Calls$Shape");
  config = empty_config();
  add_class(config, GUESTS ".classes/Calls.class", 9);
  FAILS(refusal(config), GW_ERROR_EXCEPTION, "ClassFormatError");
}

TEST(the_working_directory_is_not_on_the_class_path_by_default) {
  CHECK_EQ(chdir(GUESTS ".classes"), 0);
  gw_vm* vm;
  OK(gw_vm_new(NULL, &vm));
  FAILS(gw_find_method(vm, "Calls", "next", &(gw_method){0}), GW_ERROR_NOT_FOUND,
        "gw_config_add_class_path");
}

static void make_file(const char* path) {
  FILE* file = fopen(path, "w");
  CHECK(file && fputs("text", file) >= 0 && fclose(file) == 0);
}

TEST(files_need_a_grant_and_no_path_leads_out) {
  CHECK(chdir(scratch_folder()) == 0 && mkdir("read", 0700) == 0 && mkdir("write", 0700) == 0);
  make_file("secret");
  make_file("read/file");
  CHECK(symlink("../secret", "read/link") == 0 && symlink("..", "write/up") == 0);
  gw_config* config = new_config();
  gw_config_allow_path(config, "read", GW_READ_ONLY);
  gw_config_allow_path(config, "write", GW_READ_WRITE);
  gw_config_set_working_directory(config, "write");
  gw_vm* vm = start(config);
  CHECK_HAS(text_of(vm, call(vm, "Outside#read", ARGS(gw_text("../read/file")))), "text");
  call(vm, "Outside#write", ARGS(gw_text("new"), gw_text("x")));
  CHECK_EQ(access("write/new", R_OK), 0);
  const char* outside[] = {"../secret", "../read/../secret", "../read/link", "up/secret"};
  for (size_t i = 0; i < COUNT(outside); i++) {
    FAILS(attempt(vm, "Outside#read", ARGS(gw_text(outside[i]))), GW_ERROR_DENIED, "");
    FAILS(attempt(vm, "Outside#open", ARGS(gw_text(outside[i]))), GW_ERROR_DENIED, "");
  }
  FAILS(attempt(vm, "Outside#write", ARGS(gw_text("../read/file"), gw_text("x"))), GW_ERROR_DENIED,
        "");
  FAILS(attempt(vm, "Outside#map", ARGS(gw_text("new"))), GW_ERROR_DENIED, "mapping");
  FAILS(attempt(new_vm(), "Outside#read", ARGS(gw_text("read/file"))), GW_ERROR_DENIED, "");
  CHECK_EQ(call(vm, "Outside#open", ARGS(gw_text(GUESTS ".classes/Calls.class"))).as.i, 0xca);
  CHECK_EQ(call(vm, "Outside#random", NO_ARGS).as.i, 4);

  config = new_config();
  gw_config_allow(config, GW_ALLOW_ALL_FILES | GW_ALLOW_FILE_MAPPING);
  CHECK_EQ(call(start(config), "Outside#map", ARGS(gw_text("secret"))).as.i, 't');
}

TEST(the_environment_and_input_need_a_grant) {
  int ends[2];
  CHECK(pipe(ends) == 0 && write(ends[1], "i", 1) == 1 && dup2(ends[0], STDIN_FILENO) == 0);
  setenv("GANGWAY_TEST_SECRET", "hush", 1);
  gw_vm* vm = new_vm();
  CHECK_HAS(text_of(vm, call(vm, "Outside#variable", ARGS(gw_text("GANGWAY_TEST_SECRET")))),
            "null");
  CHECK_EQ(call(vm, "Outside#input", NO_ARGS).as.i, -1);
  gw_config* config = new_config();
  gw_config_allow(config, GW_ALLOW_ENVIRONMENT | GW_ALLOW_STDIN);
  vm = start(config);
  CHECK_HAS(text_of(vm, call(vm, "Outside#variable", ARGS(gw_text("GANGWAY_TEST_SECRET")))),
            "hush");
  CHECK_EQ(call(vm, "Outside#input", NO_ARGS).as.i, 'i');
}

TEST(opening_a_jdk_package_needs_trust) {
  const char* option = "--add-opens=java.base/java.lang=ALL-UNNAMED";
  FAILS(attempt(new_vm(), "Outside#pry", NO_ARGS), GW_ERROR_EXCEPTION,
        "InaccessibleObjectException");
  FAILS(refusal(config_with(option)), GW_ERROR_DENIED, "GW_ALLOW_TRUSTED");
  FAILS(refusal(config_with("-Djdk.module.addexports.0=java.base/jdk.internal.misc=ALL-UNNAMED")),
        GW_ERROR_DENIED, "");
  gw_config* config = config_with(option);
  gw_config_allow(config, GW_ALLOW_TRUSTED);
  call(start(config), "Outside#pry", NO_ARGS);
}

// A forked child abandons what it inherits, so it must not reach a sanitizer's check for leaks.
static void leave_at_once(int status, void* unused) { _exit(status); }

TEST(exit_ends_only_the_vm_unless_granted) {
  const char* ways[] = {"java.lang.System#exit", "Outside#exitFromThread"};
  for (size_t i = 0; i < COUNT(ways); i++) {
    gw_vm* vm = new_vm();
    gw_method next = method(vm, "Calls#next");
    gw_error* error = attempt(vm, ways[i], ARGS(gw_int(3)));
    CHECK_EQ(gw_error_exit_code(error), 3);
    FAILS_FATALLY(error, GW_ERROR_EXIT, "code 3");
    FAILS_FATALLY(gw_call(vm, next, NO_ARGS, NULL), GW_ERROR_EXIT, "code 3");
    OK(gw_vm_free(vm));
  }
  if (fork() == 0) {
    on_exit(leave_at_once, NULL);
    gw_config* config = new_config();
    gw_config_allow(config, GW_ALLOW_EXIT);
    call(start(config), ways[1], ARGS(gw_int(9)));
  }
  int status;
  CHECK(wait(&status) > 0 && WEXITSTATUS(status) == 9);
}

static char output[3][16];

static void collect_output(void* data, gw_stream stream, const char* bytes, size_t length) {
  strncat(output[stream], bytes, length);
}

TEST(output_goes_to_a_callback) {
  atomic_int destroyed = 0;
  gw_config* config = new_config();
  gw_config_set_output(config, collect_output, &destroyed, count_up);
  gw_vm* vm = start(config);
  call(vm, "Outside#print", ARGS(gw_text("\xf0\x9f\x98\x80")));
  CHECK(strcmp(output[GW_STDOUT], "\xf0\x9f\x98\x80") == 0 && strcmp(output[GW_STDERR], "!") == 0);
  CHECK_EQ(destroyed, 0);
  OK(gw_vm_free(vm));
  CHECK_EQ(destroyed, 1);
}

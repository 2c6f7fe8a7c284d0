// The checks and helpers that harness.h declares.
#include "harness.h"

#include <dirent.h>

enum { MAX_OPTIONS = 16 };

static const char* options[MAX_OPTIONS + 1];
static int option_count;

void add_option(const char* option) {
  CHECK(option_count < MAX_OPTIONS);
  options[option_count++] = option;
}

void fail(const char* file, int line, const char* what) {
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
  _exit(1);
}

void check_equal(const char* file, int line, const char* what, int64_t actual, int64_t expected) {
  if (actual == expected) return;
  fprintf(stderr, "%lld, where %lld was expected\n", (long long)actual, (long long)expected);
  fail(file, line, what);
}

void check_has(const char* file, int line, const char* text, const char* part) {
  if (strstr(text, part)) return;
  fprintf(stderr, "\"%s\" lacks\n", text);
  fail(file, line, part);
}

void check_error(const char* file, int line, gw_error* error, gw_error_kind kind, const char* part,
                 bool fatal) {
  if (gw_error_get_kind(error) != kind || gw_error_is_fatal(error) != fatal) {
    fprintf(stderr, "kind %d, fatal %d: %s\n%s", gw_error_get_kind(error), gw_error_is_fatal(error),
            gw_error_text(error), gw_error_trace(error));
    fail(file, line, "not the outcome expected");
  }
  check_has(file, line, gw_error_text(error), part);
  gw_error_free(error);
}

bool is_caused_by(const gw_error* error, const char* part) {
  return error && (strstr(gw_error_text(error), part) || is_caused_by(gw_error_cause(error), part));
}

bool is_for_lack_of_memory(const gw_error* error) {
  return gw_error_get_kind(error) == GW_ERROR_OUT_OF_MEMORY ||
         is_caused_by(error, "OutOfMemoryError") || is_caused_by(error, "StackOverflowError");
}

gw_config* empty_config(void) {
  gw_config* config = gw_config_new();
#ifdef SECOND_JAVA_HOME
  gw_config_add_option(config, "--java-home=" SECOND_JAVA_HOME);
#endif
  return config;
}

gw_config* new_config(void) {
  gw_config* config = empty_config();
  gw_config_add_class_path(config, GUESTS ".classes");
  for (const char** option = options; *option; option++) gw_config_add_option(config, *option);
  return config;
}

gw_config* config_with(const char* option) {
  gw_config* config = new_config();
  gw_config_add_option(config, option);
  return config;
}

gw_vm* start(gw_config* config) {
  gw_vm* vm;
  OK(gw_vm_new(config, &vm));
  gw_config_free(config);
  return vm;
}

gw_vm* new_vm(void) { return start(new_config()); }

gw_vm* new_vm_with(const char* option) { return start(config_with(option)); }

gw_vm* new_limited_vm(size_t memory_limit) {
  gw_config* config = new_config();
  gw_config_set_memory_limit(config, memory_limit);
  return start(config);
}

static const char* split(const char* member, char class_name[static 128]) {
  CHECK_EQ(sscanf(member, "%127[^#]", class_name), 1);
  return strchr(member, '#') + 1;
}

gw_method method(gw_vm* vm, const char* member) {
  char class_name[128];
  gw_method found;
  OK(gw_find_method(vm, class_name, split(member, class_name), &found));
  return found;
}

void bind_function(gw_vm* vm, const char* member, gw_host_function function, void* data) {
  char class_name[128];
  OK(gw_bind(vm, class_name, split(member, class_name), function, data, NULL));
}

gw_error* attempt(gw_vm* vm, const char* member, const gw_value* arguments, size_t count) {
  return gw_call(vm, method(vm, member), arguments, count, NULL);
}

gw_error* attempt_within(gw_vm* vm, uint64_t limit, const char* member, const gw_value* arguments,
                         size_t count) {
  return gw_call_within(vm, limit, method(vm, member), arguments, count, NULL);
}

gw_value call(gw_vm* vm, const char* member, const gw_value* arguments, size_t count) {
  gw_value result;
  check_error(member, 0, gw_call(vm, method(vm, member), arguments, count, &result), GW_OK, "",
              false);
  return result;
}

const char* text_of(gw_vm* vm, gw_value string) {
  static _Thread_local char text[1024];
  OK(gw_string_read(vm, string.as.object, text, sizeof text, NULL));
  return text;
}

gw_stats stats_of(gw_vm* vm) {
  gw_stats stats;
  OK(gw_get_stats(vm, &stats, sizeof stats));
  return stats;
}

void count_up(void* counter) { ++*(atomic_int*)counter; }

pthread_t spawn(void* (*body)(void*), void* argument) {
  pthread_t thread;
  CHECK_EQ(pthread_create(&thread, NULL, body, argument), 0);
  return thread;
}

static long entries_in(const char* folder) {
  DIR* listing = opendir(folder);
  long count = 0;
  while (readdir(listing)) count++;
  closedir(listing);
  return count;
}

long thread_count(void) { return entries_in("/proc/self/task") - 2; }

long descriptor_count(void) { return entries_in("/proc/self/fd") - 3; }

// Malloc's heap is left out. After a fork, it becomes a second mapping as soon as it grows.
long mapping_count(void) {
  FILE* maps = fopen("/proc/self/maps", "r");
  long count = 0;
  for (char line[8192]; fgets(line, sizeof line, maps);) count += !strstr(line, "[heap]");
  fclose(maps);
  return count;
}

long private_kib(void) {
  long resident = 0, shared = 0;
  FILE* statm = fopen("/proc/self/statm", "r");
  CHECK_EQ(fscanf(statm, "%*d %ld %ld", &resident, &shared), 2);
  fclose(statm);
  return (resident - shared) * (getpagesize() / 1024);
}

// The C API's tests are C programs. Each runs in a process of its own, and the results are TAP.
#ifndef GANGWAY_TESTS_CAPI_HARNESS_H_
#define GANGWAY_TESTS_CAPI_HARNESS_H_

#include <gangway.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)
#define MS GW_MILLISECOND
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define TEST(name)                                                                          \
  static void name(void);                                                                   \
  __attribute__((constructor)) static void register_##name(void) { add_test(#name, name); } \
  static void name(void)

// A case for one release of the class library, 17 or 25. Within any case, LIBRARY_RELEASE is the
// release that it runs on.
#define TEST_ON(release, name)                                     \
  static void name(void);                                          \
  __attribute__((constructor)) static void register_##name(void) { \
    if ((release) == LIBRARY_RELEASE) add_test(#name, name);       \
  }                                                                \
  static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
// For the process's memory and mappings. A sanitizer has its own of those, and threads too.
#define CHECK_FOOTPRINT(condition) CHECK(GW_SANITIZED || (condition))
#define CHECK_EQ(actual, expected) \
  check_equal(__FILE__, __LINE__, #actual, (int64_t)(actual), (int64_t)(expected))
#define CHECK_HAS(text, part) check_has(__FILE__, __LINE__, text, part)
#define OK(call) FAILS(call, GW_OK, "")
// Each frees the error. `part` must occur in its text.
#define FAILS(call, kind, part) check_error(__FILE__, __LINE__, call, kind, part, false)
#define FAILS_FATALLY(call, kind, part) check_error(__FILE__, __LINE__, call, kind, part, true)
#define MISUSE(call, part) FAILS(call, GW_ERROR_MISUSE, part)
// Only the harness's alarm ends a wait that never succeeds.
#define AWAIT(condition) \
  while (!(condition)) usleep(200)

// For a function's last two parameters: an array of values, and its length.
#define ARGS(...) (gw_value[]){__VA_ARGS__}, COUNT(((gw_value[]){__VA_ARGS__}))
#define NO_ARGS NULL, 0
#define HOST_FUNCTION(name)                                                             \
  static gw_error* name(gw_vm* vm, void* data, const gw_value* arguments, size_t count, \
                        gw_value* result)

void add_test(const char* name, void (*body)(void));
void fail(const char* file, int line, const char* what);
void check_equal(const char* file, int line, const char* what, int64_t actual, int64_t expected);
void check_has(const char* file, int line, const char* text, const char* part);
void check_error(const char* file, int line, gw_error* error, gw_error_kind kind, const char* part,
                 bool fatal);

// Whether `part` occurs in the text of the error or of a cause.
bool is_caused_by(const gw_error* error, const char* part);
// The class library may have wrapped it, and a stack that cannot grow overflows.
bool is_for_lack_of_memory(const gw_error* error);

// How many times longer than usual the tests that repeat should run.
extern int stress_factor;

// For every configuration made from now on.
void add_option(const char* option);
// With nothing set but the class library that this program tests.
gw_config* empty_config(void);
// With the guests on its class path, and the options of this run.
gw_config* new_config(void);
gw_config* config_with(const char* option);
// Frees the configuration.
gw_vm* start(gw_config* config);
gw_vm* new_vm(void);
gw_vm* new_vm_with(const char* option);
gw_vm* new_limited_vm(size_t memory_limit);

// Members are named as "Class#declaration".
gw_method method(gw_vm* vm, const char* member);
void bind_function(gw_vm* vm, const char* member, gw_host_function function, void* data);
gw_error* attempt(gw_vm* vm, const char* member, const gw_value* arguments, size_t count);
gw_error* attempt_within(gw_vm* vm, uint64_t limit, const char* member, const gw_value* arguments,
                         size_t count);
gw_value call(gw_vm* vm, const char* member, const gw_value* arguments, size_t count);
// Valid until this thread asks for another.
const char* text_of(gw_vm* vm, gw_value string);
gw_stats stats_of(gw_vm* vm);
// A destructor that counts, in an atomic_int.
void count_up(void* counter);

pthread_t spawn(void* (*body)(void*), void* argument);
// Empty, and removed when the test ends.
const char* scratch_folder(void);

// What the process holds.
long thread_count(void);
long descriptor_count(void);
long mapping_count(void);
long private_kib(void);

#endif  // GANGWAY_TESTS_CAPI_HARNESS_H_

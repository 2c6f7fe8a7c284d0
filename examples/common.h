// What the longer examples share.
#ifndef GANGWAY_EXAMPLES_COMMON_H_
#define GANGWAY_EXAMPLES_COMMON_H_

#include <gangway.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MIB ((size_t)1 << 20)

// For steps that these examples cannot do without.
static inline void must(gw_error* error) {
  if (!error) return;
  fprintf(stderr, "%s\n%s", gw_error_text(error), gw_error_trace(error));
  exit(1);
}

static inline gw_method find(gw_vm* vm, const char* class_name, const char* declaration) {
  gw_method method;
  must(gw_find_method(vm, class_name, declaration, &method));
  return method;
}

static inline double now_ms(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#endif  // GANGWAY_EXAMPLES_COMMON_H_

// What the benchmark's hosts share.
#ifndef GANGWAY_TOOLS_BENCH_HOST_H_
#define GANGWAY_TOOLS_BENCH_HOST_H_

#include <gangway.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void require(bool holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "bench: %s\n", what);
  exit(1);
}

static inline void must(gw_error* error) {
  if (error) require(false, gw_error_text(error));
}

static inline double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#endif  // GANGWAY_TOOLS_BENCH_HOST_H_

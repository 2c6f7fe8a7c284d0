// What the benchmark's hosts share.
#ifndef GANGWAY_TOOLS_BENCH_HOST_H_
#define GANGWAY_TOOLS_BENCH_HOST_H_

#include <gangway.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

// The number on the line of a file in /proc that begins with `key`.
static inline double figure_of(const char* path, const char* key) {
  FILE* file = fopen(path, "r");
  require(file != NULL, "cannot open a file in /proc");
  char line[256];
  while (fgets(line, sizeof line, file) && strncmp(line, key, strlen(key)) != 0) continue;
  fclose(file);
  return atof(line + strlen(key));
}

static inline double status_of(const char* key) { return figure_of("/proc/self/status", key); }

#endif  // GANGWAY_TOOLS_BENCH_HOST_H_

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

// A figure of /proc/self/status, such as "RssAnon:".
static inline double status_of(const char* key) {
  FILE* status = fopen("/proc/self/status", "r");
  require(status != NULL, "cannot open /proc/self/status");
  char line[256];
  while (fgets(line, sizeof line, status) && strncmp(line, key, strlen(key)) != 0) continue;
  fclose(status);
  return atof(line + strlen(key));
}

#endif  // GANGWAY_TOOLS_BENCH_HOST_H_

// Stands in for the C library's allocation, mapping and thread functions, for the whole process.
#ifndef GANGWAY_TESTS_FAULTS_INJECTOR_H_
#define GANGWAY_TESTS_FAULTS_INJECTOR_H_

#include <stdbool.h>

typedef enum Resource { ALLOCATION, MAPPING, THREAD, RESOURCES } Resource;

// What follows the one request that is chosen to fail.
typedef enum Aftermath {
  NOTHING_FAILS,
  // So the VM finds memory short and takes its error paths, but what it leaks there is counted.
  LARGE_ALLOCATIONS_FAIL,
  EVERYTHING_FAILS,
  AFTERMATHS
} Aftermath;

// Fails the request for `resource` that has this number, counting from 1 in all threads.
void start_failing(Resource resource, long number, Aftermath aftermath);
// Gives how many requests for that resource there were meanwhile.
long stop_failing(void);

// Blocks of malloc's that are not freed.
long live_blocks(void);

#endif  // GANGWAY_TESTS_FAULTS_INJECTOR_H_

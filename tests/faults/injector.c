#include "injector.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LARGE_BYTES = 1 << 20 };

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
void __libc_free(void* block);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

static atomic_bool armed;
static Resource chosen_resource;
static long chosen_number;
static Aftermath chosen_aftermath;
static atomic_long requests, blocks;

void start_failing(Resource resource, long number, Aftermath aftermath) {
  chosen_resource = resource;
  chosen_number = number;
  chosen_aftermath = aftermath;
  requests = 0;
  armed = true;
}

long stop_failing(void) {
  armed = false;
  return requests;
}

long live_blocks(void) { return blocks; }

static bool refuses(Resource resource, size_t size) {
  if (!armed) return false;
  bool chosen = resource == chosen_resource && ++requests == chosen_number;
  bool follows = chosen_aftermath == EVERYTHING_FAILS ||
                 (chosen_aftermath == LARGE_ALLOCATIONS_FAIL && size >= LARGE_BYTES);
  if (!chosen && !(follows && requests >= chosen_number)) return false;
  errno = ENOMEM;
  return true;
}

static void* counted(void* block) {
  blocks += block != NULL;
  return block;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* malloc(size_t size) {
  return refuses(ALLOCATION, size) ? NULL : counted(__libc_malloc(size));
}

void* calloc(size_t count, size_t size) {
  return refuses(ALLOCATION, count * size) ? NULL : counted(__libc_calloc(count, size));
}

void* realloc(void* block, size_t size) {
  if (!block) return malloc(size);
  if (refuses(ALLOCATION, size)) return NULL;
  blocks -= size == 0;
  return __libc_realloc(block, size);
}

void* memalign(size_t alignment, size_t size) {
  return refuses(ALLOCATION, size) ? NULL : counted(__libc_memalign(alignment, size));
}

void* aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void** block, size_t alignment, size_t size) {
  *block = memalign(alignment, size);
  return *block ? 0 : ENOMEM;
}

void free(void* block) {
  blocks -= block != NULL;
  __libc_free(block);
}

// With 64-bit file offsets, as Meson builds, this defines mmap64.
void* mmap(void* start, size_t size, int protection, int flags, int file, off_t offset) {
  if (refuses(MAPPING, 0)) return MAP_FAILED;
  return (void*)syscall(SYS_mmap, start, size, protection, flags, file,
                        offset);  // NOLINT(*-int-to-ptr)
}

int mprotect(void* start, size_t size, int protection) {
  return refuses(MAPPING, 0) ? -1 : (int)syscall(SYS_mprotect, start, size, protection);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                   void* argument) {
  __typeof__(&pthread_create) real = dlsym(RTLD_NEXT, "pthread_create");
  return refuses(THREAD, 0) ? EAGAIN : real(thread, attributes, body, argument);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#include "base/os/pages.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <span>
#include <utility>

#include "base/os/system_memory.h"

namespace gangway {
namespace {

constinit thread_local const char* last_refusal = nullptr;

// The kernel gives ENOMEM for most of its limits, so the one that the host has set is blamed.
const char* ExplainShortage(bool adds_addresses, bool adds_data) {
  if (adds_data && IsDataLimited()) return "the process has met its data limit; raise ulimit -d";
  if (rlimit limit{};
      adds_addresses && getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    return "the process has met its limit of address space; lower -Xmx or raise ulimit -v";
  }
  return adds_data ? "the system commits no more memory, or the process has too many mappings; see "
                     "vm.overcommit_memory and vm.max_map_count"
                   : "the process has no addresses or mappings left; lower -Xmx or raise "
                     "vm.max_map_count";
}

const char* ExplainRefusal(bool adds_addresses, bool adds_data) {
  return errno == EAGAIN ? "the process may lock no more memory; raise ulimit -l"
                         : ExplainShortage(adds_addresses, adds_data);
}

std::span<char> WholePagesIn(void* start, size_t bytes) {
  const size_t skipped = std::min(-reinterpret_cast<uintptr_t>(start) % kPageBytes, bytes);
  return {static_cast<char*>(start) + skipped, (bytes - skipped) / kPageBytes * kPageBytes};
}

// Locked pages refuse the usual advice. The one that they accept came with Linux 5.18.
bool TryDiscard(void* start, size_t bytes) {
  constexpr int kDontNeedLocked = 24;
  return madvise(start, bytes, MADV_DONTNEED) == 0 || madvise(start, bytes, kDontNeedLocked) == 0;
}

// Whether the host's mlockall covers a page, whose contents may be lost.
bool IsPageLocked(void* page) {
  return madvise(page, kPageBytes, MADV_DONTNEED) != 0 && errno == EINVAL;
}

// Otherwise the kernel fills a locked range as soon as it is committed. If this fails, the range
// is still locked, and only takes its memory sooner.
void LockOnlyWhenTouched(void* start, size_t bytes) { (void)mlock2(start, bytes, MLOCK_ONFAULT); }

}  // namespace

char* ReservePages(size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    last_refusal = ExplainRefusal(/*adds_addresses=*/true, /*adds_data=*/false);
    return nullptr;
  }
  AllowHugePages(start, bytes, false);
  if (IsPageLocked(start)) LockOnlyWhenTouched(start, bytes);
  return static_cast<char*>(start);
}

bool CommitPages(void* start, size_t bytes) {
  if (mprotect(start, bytes, PROT_READ | PROT_WRITE) == 0) return true;
  last_refusal = ExplainRefusal(/*adds_addresses=*/false, /*adds_data=*/true);
  // Malloc meets the same limits, so the accounts now ask it before they grant more.
  NoteAllocationFailure();
  return false;
}

// Since Linux 6.13 a guard can lie inside a mapping. Before, it costs the process two more of them.
bool CommitStackPages(char* start, size_t bytes, size_t guard_bytes) {
  constexpr int kInstallGuard = 102;
  if (!CommitPages(start + guard_bytes, bytes - guard_bytes)) return false;
  if (madvise(start, guard_bytes, kInstallGuard) == 0)
    (void)mprotect(start, guard_bytes, PROT_READ | PROT_WRITE);
  return true;
}

bool MapFileOverPages(void* start, size_t bytes, int descriptor, size_t offset) {
  // A locked mapping that began writable would get its own copy of every page at once.
  const bool locked = IsPageLocked(start);
  if (mmap(start, bytes, locked ? PROT_NONE : PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
           descriptor, static_cast<off_t>(offset)) == MAP_FAILED) {
    last_refusal = ExplainRefusal(/*adds_addresses=*/false, /*adds_data=*/true);
    return false;
  }
  if (!locked) return true;
  LockOnlyWhenTouched(start, bytes);
  return CommitPages(start, bytes);
}

bool ViewFileOverPages(void* start, size_t bytes, int descriptor) {
  return mmap(start, bytes, PROT_READ, MAP_SHARED | MAP_FIXED, descriptor, 0) != MAP_FAILED;
}

void UnmapPages(void* start, size_t bytes) {
  // The kernel refuses if that would split a mapping, in a process that may have no more of them.
  // The addresses are then lost, but not the memory.
  if (munmap(start, bytes) != 0) TryDiscard(start, bytes);
}

void DiscardPages(void* start, size_t bytes) {
  const std::span<char> pages = WholePagesIn(start, bytes);
  if (!pages.empty() && !TryDiscard(pages.data(), pages.size())) std::ranges::fill(pages, '\0');
}

// A kernel without huge pages refuses, and then there is nothing to allow or forbid.
void AllowHugePages(void* start, size_t bytes, bool allowed) {
  (void)madvise(start, bytes, allowed ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

// If this fails, each page is faulted in when it is first written.
void PrefaultPages(void* start, size_t bytes) { (void)madvise(start, bytes, MADV_POPULATE_WRITE); }

bool IsDataLimited() {
  rlimit limit{};
  return getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

const char* TakePageRefusal() {
  if (const char* refusal = std::exchange(last_refusal, nullptr)) return refusal;
  // While the system is short, the accounts refuse before the kernel is asked.
  return IsSystemShort() ? ExplainShortage(/*adds_addresses=*/true, /*adds_data=*/true) : nullptr;
}

}  // namespace gangway

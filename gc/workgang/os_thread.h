#ifndef GANGWAY_GC_WORKGANG_OS_THREAD_H_
#define GANGWAY_GC_WORKGANG_OS_THREAD_H_

#include <pthread.h>

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "gc/memory_account.h"
#include "gc/workgang/clock.h"

namespace gangway::gc {

// How long a collector's thread waits for work before it leaves.
inline constexpr int64_t kIdleThreadNanos = 3 * kSecond;

// The thread-local data of the host and its libraries, of which each thread gets a copy.
size_t ThreadLocalBytes();

// How every thread of the library's own starts. It takes none of the host's signals. Empty if the
// system has no thread to give. `own_stack` has `stack_bytes` and room for the thread-local data,
// and lasts until the thread has been joined.
std::optional<pthread_t> StartPthread(size_t stack_bytes, void* (*main)(void*), void* argument,
                                      char* own_stack = nullptr);

// A collector's thread, which is small, and can be started again once it ends.
class OsThread {
 public:
  explicit OsThread(MemoryAccount& account) : account_(account) {}
  OsThread(const OsThread&) = delete;
  OsThread& operator=(const OsThread&) = delete;
  ~OsThread() { Join(); }

  // False if the system has no thread to give.
  [[nodiscard]] bool Start(const char* name, std::function<void()> body);
  void Join();

 private:
  static void* Main(void* thread);

  MemoryAccount& account_;
  std::function<void()> body_;
  const char* name_ = "";
  std::optional<pthread_t> handle_;
};

// Waits for a notification, or until NowNanos() reaches the deadline.
void WaitUntil(std::condition_variable& condition, std::unique_lock<std::mutex>& lock,
               int64_t deadline);

// Waits a little, and longer the more rounds have passed.
void BackOff(uint32_t round);

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_OS_THREAD_H_

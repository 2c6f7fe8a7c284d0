// The OS thread under a collector's worker or background thread. It has a small stack, is charged
// to the VM's accounts, and can be started again once it has ended.
#ifndef GANGWAY_GC_WORKGANG_OS_THREAD_H_
#define GANGWAY_GC_WORKGANG_OS_THREAD_H_

#include <pthread.h>

#include <cstdint>
#include <functional>
#include <optional>

#include "base/cpu_account.h"
#include "base/memory/memory_account.h"
#include "base/os/threads.h"

namespace gangway::gc {

class OsThread {
 public:
  OsThread(MemoryAccount& account, CpuAccount& cpu) : account_(account), cpu_(cpu) {}
  OsThread(const OsThread&) = delete;
  OsThread& operator=(const OsThread&) = delete;
  ~OsThread() { Join(); }

  // False if the system has no thread to give.
  [[nodiscard]] bool Start(const char* name, std::function<void()> body);
  void Join();

 private:
  static void* Main(void* thread);

  MemoryAccount& account_;
  CpuAccount& cpu_;
  std::function<void()> body_;
  const char* name_ = "";
  std::optional<pthread_t> handle_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_OS_THREAD_H_

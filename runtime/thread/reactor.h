// Wakes a suspended task when a descriptor that it waits for is ready.
//
// The process has one reactor: a thread that waits in epoll for the tasks of all VMs. It starts
// with the first watch, and leaves, with its descriptors, when it has had none for a while. A Java
// thread that has an OS thread waits in poll() itself (wake_signal.h), which saves a switch of
// threads for each wait.
#ifndef GANGWAY_RUNTIME_THREAD_REACTOR_H_
#define GANGWAY_RUNTIME_THREAD_REACTOR_H_

#include <poll.h>

#include <span>

namespace gangway {

class JavaThread;

// While it lives, the thread is woken once for each descriptor that becomes ready. The descriptors
// must stay open for as long.
class DescriptorWatch {
 public:
  DescriptorWatch(JavaThread& thread, std::span<const pollfd> events);
  DescriptorWatch(const DescriptorWatch&) = delete;
  DescriptorWatch& operator=(const DescriptorWatch&) = delete;
  ~DescriptorWatch();

  // An errno if the system has refused, and otherwise 0.
  int failure() const { return failure_; }

 private:
  JavaThread& thread_;
  const std::span<const pollfd> events_;
  int failure_ = 0;
};

// Ends the reactor's thread at once, unless it is watching something.
void StopIdleReactor();

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_REACTOR_H_

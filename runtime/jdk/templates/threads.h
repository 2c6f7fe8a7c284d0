// Carries a VM's threads over to tenants, in which none of them has an OS thread until it has work.
//
//   - The thread that makes the template becomes each tenant's main thread, with its thread-locals.
//   - The host's other threads and the ServiceThread have ended, as far as a tenant can tell.
//   - The library's three daemons are dormant again (runtime/jdk/threads/library_daemons.h).
//   - Any other thread must be waiting with only the library's code on its stack, as the worker of
//   an
//     idle pool is. Its frames are saved like those of a virtual thread, and it waits again.
#ifndef GANGWAY_RUNTIME_JDK_TEMPLATES_THREADS_H_
#define GANGWAY_RUNTIME_JDK_TEMPLATES_THREADS_H_

#include <string>
#include <vector>

#include "gc/image.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/capture.h"

namespace gangway {

// It lives within one pause.
class ThreadSurvey {
 public:
  explicit ThreadSurvey(JavaThread& self);
  ThreadSurvey(const ThreadSurvey&) = delete;
  ThreadSurvey& operator=(const ThreadSurvey&) = delete;
  ~ThreadSurvey();

  // The threads that are not idle, worded as Capture::obstacles.
  const std::vector<std::string>& busy_threads() const { return busy_threads_; }
  // Otherwise it is the library that is at work, and will soon have finished.
  bool is_guest_busy() const { return is_guest_busy_; }

  // The image must have been written while this lived, since that roots the saved frames' objects.
  void AddTo(Capture& capture, gc::Image& image);

  // What a thread of a pool is waiting for.
  enum class Wait : uint8_t { kUnpark, kNotification, kVirtualThreads };
  struct SavedThread {
    gc::RootId object;
    gc::RootId monitor;  // What it is waiting in, if anything.
    size_t monitor_entries;
    Wait wait;
    // It has work to do when its time is up, and does not merely end.
    bool has_deadline;
    std::vector<gc::RootId> references;
    std::vector<uint8_t> frames;
    size_t slots;
  };

 private:
  void Visit(JavaThread& thread);
  bool Save(JavaThread& thread, const Method& newest, bool has_deadline);
  void NoteBusy(JavaThread& thread, bool is_guest);
  void Unbind(gc::Image& image, Object* object, bool has_ended);

  JavaThread& self_;
  std::vector<JavaThread*> ended_;
  std::vector<gc::RootId> daemons_;
  std::vector<SavedThread> saved_;
  // The roots of the threads, but for those that the lists above need.
  std::vector<gc::RootId> spare_roots_;
  std::vector<std::string> busy_threads_;
  bool is_guest_busy_ = false;
  bool lacks_memory_ = false;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_TEMPLATES_THREADS_H_

// Tells AddressSanitizer or ThreadSanitizer of a second stack, and of each switch between it and
// its caller's. In other builds it is empty. A switch lies between a Before and an After, which are
// always inlined, because ThreadSanitizer pairs calls with returns on each stack.
#ifndef GANGWAY_BASE_OS_SANITIZER_FIBER_H_
#define GANGWAY_BASE_OS_SANITIZER_FIBER_H_

#include <cstddef>

#include "absl/base/config.h"

#if defined(ABSL_HAVE_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#elif defined(ABSL_HAVE_THREAD_SANITIZER)
#include <sanitizer/tsan_interface.h>
#endif

namespace gangway {

#if defined(ABSL_HAVE_ADDRESS_SANITIZER)

class SanitizerFiber {
 public:
  void Create(const void* bottom, size_t bytes) { own_ = {.bottom = bottom, .bytes = bytes}; }
  // Frames that never returned have left poison, and the locals that are kept off the stack are
  // freed only by a last switch away, so this pretends to make one.
  void Destroy() {
    BeforeEntering();
    AfterEntering();
    __sanitizer_start_switch_fiber(nullptr, caller_.bottom, caller_.bytes);
    AfterLeaving();
    __asan_unpoison_memory_region(own_.bottom, own_.bytes);
  }

  [[gnu::always_inline]] void BeforeEntering() {
    __sanitizer_start_switch_fiber(&caller_.locals, own_.bottom, own_.bytes);
  }
  [[gnu::always_inline]] void AfterEntering() {
    __sanitizer_finish_switch_fiber(own_.locals, &caller_.bottom, &caller_.bytes);
  }
  [[gnu::always_inline]] void BeforeLeaving() {
    __sanitizer_start_switch_fiber(&own_.locals, caller_.bottom, caller_.bytes);
  }
  [[gnu::always_inline]] void AfterLeaving() {
    __sanitizer_finish_switch_fiber(caller_.locals, nullptr, nullptr);
  }

 private:
  struct Stack {
    const void* bottom;
    size_t bytes;
    void* locals;
  };
  Stack own_;
  Stack caller_;
};

#elif defined(ABSL_HAVE_THREAD_SANITIZER)

class SanitizerFiber {
 public:
  void Create(const void* bottom, size_t bytes) { own_ = __tsan_create_fiber(0); }
  void Destroy() { __tsan_destroy_fiber(own_); }

  [[gnu::always_inline]] void BeforeEntering() {
    caller_ = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(own_, 0);
  }
  [[gnu::always_inline]] void AfterEntering() {}
  [[gnu::always_inline]] void BeforeLeaving() { __tsan_switch_to_fiber(caller_, 0); }
  [[gnu::always_inline]] void AfterLeaving() {}

 private:
  void* own_;
  void* caller_;
};

#else

class SanitizerFiber {
 public:
  void Create(const void* bottom, size_t bytes) {}
  void Destroy() {}
  void BeforeEntering() {}
  void AfterEntering() {}
  void BeforeLeaving() {}
  void AfterLeaving() {}
};

#endif

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_SANITIZER_FIBER_H_

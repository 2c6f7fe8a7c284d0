// Java rounds to nearest and keeps subnormal numbers. Each stack has its own floating-point modes,
// but a host's callback runs on a Java thread's stack, and may change them there.
#ifndef GANGWAY_RUNTIME_THREAD_FLOAT_MODES_H_
#define GANGWAY_RUNTIME_THREAD_FLOAT_MODES_H_

#include <cfenv>
#include <optional>

namespace gangway {

inline bool HasJavaFloatModes() {
#ifdef __x86_64__
  constexpr unsigned kRaisedExceptions = 0x3f;
  constexpr unsigned kStandardModes = 0x1f80;
  return (__builtin_ia32_stmxcsr() & ~kRaisedExceptions) == kStandardModes;
#else
  return false;
#endif
}

inline void UseJavaFloatModes() {
  if (!HasJavaFloatModes()) [[unlikely]]
    std::fesetenv(FE_DFL_ENV);
}

// For a callback that calls back in, and expects its own modes again afterwards.
class JavaFloatModeScope {
 public:
  JavaFloatModeScope() {
    if (HasJavaFloatModes()) return;
    std::fegetenv(&hosts_.emplace());
    std::fesetenv(FE_DFL_ENV);
  }
  JavaFloatModeScope(const JavaFloatModeScope&) = delete;
  JavaFloatModeScope& operator=(const JavaFloatModeScope&) = delete;
  ~JavaFloatModeScope() {
    if (hosts_) std::fesetenv(&*hosts_);
  }

 private:
  std::optional<std::fenv_t> hosts_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_FLOAT_MODES_H_

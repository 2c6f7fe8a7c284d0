// Sets the processor's floating-point modes to Java's, which round to nearest and keep subnormal
// numbers. A switch of stacks saves and restores the modes, but a host's callback runs on a Java
// thread's stack, and may change them there.
#ifndef GANGWAY_BASE_OS_FLOAT_MODES_H_
#define GANGWAY_BASE_OS_FLOAT_MODES_H_

#include <cfenv>
#include <optional>

namespace gangway {

// Bits of the x86 register MXCSR.
inline constexpr unsigned kStandardModes = 0x1f80;
inline constexpr unsigned kRaisedExceptions = 0x3f;
inline constexpr unsigned kRaisedInexact = 0x20;

inline bool HasJavaFloatModes() {
#ifdef __x86_64__
  return (__builtin_ia32_stmxcsr() & ~kRaisedExceptions) == kStandardModes;
#else
  return false;
#endif
}

// Writing the register is much quicker than reading it, as long as its value stays the same. So
// this sets the "inexact" flag, which nearly every program has raised already.
inline void UseJavaFloatModes() {
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(kStandardModes | kRaisedInexact);
#else
  std::fesetenv(FE_DFL_ENV);
#endif
}

// For a host's callback that calls Java in its turn, and expects its own modes again afterwards.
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

#endif  // GANGWAY_BASE_OS_FLOAT_MODES_H_

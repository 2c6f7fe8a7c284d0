// Checks of the VM's own invariants. A failure prints a report and aborts the process, so none of
// these may test anything that a guest or a host can cause.
#ifndef GANGWAY_BASE_CHECK_H_
#define GANGWAY_BASE_CHECK_H_

#include <type_traits>

namespace gangway {

// A checked build is one without NDEBUG. It also verifies the order of locks and the rules of
// safepoints; see docs/invariants.md.
#ifdef NDEBUG
inline constexpr bool kCheckedBuild = false;
#else
inline constexpr bool kCheckedBuild = true;
#endif

// A member that only a checked build keeps. Declare it [[no_unique_address]].
template <typename T>
class CheckedOnly {
 public:
  constexpr explicit CheckedOnly(T value = {}) {
    if constexpr (kCheckedBuild) value_[0] = value;
  }
  // Only a checked build may call it.
  T& get() { return value_[0]; }
  const T& get() const { return value_[0]; }

 private:
  struct Nothing {
    T& operator[](int) const { __builtin_unreachable(); }
  };
  [[no_unique_address]] std::conditional_t<kCheckedBuild, T[1], Nothing> value_{};
};

// Lets a higher layer add stack traces and recent events to the report. It must not return.
void SetCrashReporter(void (*report)(const char* headline));

// Takes a headline as printf does. It allocates nothing, since memory may be what has failed.
[[noreturn, gnu::cold, gnu::format(printf, 1, 2)]] void Crash(const char* format, ...);
[[noreturn, gnu::cold]] void CheckFailed(const char* condition, const char* file, int line);

// For the heap's verifiers. `what` says what is wrong at the address `where`.
inline void CheckHeap(bool condition, const char* what, const void* where = nullptr) {
  if (!condition) [[unlikely]]
    Crash("heap check failed: %s (at %p)", what, where);
}

}  // namespace gangway

// Tested in every build. To explain a condition, write `condition && "the rule"`.
#define GW_CHECK(condition)                                                                   \
  (__builtin_expect(!(condition), 0) ? ::gangway::CheckFailed(#condition, __FILE__, __LINE__) \
                                     : void())

// Tested only in a checked build, but compiled in all, so it must have no side effect.
#define GW_ASSERT(condition) (::gangway::kCheckedBuild ? GW_CHECK(condition) : void())

#endif  // GANGWAY_BASE_CHECK_H_

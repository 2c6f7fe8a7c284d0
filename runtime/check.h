#ifndef GANGWAY_RUNTIME_CHECK_H_
#define GANGWAY_RUNTIME_CHECK_H_

namespace gangway {

// For a broken invariant of the VM, never for anything that a guest can cause.
[[noreturn]] void CheckFailed(const char* condition, const char* file, int line);

}  // namespace gangway

#define GW_CHECK(condition)                                                                   \
  (__builtin_expect(!(condition), 0) ? ::gangway::CheckFailed(#condition, __FILE__, __LINE__) \
                                     : void())

#endif  // GANGWAY_RUNTIME_CHECK_H_

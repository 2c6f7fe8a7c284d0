#ifndef GANGWAY_GC_CORE_CHECK_H_
#define GANGWAY_GC_CORE_CHECK_H_

namespace gangway::gc {

// Lets the layer above add to the report of a failed check. It must not return.
void SetCrashReporter(void (*report)(const char* headline));

// Reports a broken invariant of the heap, and aborts.
[[noreturn, gnu::cold]] void FailCheck(const char* what, const void* where);

// `what` says what is wrong when the condition does not hold.
inline void Check(bool condition, const char* what, const void* where = nullptr) {
  if (!condition) [[unlikely]]
    FailCheck(what, where);
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CHECK_H_

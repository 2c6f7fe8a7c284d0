// What a gw_error is, how to make one, and the macros with which the API's functions pass errors
// up. Inside runtime/api a function that can fail returns a gw_error* just as the public ones do:
// null on success, and otherwise an error that the caller owns.
#ifndef GANGWAY_RUNTIME_API_ERROR_H_
#define GANGWAY_RUNTIME_API_ERROR_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "base/text.h"
#include "runtime/include/gangway.h"

struct gw_error {
  gw_error_kind kind = GW_ERROR_MISUSE;
  std::string text;
  std::string exception_class;
  std::string message;
  std::string trace;
  std::unique_ptr<gw_error> cause;
  gw_local exception = {};
  int exit_code = 0;
  bool fatal = false;
};

namespace gangway {

using OwnedError = std::unique_ptr<gw_error>;

template <typename... Parts>
[[gnu::cold, gnu::noinline]] gw_error* Error(gw_error_kind kind, const Parts&... parts) {
  return new gw_error{.kind = kind, .text = Cat(parts...)};
}

template <typename... Parts>
gw_error* Misuse(const Parts&... parts) {
  return Error(GW_ERROR_MISUSE, parts...);
}

[[gnu::cold]] gw_error* ErrorOf(gw_error_kind kind, const absl::Status& status);
// It is for lack of memory if the status is, and otherwise a GW_ERROR_SYSTEM.
[[gnu::cold]] gw_error* ErrorOfSystem(const absl::Status& status);
[[gnu::cold]] gw_error* NullArgument(const char* name);
[[gnu::cold]] gw_error* StaleHandle(const char* type);
[[gnu::cold]] gw_error* NoMemoryInProcess();
// For something that the VM's memory limit, or the system, has refused.
[[gnu::cold]] gw_error* NoMemoryFor(const char* what);

}  // namespace gangway

// Begins the definition, inside the namespace, of a function of gangway.h.
#define GW_EXPORT extern "C" GW_API

// Returns the error of a step that failed.
#define GW_TRY(step)                             \
  do {                                           \
    if (gw_error* failure = (step)) [[unlikely]] \
      return failure;                            \
  } while (false)

// Returns an error if an argument is null.
#define GW_REQUIRE(pointer) \
  GW_TRY((pointer) == nullptr ? ::gangway::NullArgument(#pointer) : nullptr)

// Checks an out parameter and zeroes it, as gangway.h promises for after a failure.
#define GW_CLEAR(out) \
  do {                \
    GW_REQUIRE(out);  \
    *(out) = {};      \
  } while (false)

#endif  // GANGWAY_RUNTIME_API_ERROR_H_

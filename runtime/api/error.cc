#include "runtime/api/error.h"

#include "base/os/pages.h"
#include "base/os/system_memory.h"

namespace gangway {

gw_error* ErrorOf(gw_error_kind kind, const absl::Status& status) {
  // Only a lack of memory leaves a status without its message.
  if (status.message().empty()) return NoMemoryInProcess();
  return Error(kind, std::string(status.message()));
}

gw_error* ErrorOfSystem(const absl::Status& status) {
  return ErrorOf(absl::IsResourceExhausted(status) ? GW_ERROR_OUT_OF_MEMORY : GW_ERROR_SYSTEM,
                 status);
}

gw_error* NullArgument(const char* name) { return Misuse("The argument `", name, "` is NULL"); }

gw_error* StaleHandle(const char* type) {
  return Misuse("This ", type, " is not valid: it was never made, has ended, or is another VM's");
}

gw_error* NoMemoryInProcess() {
  const char* cause = TakePageRefusal();
  if (cause == nullptr) return Error(GW_ERROR_OUT_OF_MEMORY, "The process is out of memory");
  return Error(GW_ERROR_OUT_OF_MEMORY, "The process is out of memory: ", cause);
}

gw_error* NoMemoryFor(const char* what) {
  if (IsSystemShort()) return NoMemoryInProcess();
  return Error(GW_ERROR_OUT_OF_MEMORY, "No room for ", what, ": raise the VM's memory limit");
}

namespace {

const gw_error& OrSuccess(const gw_error* error) {
  static const gw_error& success = *new gw_error{.kind = GW_OK};
  return error == nullptr ? success : *error;
}

}  // namespace

GW_EXPORT gw_error_kind gw_error_get_kind(const gw_error* error) { return OrSuccess(error).kind; }
GW_EXPORT const char* gw_error_text(const gw_error* error) { return OrSuccess(error).text.c_str(); }
GW_EXPORT const char* gw_error_message(const gw_error* error) {
  return OrSuccess(error).message.c_str();
}
GW_EXPORT const char* gw_error_trace(const gw_error* error) {
  return OrSuccess(error).trace.c_str();
}
GW_EXPORT const gw_error* gw_error_cause(const gw_error* error) {
  return OrSuccess(error).cause.get();
}
GW_EXPORT gw_local gw_error_exception(const gw_error* error) { return OrSuccess(error).exception; }
GW_EXPORT int gw_error_exit_code(const gw_error* error) { return OrSuccess(error).exit_code; }
GW_EXPORT bool gw_error_is_fatal(const gw_error* error) { return OrSuccess(error).fatal; }

GW_EXPORT const char* gw_error_class(const gw_error* error) {
  return OrSuccess(error).exception_class.c_str();
}

GW_EXPORT gw_error* gw_error_new(const char* exception_class, const char* message) {
  GW_REQUIRE(exception_class);
  gw_error* error = Error(GW_ERROR_EXCEPTION, exception_class);
  error->exception_class = exception_class;
  if (message != nullptr) {
    error->message = message;
    error->text += ": " + error->message;
  }
  return error;
}

GW_EXPORT void gw_error_free(gw_error* error) { delete error; }

}  // namespace gangway

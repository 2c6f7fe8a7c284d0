#include "runtime/jdk/releases/bootstrap_upcalls.h"

#include "runtime/jdk/bindings/access.h"

namespace gangway {

Object* BootstrapCallSite(JavaThread& thread, const BootstrapRequest& request,
                          Handle appendix_out) {
  const auto& [caller, index, method, name, type, arguments] = request;
  if (jdk::ReleaseOf(thread) == jdk::Release::k17) {
    return Call(thread, jdk::kMethodHandleNativesLinkCallSiteAt, caller, int32_t{index}, method,
                name, type, arguments, appendix_out)
        .reference;
  }
  return Call(thread, jdk::kMethodHandleNativesLinkCallSite, caller, method, name, type, arguments,
              appendix_out)
      .reference;
}

Object* BootstrapConstant(JavaThread& thread, const BootstrapRequest& request) {
  const auto& [caller, index, method, name, type, arguments] = request;
  if (jdk::ReleaseOf(thread) == jdk::Release::k17) {
    return Call(thread, jdk::kMethodHandleNativesLinkDynamicConstantAt, caller, int32_t{index},
                method, name, type, arguments)
        .reference;
  }
  return Call(thread, jdk::kMethodHandleNativesLinkDynamicConstant, caller, method, name, type,
              arguments)
      .reference;
}

}  // namespace gangway

#include "runtime/link/verifier/verifier.h"

#include <algorithm>

#include "runtime/classfile/versions.h"
#include "runtime/link/verifier/type_checker.h"
#include "runtime/link/verifier/type_inference.h"
#include "runtime/thread/java_thread.h"

namespace gangway {
namespace {

using verifier::Body;
using verifier::Context;

bool VerifyMethods(Context& context, bool (*verify)(Context&, const Body&)) {
  return std::ranges::all_of(context.subject().methods, [&](const Method& method) {
    if (method.code_offset == 0) return true;
    context.EnterMethod(method);
    const std::optional<Body> body = CheckStructure(context, method);
    return body && verify(context, *body);
  });
}

}  // namespace

bool VerifyClass(JavaThread& thread, Class& type) {
  thread.MaybeSafepoint();
  Context context(thread, type);
  if (type.major_version >= classfile::kJava6) {
    if (VerifyMethods(context, verifier::CheckTypes)) return true;
    // Stack maps are optional in Java 6's class files, so those get a second chance.
    if (type.major_version > classfile::kJava6 || !context.Recover()) {
      return context.ThrowFailure();
    }
  }
  return VerifyMethods(context, verifier::InferTypes) || context.ThrowFailure();
}

}  // namespace gangway

// Sorts the library's methods into the kinds that matter for stopping and suspending a thread.
//
// The rules go by packages and by the beginnings of names, so that a new or renamed helper falls
// under the rule of its neighbours. They are therefore not in the binding table, and what checks
// them is tests/capi/stops_test.c.
#ifndef GANGWAY_RUNTIME_JDK_THREADS_CODE_KINDS_H_
#define GANGWAY_RUNTIME_JDK_THREADS_CODE_KINDS_H_

#include "runtime/vm/class_library.h"

namespace gangway {

bool IsOfKind(const Method& method, CodeKind kind);
bool HasVitalHandlers(const Class& type);

// Of the library's java.util.concurrent, or of a package below that.
bool IsInConcurrencyPackage(const Class& type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_THREADS_CODE_KINDS_H_

// Loader constraints (JVMS 5.3.4): where code of two loaders meets, both must
// mean the same class by each name in the member's descriptor.
#ifndef GANGWAY_RUNTIME_LINK_LOAD_LOADER_CONSTRAINTS_H_
#define GANGWAY_RUNTIME_LINK_LOAD_LOADER_CONSTRAINTS_H_

#include <string_view>

#include "runtime/link/resolve/resolution.h"

namespace gangway {

class Vm;
struct LoaderData;

// For a member that `user` refers to and `holder` declares. With kFull a
// conflict throws LinkageError; with kIfLoaded it only gives false.
[[nodiscard]] bool AddLoaderConstraints(JavaThread& thread, std::string_view descriptor,
                                        Class& user, Class& holder, Effort effort);

// Ties each method that a call on `type` may select to those that it overrides.
[[nodiscard]] bool CheckOverrideConstraints(JavaThread& thread, Class& type);

// These two need Vm::metadata_mutex(), and throw nothing.

// Whether `loader` may answer `type` for its name. If so, the caller records
// that before it unlocks.
[[nodiscard]] bool SatisfiesLoaderConstraints(JavaThread& thread, LoaderData& loader, Class& type);
// For a loader that is about to be freed.
void ForgetLoaderConstraints(Vm& vm, LoaderData& loader);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LOAD_LOADER_CONSTRAINTS_H_

// Keeps track of which package belongs to which module. What a module reads and exports is known
// only to its Java object, which access checks ask.
#ifndef GANGWAY_RUNTIME_LINK_LOAD_MODULES_H_
#define GANGWAY_RUNTIME_LINK_LOAD_MODULES_H_

#include <span>
#include <string>
#include <string_view>

#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// Tells the VM of a new named module. Package names have slashes.
[[nodiscard]] bool DefineModule(JavaThread& thread, Handle module, std::string_view version,
                                std::string_view location, std::span<const std::string> packages);
// The java.lang.Module of a class; null early in boot.
Object* ModuleObjectOf(JavaThread& thread, const Class& type);

std::string_view PackageNameOf(std::string_view class_name);
Package* FindPackage(JavaThread& thread, const LoaderData& loader, std::string_view name);
// Adds it to the unnamed module if need be. Null, with nothing thrown, when out of memory.
Package* FindOrAddPackage(JavaThread& thread, LoaderData& loader, std::string_view name);

// "A is in module m of loader 'app'", and the same for two classes, as in HotSpot's messages.
std::string DescribePlace(JavaThread& thread, const Class& type);
std::string DescribePlaces(JavaThread& thread, const Class& first, const Class& second);
std::string DescribeLoader(JavaThread& thread, const LoaderData& loader);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LOAD_MODULES_H_

// Expands the wildcards of a class path, as `java` does before it starts a VM.
#ifndef GANGWAY_RUNTIME_OPTIONS_CLASS_PATH_WILDCARDS_H_
#define GANGWAY_RUNTIME_OPTIONS_CLASS_PATH_WILDCARDS_H_

#include <string>
#include <string_view>

namespace gangway {

// Replaces each entry "folder/*" of a class path by that folder's jars, in order of name.
// A relative folder starts at `working_directory`.
std::string ExpandClassPathWildcards(std::string_view class_path,
                                     const std::string& working_directory = ".");

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OPTIONS_CLASS_PATH_WILDCARDS_H_

// Finds the name of the system's time zone, for the natives of java.util.TimeZone.
// docs/java-support.md gives the order in which its sources are tried.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_UTIL_TIME_ZONE_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_UTIL_TIME_ZONE_H_

#include <string>
#include <string_view>

namespace gangway {

// A zone's name, such as "Europe/Oslo", from a value of TZ or the path of the zone's file.
std::string ZoneNameIn(std::string_view text);

// The zone that `localtime` and `timezone` in the folder `etc` stand for, or an empty text.
// `database` is the folder of the system's zone files.
std::string ConfiguredZone(const std::string& etc, const std::string& database);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_UTIL_TIME_ZONE_H_

// What a VM is created with. option_parser.h fills it in from strings.
#ifndef GANGWAY_RUNTIME_OPTIONS_OPTIONS_H_
#define GANGWAY_RUNTIME_OPTIONS_OPTIONS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/check.h"
#include "gc/heap_config.h"
#include "runtime/options/log_options.h"

namespace gangway {

// One -ea, -da, -esa or -dsa.
struct AssertionSwitch {
  enum class Scope : uint8_t { kUserClasses, kSystemClasses, kPackage, kClass };

  friend bool operator==(const AssertionSwitch&, const AssertionSwitch&) = default;

  Scope scope;
  bool enabled;
  // With dots. A package includes its subpackages, and the unnamed package is "".
  std::string name;
};

// See runtime/diagnostics/diagnostics.h. A report or a trace whose path is empty is not written.
struct DiagnosticOptions {
  // No two are the same stream or have the same path.
  std::vector<LogOutput> logs;
  // Of -Xloggc, -XX:+PrintGC and -XX:+PrintGCDetails, from which CompleteOptions makes one log.
  std::string gc_log_path;
  bool print_gc = false;
  bool print_gc_details = false;

  std::string report_path;
  std::string trace_path;
  // A file or a folder; empty for the working directory.
  std::string heap_dump_path;
  bool dump_on_out_of_memory = false;
  // Adds a class histogram to the thread dump that the launcher prints on SIGQUIT.
  bool print_class_histogram = false;
};

// The steps of the compiler that can be switched off.
enum class Pass : uint8_t {
  kSpeculate,
  kInline,
  kIntrinsics,
  kSimplify,
  kHoist,
  kRangeChecks,
  kBarriers,
  kDeadCode,
};
inline constexpr std::string_view kPassNames[] = {"speculate", "inline",   "intrinsics",
                                                  "simplify",  "hoist",    "range-checks",
                                                  "barriers",  "dead-code"};

// See docs/compiler.md. A build without the compiler accepts these, and they do nothing.
struct CompilerOptions {
  bool Runs(Pass pass) const { return (disabled_passes >> static_cast<int>(pass) & 1) == 0; }

  bool enabled = true;
  // Otherwise a thread that finds a method hot compiles it there and then.
  bool in_background = true;
  // How many calls make a method hot. A loop needs a few times as many turns.
  uint32_t threshold = 1000;

  bool print_compilation = false;
  bool writes_perf_map = false;
  // "Class.method" or "Class", with dots: whose graph to print after each pass. Empty for none.
  std::string printed_graphs;

  // The rest are for testing the compiler.
  uint32_t disabled_passes = 0;  // A bit for each Pass.
  uint32_t exit_interval = 0;    // Unless it is zero, one guard in so many fails for no reason.
  bool has_few_registers = false;
};

// What the greatest size of the heap is worked out from. CompleteOptions puts the result in
// Options::heap.
struct HeapSizing {
  // Of -Xmx, which overrules the rest.
  std::optional<size_t> max_bytes;
  // Of the memory that the process may use, for which `memory_bytes` stands if it is set.
  std::optional<double> max_percentage;
  std::optional<double> initial_percentage;
  std::optional<size_t> memory_bytes;
  // The VM is all that its process does, so by default it may grow with a container's limit.
  bool owns_process = false;
};

// The property that -Xbootclasspath/a sets.
inline constexpr std::string_view kBootClassPathProperty = "jdk.boot.class.path.append";

struct Options {
  // Null unless the options set it.
  const std::string* FindProperty(std::string_view name) const;

  // The last boots cold too, and is for the VM that is to become the snapshot.
  enum class SnapshotUse : uint8_t { kIfPossible, kRequired, kOff, kMaking };

  gc::HeapConfig heap = {.zap_unused = kCheckedBuild};
  bool has_chosen_collector = false;
  HeapSizing heap_sizing;
  // By default, the greatest size of the heap.
  std::optional<size_t> max_direct_bytes;
  size_t max_metaspace_bytes = SIZE_MAX;
  // Zero for as many as the process may use.
  uint32_t active_processors = 0;
  // Whether the control groups' limits on memory and processors count.
  bool follows_container = true;
  bool ignores_explicit_gc = false;
  bool explicit_gc_is_concurrent = false;
  bool exits_on_out_of_memory = false;
  size_t stack_bytes = size_t{1} << 20;
  // The system properties, in which no name comes twice. --add-opens and --add-exports are here
  // too, as the jdk.module.* properties from which the library reads them.
  std::vector<std::pair<std::string, std::string>> properties;
  // Both -cp and -Djava.class.path set it, so that property is never in `properties`.
  std::string class_path;
  // In the order given.
  std::vector<AssertionSwitch> assertions;
  DiagnosticOptions diagnostics;
  CompilerOptions compiler;
  // Accepts the classes that use preview features of the library's own release.
  bool enable_preview = false;
  // Also verifies those classes of the library that are not linked yet.
  bool verify_library = false;
  bool disassemble = false;
  // "Class.method" or "Class", with dots. Empty for every method of the application.
  std::string disassemble_pattern;
  // Links lambdas, concatenation, switches and records' methods, and writes proxies, in C++.
  bool indy_short_cuts = true;
  // Whether to restore the boot snapshot, or to boot the class library cold.
  SnapshotUse snapshot = SnapshotUse::kIfPossible;
  // Empty for the lib/gangway that belongs to this binary.
  std::string java_home;
  // The options as they were given, but for the class path. Each is one word.
  std::vector<std::string> arguments;
  // The complaint about the first unknown -X option. It has to wait for the last option, since
  // -XX:+IgnoreUnrecognizedVMOptions may come later.
  std::string unrecognized;
  bool ignores_unrecognized = false;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OPTIONS_OPTIONS_H_

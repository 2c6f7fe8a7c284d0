#include "runtime/options/option_rules.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "base/text.h"

namespace gangway {
namespace {

using Scope = AssertionSwitch::Scope;

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = kKiB * kKiB;
constexpr size_t kGiB = kKiB * kMiB;
constexpr size_t kMinHeap = 2 * kMiB;
constexpr size_t kMaxNarrowHeap = 32 * kGiB;
constexpr size_t kMaxHeap = 16 * kKiB * kGiB;
constexpr uint32_t kMaxGcThreads = 256;
constexpr size_t kMaxProperties = 10'000;

std::string FormatSize(size_t bytes) {
  size_t unit = 0;
  for (; unit < 4 && bytes >= kKiB && bytes % kKiB == 0; ++unit) bytes /= kKiB;
  return unit == 0 ? std::to_string(bytes) : std::to_string(bytes) + "kmgt"[unit - 1];
}

}  // namespace

// One option as it was given, on its way into Options.
struct Setting {
  Options& options;
  std::string_view value;

  Remedy Flag(bool& out) const {
    out = value == "+";
    return {};
  }

  Remedy Text(std::string& out) const {
    out = value;
    return {};
  }

  Remedy Path(std::string& out) const {
    return value.empty() ? "give a path after the =" : Text(out);
  }

  Remedy Count(uint32_t& out, uint32_t least, uint32_t most) const {
    uint32_t count = 0;
    const char* end = value.data() + value.size();
    const auto result = std::from_chars(value.data(), end, count);
    if (result.ec != std::errc() || result.ptr != end || count < least || count > most) {
      return Cat("give a whole number from ", least, " to ", most);
    }
    out = count;
    return {};
  }

  Remedy Size(size_t& out, size_t least, size_t most) const {
    size_t count = 0;
    const auto result = std::from_chars(value.data(), value.data() + value.size(), count);
    std::string suffix(value.substr(result.ptr - value.data()));
    absl::AsciiStrToLower(&suffix);
    const size_t unit = suffix.empty() ? 0 : std::string_view(" kmgt").find(suffix, 1);
    if (result.ec == std::errc::invalid_argument || suffix.size() > 1 ||
        unit == std::string_view::npos) {
      return "give a whole number of bytes, or one that ends in k, m, g or t, such as 512m";
    }
    const size_t shift = 10 * unit;
    if (result.ec != std::errc() || count > most >> shift || count << shift < least) {
      return Cat("give a size from ", FormatSize(least), " to ", FormatSize(most));
    }
    out = count << shift;
    return {};
  }

  Remedy Collector(gc::Collector collector) const {
    if (value == "+") {
      options.heap.collector = collector;
      options.has_chosen_collector = true;
    } else if (options.heap.collector == collector) {
      options.heap.collector = gc::Collector::kG1;
    }
    return {};
  }

  Remedy Property(std::string_view name, std::string_view text) const {
    if (name == "java.class.path") {
      options.class_path = text;
    } else {
      std::erase_if(options.properties, [name](const auto& entry) { return entry.first == name; });
      if (options.properties.size() == kMaxProperties)
        return Cat("there can be at most ", kMaxProperties, " system properties");
      options.properties.emplace_back(name, text);
    }
    return {};
  }

  // The library reads the values of a repeatable option from properties numbered from 0.
  Remedy ModuleProperty(std::string_view prefix) const {
    const auto earlier =
        std::count_if(options.properties.begin(), options.properties.end(),
                      [prefix](const auto& entry) { return entry.first.starts_with(prefix); });
    return Property(Cat(prefix, earlier), value);
  }

  Remedy PackageAccess(std::string_view prefix) const {
    std::string_view targets = value;
    std::string_view package = TakeUntil(targets, '=');
    if (TakeUntil(package, '/').empty() || package.empty() || targets.empty()) {
      return "write MODULE/PACKAGE=TARGET, such as java.base/java.lang=ALL-UNNAMED";
    }
    return ModuleProperty(prefix);
  }

  Remedy Assertions(Scope whole, bool enabled) const {
    std::string_view name = value;
    Scope scope = name.empty() ? whole : Scope::kClass;
    if (name.ends_with("...")) {
      name.remove_suffix(3);
      scope = Scope::kPackage;
    }
    options.assertions.push_back({scope, enabled, std::string(name)});
    return {};
  }
};

namespace {

Remedy Define(const Setting& setting) {
  std::string_view text = setting.value;
  const std::string_view name = TakeUntil(text, '=');
  return name.empty() ? "write -DNAME=VALUE" : setting.Property(name, text);
}

// HotSpot's syntax is -Xlog:SELECTORS:OUTPUT:DECORATORS:ROTATION. The last two change nothing here.
Remedy Log(const Setting& setting) {
  std::string_view rest = setting.value;
  std::string selectors(TakeUntil(rest, ':'));
  absl::AsciiStrToLower(&selectors);
  gc::LogLevel level = gc::LogLevel::kOff;
  for (std::string_view list = selectors; selectors != "disable";) {
    std::string_view selector = TakeUntil(list, ',');
    const std::string_view tags = TakeUntil(selector, '=');
    const bool detailed = selector == "debug" || selector == "trace";
    const bool silent = selector == "off" || selector == "error" || selector == "warning";
    if ((tags != "gc" && tags != "gc*" && !tags.starts_with("gc+")) ||
        !(detailed || silent || selector == "info" || selector.empty())) {
      return "only collections are logged: use -Xlog:gc or -Xlog:gc*, with :file=PATH if you like";
    }
    if (!silent)
      level = std::max(level,
                       tags == "gc" && !detailed ? gc::LogLevel::kPauses : gc::LogLevel::kDetail);
    if (list.empty()) break;
  }

  const bool to_file = rest.starts_with("file=");
  if (to_file) TakeUntil(rest, '=');
  // Quotes let a path hold a colon.
  const bool quoted = rest.starts_with('"');
  if (quoted) rest.remove_prefix(1);
  std::string_view path = TakeUntil(rest, quoted ? '"' : ':');
  if (to_file && path.empty()) return "name the file, as in -Xlog:gc:file=gc.log";
  if (!to_file && path == "stdout") path = "";
  if (!to_file && path == "stderr") path = "/dev/stderr";
  setting.options.heap.log_level = level;
  setting.options.gc_log_path = path;
  return {};
}

Remedy DisablePasses(const Setting& setting) {
  for (std::string_view list = setting.value; !list.empty();) {
    const auto* found = std::ranges::find(kPassNames, TakeUntil(list, ','));
    if (found == std::end(kPassNames)) {
      Remedy remedy = "choose from";
      for (std::string_view name : kPassNames) remedy += Cat(" ", name);
      return remedy;
    }
    setting.options.compiler.disabled_passes |= 1U << (found - kPassNames);
  }
  return {};
}

Remedy Ignore(const Setting& setting) { return {}; }

using S = const Setting&;
using enum OptionForm;

constexpr OptionRule kRules[] = {
    {"-cp -classpath --class-path", kSeparate, " PATH",
     "folders and jars to search for classes, separated by ':'",
     [](S s) { return s.Text(s.options.class_path); }},
    {"-D", kAttached, "NAME=VALUE", "set a system property", Define},
    {"-ea -enableassertions", kColon, "[:PACKAGE...|:CLASS]", "enable assertions",
     [](S s) { return s.Assertions(Scope::kUserClasses, true); }},
    {"-da -disableassertions", kColon, "[:PACKAGE...|:CLASS]", "disable assertions",
     [](S s) { return s.Assertions(Scope::kUserClasses, false); }},
    {"-esa -enablesystemassertions", kBare, "", "enable assertions in the class library",
     [](S s) { return s.Assertions(Scope::kSystemClasses, true); }},
    {"-dsa -disablesystemassertions", kBare, "", "disable assertions in the class library",
     [](S s) { return s.Assertions(Scope::kSystemClasses, false); }},
    {"--add-opens", kSeparate, " MODULE/PKG=TARGET",
     "open a package to reflection, as from ALL-UNNAMED",
     [](S s) { return s.PackageAccess("jdk.module.addopens."); }},
    {"--add-exports", kSeparate, " MODULE/PKG=TARGET", "export a package",
     [](S s) { return s.PackageAccess("jdk.module.addexports."); }},
    {"--enable-preview", kBare, "", "let classes use the preview features of the library's release",
     [](S s) {
       s.options.enable_preview = true;
       return Remedy();
     }},
    {"--enable-native-access", kSeparate, " MODULES",
     "let modules, such as ALL-UNNAMED, call restricted methods",
     [](S s) { return s.ModuleProperty("jdk.module.enable.native.access."); }},
    {"--illegal-native-access=", kAttached, "MODE",
     "allow, warn (the default) or deny, for other modules",
     [](S s) -> Remedy {
       if (s.value != "allow" && s.value != "warn" && s.value != "deny")
         return "give allow, warn or deny";
       return s.Property("jdk.module.illegal.native.access", s.value);
     }},
    {"-Xms -XX:InitialHeapSize=", kAttached, "SIZE", "initial size of the heap, such as 64m",
     [](S s) { return s.Size(s.options.heap.initial_bytes, 0, kMaxHeap); }},
    {"-Xmx -XX:MaxHeapSize=", kAttached, "SIZE", "greatest size of the heap (default 1g)",
     [](S s) { return s.Size(s.options.heap.max_bytes, kMinHeap, kMaxHeap); }},
    {"-Xmn", kAttached, "SIZE", "fixed size of G1's young generation",
     [](S s) { return s.Size(s.options.heap.young_bytes, 64 * kKiB, kMaxHeap); }},
    {"-Xss", kAttached, "SIZE", "greatest size of a thread's Java stack (default 1m)",
     [](S s) { return s.Size(s.options.stack_bytes, 64 * kKiB, kGiB); }},
    {"UseG1GC", kFlag, "+", "collect with G1 (the default)",
     [](S s) { return s.Collector(gc::Collector::kG1); }},
    {"UseShenandoahGC", kFlag, "+", "collect with Shenandoah",
     [](S s) { return s.Collector(gc::Collector::kShenandoah); }},
    {"UseZGC", kFlag, "+", "collect with ZGC", [](S s) { return s.Collector(gc::Collector::kZ); }},
    {"-XX:MaxGCPauseMillis=", kAttached, "N", "G1's goal for a pause (default 10)",
     [](S s) { return s.Count(s.options.heap.max_pause_millis, 1, UINT32_MAX); }},
    {"-XX:ParallelGCThreads=", kAttached, "N", "threads that work in a pause",
     [](S s) { return s.Count(s.options.heap.parallel_threads, 1, kMaxGcThreads); }},
    {"-XX:ConcGCThreads=", kAttached, "N", "threads that collect beside the program",
     [](S s) { return s.Count(s.options.heap.concurrent_threads, 0, kMaxGcThreads); }},
    {"-XX:MaxTenuringThreshold=", kAttached, "N",
     "most pauses that an object stays young (default 15)",
     [](S s) { return s.Count(s.options.heap.max_tenuring_threshold, 0, 15); }},
    {"-Xlog:", kAttached, "gc[*][:file=PATH]", "log collections; * adds detail", Log},
    {"-verbose:gc", kBare, "", "", [](S s) { return Log({s.options, "gc"}); }},
    {"-XX:GCReport=", kAttached, "FILE.html", "write a page that shows the collector at work",
     [](S s) { return s.Path(s.options.diagnostics.report_path); }},
    {"-XX:GCTrace=", kAttached, "FILE.json", "write the same events for Perfetto",
     [](S s) { return s.Path(s.options.diagnostics.trace_path); }},
    {"HeapDumpOnOutOfMemoryError", kFlag, "+", "dump the heap when it first runs out",
     [](S s) { return s.Flag(s.options.diagnostics.dump_on_out_of_memory); }},
    {"-XX:HeapDumpPath=", kAttached, "PATH", "file or folder for that dump, and for SIGUSR1's",
     [](S s) { return s.Path(s.options.diagnostics.heap_dump_path); }},
    {"PrintClassHistogram", kFlag, "+", "add a class histogram to SIGQUIT's thread dump",
     [](S s) { return s.Flag(s.options.diagnostics.print_class_histogram); }},
    {"VerifyBeforeGC", kFlag, "+", "check the heap before each collection",
     [](S s) { return s.Flag(s.options.heap.verify_before); }},
    {"VerifyAfterGC", kFlag, "+", "check the heap after each collection",
     [](S s) { return s.Flag(s.options.heap.verify_after); }},
    {"ZapUnusedHeapArea", kFlag, "+", "fill unused heap with a bad pattern",
     [](S s) { return s.Flag(s.options.heap.zap_unused); }},
    {"-XX:GCStressInterval=", kAttached, "N", "collect at every Nth allocation or other safepoint",
     [](S s) { return s.Count(s.options.heap.stress_interval, 0, UINT32_MAX); }},
    {"-Xverify:all", kBare, "", "verify the class library too, not only the program",
     [](S s) {
       s.options.verify_library = true;
       return Remedy();
     }},
    {"IndyShortCuts", kFlag, "-", "link all of invokedynamic through java.lang.invoke",
     [](S s) { return s.Flag(s.options.indy_short_cuts); }},
    {"-Xshare:", kAttached, "auto|on|off", "start from the boot snapshot, or boot cold",
     [](S s) -> Remedy {
       using enum Options::SnapshotUse;
       s.options.snapshot = s.value == "on" ? kRequired : s.value == "off" ? kOff : kIfPossible;
       return s.options.snapshot != kIfPossible || s.value == "auto" ? "" : "give auto, on or off";
     }},
    {"-Xint", kBare, "", "only interpret, and make no machine code",
     [](S s) {
       s.options.compiler.enabled = false;
       return Remedy();
     }},
    {"-Xmixed", kBare, "", "",
     [](S s) {
       s.options.compiler.enabled = true;
       return Remedy();
     }},
    {"-Xbatch", kBare, "", "compile on the program's own threads",
     [](S s) {
       s.options.compiler.in_background = false;
       return Remedy();
     }},
    {"BackgroundCompilation", kFlag, "", "",
     [](S s) { return s.Flag(s.options.compiler.in_background); }},
    {"-Xcomp", kBare, "", "compile each method at its first call",
     [](S s) {
       s.options.compiler.enabled = true;
       s.options.compiler.in_background = false;
       s.options.compiler.threshold = 0;
       return Remedy();
     }},
    {"-XX:CompileThreshold=", kAttached, "N", "calls that make a method hot (default 1000)",
     [](S s) { return s.Count(s.options.compiler.threshold, 0, 100'000'000); }},
    {"PrintCompilation", kFlag, "+", "log compilations, refusals and exits",
     [](S s) { return s.Flag(s.options.compiler.print_compilation); }},
    {"-XX:PrintGraph=", kAttached, "CLASS[.METHOD]", "show the compiler's graph after each pass",
     [](S s) { return s.Text(s.options.compiler.printed_graphs); }},
    {"PerfMap", kFlag, "+", "name machine code for perf, in /tmp/perf-PID.map",
     [](S s) { return s.Flag(s.options.compiler.writes_perf_map); }},
    {"-XX:DisablePasses=", kAttached, "NAME,...", "switch passes of the compiler off",
     DisablePasses},
    {"-XX:ExitStressInterval=", kAttached, "N", "leave machine code at every Nth guard",
     [](S s) { return s.Count(s.options.compiler.exit_interval, 0, INT32_MAX); }},
    {"StressRegisters", kFlag, "+", "give the compiler few registers",
     [](S s) { return s.Flag(s.options.compiler.has_few_registers); }},
    {"--disassemble", kEquals, "[=CLASS.METHOD]", "show bytecode, register code and machine code",
     [](S s) {
       s.options.disassemble = true;
       return s.Text(s.options.disassemble_pattern);
     }},
    {"--java-home", kSeparate, " FOLDER", "where the class library is, if not in lib/gangway",
     [](S s) { return s.Text(s.options.java_home); }},

    // These tune parts of HotSpot that Gangway does not have.
    {"-server -client -Xrs -Xverify:remote", kBare, "", "", Ignore},
    {"TieredCompilation UseCompressedOops UseCompressedClassPointers "
     "UseCompactObjectHeaders UsePerfData UseBiasedLocking OmitStackTraceInFastThrow "
     "UnlockExperimentalVMOptions UnlockDiagnosticVMOptions",
     kFlag, "", "", Ignore},
    {"-XX:TieredStopAtLevel= -XX:CICompilerCount= -XX:CompileCommand= "
     "-XX:ReservedCodeCacheSize= -XX:InitialCodeCacheSize= -XX:MetaspaceSize= "
     "-XX:SharedArchiveFile=",
     kAttached, "", "", Ignore},
};

}  // namespace

Remedy OptionRule::Apply(std::string_view value, Options& options) const {
  return effect({options, value});
}

std::span<const OptionRule> OptionRules() { return kRules; }

absl::Status CheckOptions(const Options& options) {
  const gc::HeapConfig& heap = options.heap;
  const std::string limit = "-Xmx" + FormatSize(heap.max_bytes);
  if (heap.max_bytes > kMaxNarrowHeap && gc::ReferenceSize(heap.collector) == 4) {
    return InvalidArgumentError(
        Cat(limit, " is more than the ", FormatSize(kMaxNarrowHeap),
            " that 32-bit references reach: lower it, or choose ZGC with -XX:+UseZGC"));
  }
  if (heap.initial_bytes > heap.max_bytes) {
    return InvalidArgumentError(Cat("The initial heap, -Xms", FormatSize(heap.initial_bytes),
                                    ", is larger than the greatest, ", limit,
                                    ": lower -Xms or raise -Xmx"));
  }
  if (heap.young_bytes >= heap.max_bytes) {
    return InvalidArgumentError(Cat("The young generation, -Xmn", FormatSize(heap.young_bytes),
                                    ", leaves no room in the heap, ", limit,
                                    ": lower -Xmn or raise -Xmx"));
  }
  return absl::OkStatus();
}

}  // namespace gangway

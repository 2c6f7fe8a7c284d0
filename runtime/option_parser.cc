#include "runtime/option_parser.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>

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

std::string Join(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

// Removes the text up to the first `separator`, and the separator, and returns that text.
std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

std::string Lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string FormatSize(size_t bytes) {
  size_t unit = 0;
  for (; unit < 4 && bytes >= kKiB && bytes % kKiB == 0; ++unit) bytes /= kKiB;
  return unit == 0 ? std::to_string(bytes) : std::to_string(bytes) + "kmgt"[unit - 1];
}

// The result of applying an option: empty, or the remedy.
using Remedy = std::string;

// One option as it was given, on its way into Options.
struct Setting {
  Options& options;
  // What follows the option's name; "+" or "-" for a flag.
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
      return Join(
          {"give a whole number from ", std::to_string(least), " to ", std::to_string(most)});
    }
    out = count;
    return {};
  }

  Remedy Size(size_t& out, size_t least, size_t most) const {
    size_t count = 0;
    const auto result = std::from_chars(value.data(), value.data() + value.size(), count);
    const std::string suffix = Lowered(value.substr(result.ptr - value.data()));
    const size_t unit = suffix.empty() ? 0 : std::string_view(" kmgt").find(suffix, 1);
    if (result.ec == std::errc::invalid_argument || suffix.size() > 1 ||
        unit == std::string_view::npos) {
      return "give a whole number of bytes, or one that ends in k, m, g or t, such as 512m";
    }
    const size_t shift = 10 * unit;
    if (result.ec != std::errc() || count > most >> shift || count << shift < least) {
      return Join({"give a size from ", FormatSize(least), " to ", FormatSize(most)});
    }
    out = count << shift;
    return {};
  }

  Remedy Collector(gc::Collector collector) const {
    if (value == "+") {
      options.heap.collector = collector;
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
      options.properties.emplace_back(name, text);
    }
    return {};
  }

  // The library reads the values of a repeatable option from properties numbered from 0.
  Remedy ModuleProperty(std::string_view prefix) const {
    const auto earlier =
        std::count_if(options.properties.begin(), options.properties.end(),
                      [prefix](const auto& entry) { return entry.first.starts_with(prefix); });
    return Property(Join({prefix, std::to_string(earlier)}), value);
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

Remedy Define(const Setting& setting) {
  std::string_view text = setting.value;
  const std::string_view name = TakeUntil(text, '=');
  return name.empty() ? "write -DNAME=VALUE" : setting.Property(name, text);
}

// HotSpot's syntax is -Xlog:SELECTORS:OUTPUT:DECORATORS:ROTATION. The last two change nothing here.
Remedy Log(const Setting& setting) {
  std::string_view rest = setting.value;
  const std::string selectors = Lowered(TakeUntil(rest, ':'));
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

Remedy Ignore(const Setting& setting) { return {}; }

enum class Form : uint8_t {
  kBare,      // NAME
  kAttached,  // NAMEvalue
  kColon,     // NAME or NAME:value
  kEquals,    // NAME or NAME=value
  kSeparate,  // NAME value or NAME=value
  kFlag,      // -XX:+NAME or -XX:-NAME
};

struct Rule {
  // Separated by spaces. --help shows the first.
  std::string_view names;
  Form form;
  // What --help shows after the name, or before a flag's.
  std::string_view placeholder;
  // Empty to stay out of --help.
  std::string_view help;
  Remedy (*apply)(const Setting&);
};

using S = const Setting&;

constexpr Rule kRules[] = {
    {"-cp -classpath --class-path", Form::kSeparate, " PATH",
     "folders and jars to search for classes, separated by ':'",
     [](S s) { return s.Text(s.options.class_path); }},
    {"-D", Form::kAttached, "NAME=VALUE", "set a system property", Define},
    {"-ea -enableassertions", Form::kColon, "[:PACKAGE...|:CLASS]", "enable assertions",
     [](S s) { return s.Assertions(Scope::kUserClasses, true); }},
    {"-da -disableassertions", Form::kColon, "[:PACKAGE...|:CLASS]", "disable assertions",
     [](S s) { return s.Assertions(Scope::kUserClasses, false); }},
    {"-esa -enablesystemassertions", Form::kBare, "", "enable assertions in the class library",
     [](S s) { return s.Assertions(Scope::kSystemClasses, true); }},
    {"-dsa -disablesystemassertions", Form::kBare, "", "disable assertions in the class library",
     [](S s) { return s.Assertions(Scope::kSystemClasses, false); }},
    {"--add-opens", Form::kSeparate, " MODULE/PKG=TARGET",
     "open a package to reflection, as from ALL-UNNAMED",
     [](S s) { return s.PackageAccess("jdk.module.addopens."); }},
    {"--add-exports", Form::kSeparate, " MODULE/PKG=TARGET", "export a package",
     [](S s) { return s.PackageAccess("jdk.module.addexports."); }},
    {"-Xms -XX:InitialHeapSize=", Form::kAttached, "SIZE", "initial size of the heap, such as 64m",
     [](S s) { return s.Size(s.options.heap.initial_bytes, 0, kMaxHeap); }},
    {"-Xmx -XX:MaxHeapSize=", Form::kAttached, "SIZE", "greatest size of the heap (default 1g)",
     [](S s) { return s.Size(s.options.heap.max_bytes, kMinHeap, kMaxHeap); }},
    {"-Xmn", Form::kAttached, "SIZE", "fixed size of G1's young generation",
     [](S s) { return s.Size(s.options.heap.young_bytes, 64 * kKiB, kMaxHeap); }},
    {"-Xss", Form::kAttached, "SIZE", "greatest size of a thread's Java stack (default 1m)",
     [](S s) { return s.Size(s.options.stack_bytes, 64 * kKiB, kGiB); }},
    {"UseG1GC", Form::kFlag, "+", "collect with G1 (the default)",
     [](S s) { return s.Collector(gc::Collector::kG1); }},
    {"UseShenandoahGC", Form::kFlag, "+", "collect with Shenandoah",
     [](S s) { return s.Collector(gc::Collector::kShenandoah); }},
    {"UseZGC", Form::kFlag, "+", "collect with ZGC",
     [](S s) { return s.Collector(gc::Collector::kZ); }},
    {"-XX:MaxGCPauseMillis=", Form::kAttached, "N", "G1's goal for a pause (default 10)",
     [](S s) { return s.Count(s.options.heap.max_pause_millis, 1, UINT32_MAX); }},
    {"-XX:ParallelGCThreads=", Form::kAttached, "N", "threads that work in a pause",
     [](S s) { return s.Count(s.options.heap.parallel_threads, 1, kMaxGcThreads); }},
    {"-XX:ConcGCThreads=", Form::kAttached, "N", "threads that collect beside the program",
     [](S s) { return s.Count(s.options.heap.concurrent_threads, 0, kMaxGcThreads); }},
    {"-XX:MaxTenuringThreshold=", Form::kAttached, "N",
     "most pauses that an object stays young (default 15)",
     [](S s) { return s.Count(s.options.heap.max_tenuring_threshold, 0, 15); }},
    {"-Xlog:", Form::kAttached, "gc[*][:file=PATH]", "log collections; * adds detail", Log},
    {"-verbose:gc", Form::kBare, "", "", [](S s) { return Log({s.options, "gc"}); }},
    {"-XX:GCReport=", Form::kAttached, "FILE.html", "write a page that shows the collector at work",
     [](S s) { return s.Path(s.options.diagnostics.report_path); }},
    {"-XX:GCTrace=", Form::kAttached, "FILE.json", "write the same events for Perfetto",
     [](S s) { return s.Path(s.options.diagnostics.trace_path); }},
    {"HeapDumpOnOutOfMemoryError", Form::kFlag, "+", "dump the heap when it first runs out",
     [](S s) { return s.Flag(s.options.diagnostics.dump_on_out_of_memory); }},
    {"-XX:HeapDumpPath=", Form::kAttached, "PATH",
     "file or folder for that dump, and for SIGUSR1's",
     [](S s) { return s.Path(s.options.diagnostics.heap_dump_path); }},
    {"PrintClassHistogram", Form::kFlag, "+", "add a class histogram to SIGQUIT's thread dump",
     [](S s) { return s.Flag(s.options.diagnostics.print_class_histogram); }},
    {"VerifyBeforeGC", Form::kFlag, "+", "check the heap before each collection",
     [](S s) { return s.Flag(s.options.heap.verify_before); }},
    {"VerifyAfterGC", Form::kFlag, "+", "check the heap after each collection",
     [](S s) { return s.Flag(s.options.heap.verify_after); }},
    {"ZapUnusedHeapArea", Form::kFlag, "+", "fill unused heap with a bad pattern",
     [](S s) { return s.Flag(s.options.heap.zap_unused); }},
    {"-XX:GCStressInterval=", Form::kAttached, "N", "collect every N allocations",
     [](S s) { return s.Count(s.options.heap.stress_interval, 0, UINT32_MAX); }},
    {"-Xverify:all", Form::kBare, "", "verify the class library too, not only the program",
     [](S s) {
       s.options.verify_library = true;
       return Remedy();
     }},
    {"IndyShortCuts", Form::kFlag, "-", "link all of invokedynamic through java.lang.invoke",
     [](S s) { return s.Flag(s.options.indy_short_cuts); }},
    {"-Xshare:", Form::kAttached, "auto|on|off", "start from the boot snapshot, or boot cold",
     [](S s) -> Remedy {
       using enum Options::SnapshotUse;
       s.options.snapshot = s.value == "on" ? kRequired : s.value == "off" ? kOff : kIfPossible;
       return s.options.snapshot != kIfPossible || s.value == "auto" ? "" : "give auto, on or off";
     }},
    {"--disassemble", Form::kEquals, "[=CLASS.METHOD]", "show bytecode beside its register code",
     [](S s) {
       s.options.disassemble = true;
       return s.Text(s.options.disassemble_pattern);
     }},
    {"--java-home", Form::kSeparate, " FOLDER", "where the class library is, if not in lib/gangway",
     [](S s) { return s.Text(s.options.java_home); }},

    // These tune parts of HotSpot that Gangway does not have.
    {"-Xint -Xmixed -Xcomp -Xbatch -server -client -Xrs "
     "-Xverify:remote",
     Form::kBare, "", "", Ignore},
    {"TieredCompilation BackgroundCompilation UseCompressedOops UseCompressedClassPointers "
     "UseCompactObjectHeaders UsePerfData UseBiasedLocking OmitStackTraceInFastThrow "
     "UnlockExperimentalVMOptions UnlockDiagnosticVMOptions",
     Form::kFlag, "", "", Ignore},
    {"-XX:TieredStopAtLevel= -XX:CICompilerCount= -XX:CompileThreshold= -XX:CompileCommand= "
     "-XX:ReservedCodeCacheSize= -XX:InitialCodeCacheSize= -XX:MetaspaceSize= "
     "-XX:SharedArchiveFile=",
     Form::kAttached, "", "", Ignore},
};

// Whether `word` is the option `name`, and if so, what value it carries.
bool Matches(std::string_view word, std::string_view name, Form form, std::string_view& value) {
  if (form == Form::kFlag) {
    if (!(word.starts_with("-XX:+") || word.starts_with("-XX:-")) || word.substr(5) != name)
      return false;
    value = word.substr(4, 1);
    return true;
  }
  if (!word.starts_with(name)) return false;
  value = word.substr(name.size());
  if (value.empty() || form == Form::kAttached) return true;
  if (form == Form::kBare || value[0] != (form == Form::kColon ? ':' : '=')) return false;
  value.remove_prefix(1);
  return true;
}

std::string Synopsis(const Rule& rule) {
  const std::string_view name = rule.names.substr(0, rule.names.find(' '));
  return rule.form == Form::kFlag ? Join({"-XX:", rule.placeholder, name})
                                  : Join({name, rule.placeholder});
}

// The letters of an option's name, so that a slip in case or punctuation can be recognised.
std::string Stem(std::string_view option) {
  if (option.starts_with("-XX:")) option.remove_prefix(4);
  std::string stem = Lowered(TakeUntil(option, '='));
  std::erase_if(stem, [](char c) { return c == '-' || c == '+'; });
  return stem;
}

Remedy RemedyForUnknown(std::string_view word) {
  if (word.starts_with("-XX:+Use") && word.ends_with("GC")) {
    return "the collectors are -XX:+UseG1GC, -XX:+UseShenandoahGC and -XX:+UseZGC";
  }
  const std::string stem = Stem(word);
  for (const Rule& rule : kRules) {
    const std::string known = Stem(rule.names.substr(0, rule.names.find(' ')));
    if (!rule.help.empty() && known.size() > 2 && stem.starts_with(known)) {
      return Join({"did you mean ", Synopsis(rule), "?"});
    }
  }
  return "gangway --help lists the options";
}

}  // namespace

absl::StatusOr<size_t> ParseOption(std::span<const std::string_view> words, Options& options) {
  const std::string_view word = words.front();
  for (const Rule& rule : kRules) {
    for (std::string_view names = rule.names; !names.empty();) {
      const std::string_view name = TakeUntil(names, ' ');
      Setting setting{options};
      if (!Matches(word, name, rule.form, setting.value)) continue;
      const size_t taken = rule.form == Form::kSeparate && word == name ? 2 : 1;
      if (taken > words.size()) {
        return absl::InvalidArgumentError(
            Join({"Option ", word, " lacks its value: write ", word, rule.placeholder}));
      }
      if (taken == 2) setting.value = words[1];
      const Remedy remedy = rule.apply(setting);
      if (remedy.empty()) return taken;
      return absl::InvalidArgumentError(Join({"Invalid option ", word, taken == 2 ? " " : "",
                                              taken == 2 ? words[1] : "", ": ", remedy}));
    }
  }
  return absl::InvalidArgumentError(
      Join({"Unrecognized option ", word, ": ", RemedyForUnknown(word)}));
}

absl::Status CheckOptions(const Options& options) {
  const gc::HeapConfig& heap = options.heap;
  const std::string limit = "-Xmx" + FormatSize(heap.max_bytes);
  if (heap.max_bytes > kMaxNarrowHeap && gc::ReferenceSize(heap.collector) == 4) {
    return absl::InvalidArgumentError(
        Join({limit, " is more than the ", FormatSize(kMaxNarrowHeap),
              " that 32-bit references reach: lower it, or choose ZGC with -XX:+UseZGC"}));
  }
  if (heap.initial_bytes > heap.max_bytes) {
    return absl::InvalidArgumentError(
        Join({"The initial heap, -Xms", FormatSize(heap.initial_bytes),
              ", is larger than the greatest, ", limit, ": lower -Xms or raise -Xmx"}));
  }
  if (heap.young_bytes >= heap.max_bytes) {
    return absl::InvalidArgumentError(
        Join({"The young generation, -Xmn", FormatSize(heap.young_bytes),
              ", leaves no room in the heap, ", limit, ": lower -Xmn or raise -Xmx"}));
  }
  return absl::OkStatus();
}

absl::Status ParseOptions(std::span<const std::string_view> words, Options& options) {
  while (!words.empty()) {
    const absl::StatusOr<size_t> taken = ParseOption(words, options);
    if (!taken.ok()) return taken.status();
    words = words.subspan(*taken);
  }
  return CheckOptions(options);
}

std::string OptionsHelp() {
  constexpr size_t kHelpColumn = 35;
  std::string help;
  for (const Rule& rule : kRules) {
    if (rule.help.empty()) continue;
    std::string line = "  " + Synopsis(rule);
    line.resize(std::max(kHelpColumn, line.size() + 1), ' ');
    help += Join({line, rule.help, "\n"});
  }
  return help;
}

}  // namespace gangway

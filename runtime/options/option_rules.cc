#include "runtime/options/option_rules.h"

#include <algorithm>

#include "base/text.h"
#include "runtime/options/completion.h"
#include "runtime/options/log_syntax.h"

namespace gangway {
namespace {

using Scope = AssertionSwitch::Scope;

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = kKiB * kKiB;
constexpr size_t kGiB = kKiB * kMiB;
constexpr size_t kMaxHeap = 16 * kKiB * kGiB;
constexpr uint32_t kMaxGcThreads = 256;
constexpr size_t kMaxProperties = 10'000;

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

  Remedy Path(std::string& out) const { return value.empty() ? "give a path" : Text(out); }

  Remedy Count(uint32_t& out, uint32_t least, uint32_t most) const {
    return ParseCount(value, least, most, out);
  }

  Remedy Size(size_t& out, size_t least, size_t most) const {
    return ParseSize(value, least, most, out);
  }

  Remedy Log(std::string_view text) const { return AddLog(text, options.diagnostics.logs); }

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

  Remedy Modules(std::string_view prefix) const {
    return value.empty() ? "name one or more modules, separated by commas" : ModuleProperty(prefix);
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

Remedy AppendToBootClassPath(const Setting& setting) {
  const std::string* earlier = setting.options.FindProperty(kBootClassPathProperty);
  return setting.Property(kBootClassPathProperty,
                          Cat(earlier == nullptr ? "" : Cat(*earlier, ':'), setting.value));
}

// HotSpot's default is -1.
Remedy ActiveProcessors(const Setting& setting) {
  setting.options.active_processors = 0;
  return setting.value == "-1" ? "" : setting.Count(setting.options.active_processors, 0, 4096);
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
    {"--module-path -p", kSeparate, " PATH", "modules, and folders of them, separated by ':'",
     [](S s) { return s.Property("jdk.module.path", s.value); }},
    {"--add-modules", kSeparate, " MODULE,...", "resolve these modules too, or ALL-MODULE-PATH",
     [](S s) { return s.Modules("jdk.module.addmods."); }},
    {"--limit-modules", kSeparate, " MODULE,...", "see only these, and what they require",
     [](S s) { return s.Property("jdk.module.limitmods", s.value); }},
    {"--add-reads", kSeparate, " MODULE=TARGET", "let a module read another",
     [](S s) { return s.Modules("jdk.module.addreads."); }},
    {"-Xbootclasspath/a:", kAttached, "PATH", "folders and jars for the boot loader",
     AppendToBootClassPath},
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
    {"--sun-misc-unsafe-memory-access=", kAttached, "", "",
     [](S s) { return s.Property("sun.misc.unsafe.memory.access", s.value); }},
    {"-Xms -XX:InitialHeapSize=", kAttached, "SIZE", "initial size of the heap, such as 64m",
     [](S s) { return s.Size(s.options.heap.initial_bytes, 0, kMaxHeap); }},
    {"-Xmx -XX:MaxHeapSize=", kAttached, "SIZE", "greatest size of the heap (usually 1g)",
     [](S s) {
       return s.Size(s.options.heap_sizing.max_bytes.emplace(), kLeastHeapBytes, kMaxHeap);
     }},
    {"-XX:MaxRAMPercentage=", kAttached, "N", "or that size as a share of the process's memory",
     [](S s) { return ParsePercentage(s.value, s.options.heap_sizing.max_percentage.emplace()); }},
    {"-XX:InitialRAMPercentage=", kAttached, "N", "the initial size as such a share",
     [](S s) {
       return ParsePercentage(s.value, s.options.heap_sizing.initial_percentage.emplace());
     }},
    {"-XX:MaxRAM=", kAttached, "SIZE", "take the process's memory to be this",
     [](S s) { return s.Size(s.options.heap_sizing.memory_bytes.emplace(), kMiB, kMaxHeap); }},
    {"-XX:MaxDirectMemorySize=", kAttached, "SIZE", "limit on direct buffers (default -Xmx)",
     [](S s) { return s.Size(s.options.max_direct_bytes.emplace(), 0, kMaxHeap); }},
    {"-XX:MaxMetaspaceSize=", kAttached, "SIZE", "limit on the memory of classes",
     [](S s) { return s.Size(s.options.max_metaspace_bytes, 0, kMaxHeap); }},
    {"-XX:ActiveProcessorCount=", kAttached, "N", "behave as if there were so many processors",
     ActiveProcessors},
    {"UseContainerSupport", kFlag, "-", "disregard the limits of control groups",
     [](S s) { return s.Flag(s.options.follows_container); }},
    {"ExitOnOutOfMemoryError", kFlag, "+", "exit with code 3 when the heap or metaspace runs out",
     [](S s) { return s.Flag(s.options.exits_on_out_of_memory); }},
    {"DisableExplicitGC", kFlag, "+", "make System.gc() do nothing",
     [](S s) { return s.Flag(s.options.ignores_explicit_gc); }},
    {"ExplicitGCInvokesConcurrent", kFlag, "+", "make System.gc() use short pauses",
     [](S s) { return s.Flag(s.options.explicit_gc_is_concurrent); }},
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
    {"-Xlog", kColon, ":TAGS[:file=PATH]", "log gc, gc* for detail, or class+load",
     [](S s) { return s.Log(s.value); }},
    {"-verbose:gc", kBare, "", "", [](S s) { return s.Log("gc"); }},
    {"-verbose:class -verbose", kBare, "", "log classes as they are loaded and unloaded",
     [](S s) { return s.Log("class+load,class+unload"); }},
    {"-Xloggc:", kAttached, "PATH", "log collections to a file",
     [](S s) { return s.Path(s.options.diagnostics.gc_log_path); }},
    {"PrintGC", kFlag, "", "", [](S s) { return s.Flag(s.options.diagnostics.print_gc); }},
    {"PrintGCDetails", kFlag, "", "",
     [](S s) { return s.Flag(s.options.diagnostics.print_gc_details); }},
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
    {"IgnoreUnrecognizedVMOptions", kFlag, "+", "pass over unknown options that begin with -X",
     [](S s) { return s.Flag(s.options.ignores_unrecognized); }},

    // These choose or tune parts of HotSpot that Gangway does not have. Classes are verified
    // whatever they say.
    {"-server -client -Xrs -Xverify:remote -Xverify:none -noverify -Xnoclassgc -Xcheck:jni "
     "-Xdiag -verbose:jni",
     kBare, "", "", Ignore},
    {"--illegal-access=", kAttached, "", "", Ignore},
    // Collectors.
    {"UseSerialGC UseParallelGC UseParallelOldGC UseConcMarkSweepGC UseParNewGC ZGenerational "
     "ZUncommit ZProactive AlwaysPreTouch AlwaysActAsServerClassMachine "
     "NeverActAsServerClassMachine CMSClassUnloadingEnabled CMSParallelRemarkEnabled "
     "UseCMSInitiatingOccupancyOnly G1UseAdaptiveIHOP ParallelRefProcEnabled ScavengeBeforeFullGC "
     "UseAdaptiveSizePolicy UseDynamicNumberOfGCThreads UseGCOverheadLimit UseLargePages "
     "UseTransparentHugePages UseNUMA UseStringDeduplication UseTLAB ResizeTLAB UseCondCardMark "
     "UseCompressedOops UseCompressedClassPointers UseCompactObjectHeaders",
     kFlag, "", "", Ignore},
    {"-XX:NewSize= -XX:MaxNewSize= -XX:OldSize= -XX:NewRatio= -XX:SurvivorRatio= "
     "-XX:TargetSurvivorRatio= -XX:InitialTenuringThreshold= -XX:MinHeapSize= "
     "-XX:SoftMaxHeapSize= -XX:MinRAMPercentage= -XX:MinHeapFreeRatio= -XX:MaxHeapFreeRatio= "
     "-XX:GCTimeRatio= -XX:GCPauseIntervalMillis= -XX:AdaptiveSizePolicyWeight= "
     "-XX:InitiatingHeapOccupancyPercent= -XX:G1HeapRegionSize= -XX:G1ReservePercent= "
     "-XX:G1NewSizePercent= -XX:G1MaxNewSizePercent= -XX:G1HeapWastePercent= "
     "-XX:G1MixedGCCountTarget= -XX:G1MixedGCLiveThresholdPercent= "
     "-XX:G1RSetUpdatingPauseTimePercent= -XX:G1PeriodicGCInterval= -XX:G1ConcRefinementThreads= "
     "-XX:CMSInitiatingOccupancyFraction= -XX:ShenandoahGCHeuristics= -XX:ShenandoahGCMode= "
     "-XX:ZCollectionInterval= -XX:ZAllocationSpikeTolerance= -XX:ZUncommitDelay= "
     "-XX:SoftRefLRUPolicyMSPerMB= -XX:LargePageSizeInBytes= -XX:MetaspaceSize= "
     "-XX:MinMetaspaceFreeRatio= -XX:MaxMetaspaceFreeRatio= -XX:CompressedClassSpaceSize= "
     "-XX:PermSize= -XX:MaxPermSize= -XX:StringTableSize=",
     kAttached, "", "", Ignore},
    // Compilers, the archive of classes, and monitoring.
    {"TieredCompilation SegmentedCodeCache UseCodeCacheFlushing DoEscapeAnalysis "
     "OptimizeStringConcat UseCountedLoopSafepoints UseBiasedLocking OmitStackTraceInFastThrow "
     "ShowCodeDetailsInExceptionMessages DebugNonSafepoints PreserveFramePointer "
     "AutoCreateSharedArchive UsePerfData PerfDisableSharedMem DisableAttachMechanism "
     "EnableDynamicAgentLoading UseThreadPriorities CreateCoredumpOnCrash PrintWarnings "
     "UnlockExperimentalVMOptions UnlockDiagnosticVMOptions",
     kFlag, "", "", Ignore},
    {"-XX:TieredStopAtLevel= -XX:CICompilerCount= -XX:CompileCommand= -XX:MaxInlineLevel= "
     "-XX:MaxInlineSize= -XX:FreqInlineSize= -XX:ReservedCodeCacheSize= "
     "-XX:InitialCodeCacheSize= -XX:SharedArchiveFile= -XX:AOTCache= -XX:AOTMode= "
     "-XX:NativeMemoryTracking= -XX:ErrorFile= -XX:ThreadPriorityPolicy=",
     kAttached, "", "", Ignore},
};

}  // namespace

Remedy OptionRule::Apply(std::string_view value, Options& options) const {
  return effect({options, value});
}

std::span<const OptionRule> OptionRules() { return kRules; }

}  // namespace gangway

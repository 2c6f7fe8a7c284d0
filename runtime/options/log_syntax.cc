#include "runtime/options/log_syntax.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "base/text.h"

namespace gangway {
namespace {

// Gangway's tags and HotSpot's. Most select nothing here, but a command line may well name them.
constexpr std::string_view kTags =
    "add age alloc annotation aot arguments array attach barrier biasedlocking blocks bot "
    "breakpoint bytecode cause cds census class classhisto cleanup codecache compaction "
    "compilation condy constantpool constraints container continuations coops copy cpu cset data "
    "datacreation dcmd decoder defaultmethods deoptimization dependencies director dump dynamic "
    "ergo event exceptions exit fastlock finalizer fingerprint free freelist gc handshake "
    "hashtables heap heapdump humongous ihop iklass indy init inlinecache inlining install "
    "interpreter itables jfr jit jmethod jni jvmci jvmti lambda library link liveness load "
    "loader logging malloc map mark marking membername memops metadata metaspace "
    "methodcomparator methodhandles methodtrace mirror mmu module monitorinflation "
    "monitormismatch monitortable native nestmates nmethod nmt normalize numa objecttagging "
    "obsolete oldobject oom oopmap oops oopstorage os owner page pagesize parser patch path perf "
    "periodic phases plab placeholders preempt preorder preview promotion protectiondomain "
    "ptrqueue purge record redefine ref refine region reloc remset resolve safepoint sampling "
    "scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk start startup "
    "startuptime state stats streaming stringdedup stringtable stubs subclass survivor suspend "
    "sweep symboltable system table task thread throttle time timer tlab tracking training "
    "trimnative unload unmap unshareable update valuebasedclasses verification verify vmmutex "
    "vmoperation vmthread vtables vtablestubs workgang ";

bool IsOneOf(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (TakeUntil(words, ' ') == word) return true;
  }
  return false;
}

// The text is TAG+TAG...[*][=LEVEL], in lower case.
Remedy ParseSelector(std::string_view text, LogSelector& selector) {
  std::string_view tags = TakeUntil(text, '=');
  selector.is_on = text.empty() || IsOneOf(text, "info debug trace");
  if (!selector.is_on && !IsOneOf(text, "warning error off"))
    return "the levels are off, error, warning, info, debug and trace";
  selector.allows_more_tags = tags == "all" || tags.ends_with('*');
  if (tags == "all") return {};
  if (selector.allows_more_tags) tags.remove_suffix(1);
  do {
    const std::string_view tag = TakeUntil(tags, '+');
    if (!IsOneOf(tag, kTags))
      return Cat("there is no tag \"", tag, "\": use gc, gc*, class+load or class+unload");
    selector.tags.emplace_back(tag);
  } while (!tags.empty());
  return {};
}

// Takes the output, and the colon after it, from the front of `text`.
Remedy TakeOutput(std::string_view& text, LogOutput& output) {
  const bool is_file = text.starts_with("file=");
  if (is_file) TakeUntil(text, '=');
  // Quotes let a path hold a colon.
  const bool is_quoted = text.starts_with('"');
  if (is_quoted) text.remove_prefix(1);
  const std::string_view name = TakeUntil(text, is_quoted ? '"' : ':');
  if (is_quoted) TakeUntil(text, ':');
  if (is_file && name.empty()) return "name the file, as in -Xlog:gc:file=gc.log";
  if (!is_file && name == "stderr") {
    output.kind = LogOutput::Kind::kStderr;
  } else if (is_file || (!name.empty() && name != "stdout")) {
    output.kind = LogOutput::Kind::kFile;
    output.path = name;
  }
  return {};
}

Remedy ParseRotation(std::string_view text, LogOutput& output) {
  constexpr uint32_t kMostFiles = 1000;
  Remedy remedy;
  while (remedy.empty() && !text.empty()) {
    std::string_view value = TakeUntil(text, ',');
    const std::string_view key = TakeUntil(value, '=');
    if (key == "filecount") {
      remedy = ParseCount(value, 0, kMostFiles, output.file_count);
    } else if (key == "filesize") {
      remedy = ParseSize(value, 0, size_t{1} << 40, output.file_bytes);
    } else if (key != "foldmultilines") {
      remedy = "write the rotation as filecount=N,filesize=SIZE";
    }
  }
  return remedy;
}

// An output that is named again keeps its earlier selectors, which the new ones overrule.
LogOutput& FindOrAdd(const LogOutput& wanted, std::vector<LogOutput>& logs) {
  const auto known = std::ranges::find_if(logs, [&](const LogOutput& log) {
    return log.kind == wanted.kind && log.path == wanted.path;
  });
  return known != logs.end() ? *known : logs.emplace_back(wanted);
}

bool MayTakeGcDetail(const LogSelector& selector) {
  const bool names_gc = std::ranges::count(selector.tags, "gc") != 0;
  if (selector.allows_more_tags) return selector.is_on && (names_gc || selector.tags.empty());
  return selector.is_on && names_gc && selector.tags.size() > 1;
}

}  // namespace

Remedy AddLog(std::string_view text, std::vector<LogOutput>& logs) {
  std::string lowered(TakeUntil(text, ':'));
  absl::AsciiStrToLower(&lowered);
  if (lowered == "disable") logs.clear();
  if (lowered == "disable" || lowered == "async") return {};
  LogOutput named;
  if (Remedy remedy = TakeOutput(text, named); !remedy.empty()) return remedy;
  LogOutput& output = FindOrAdd(named, logs);
  for (std::string_view list = lowered.empty() ? "all" : lowered.c_str(); !list.empty();) {
    Remedy remedy = ParseSelector(TakeUntil(list, ','), output.selectors.emplace_back());
    if (!remedy.empty()) return remedy;
  }
  TakeUntil(text, ':');  // Every line has the usual decorators.
  return ParseRotation(text, output);
}

gc::LogLevel CompleteLogs(DiagnosticOptions& options) {
  if (!options.gc_log_path.empty() || options.print_gc || options.print_gc_details) {
    const LogOutput named = {
        .kind = options.gc_log_path.empty() ? LogOutput::Kind::kStdout : LogOutput::Kind::kFile,
        .path = options.gc_log_path};
    FindOrAdd(named, options.logs)
        .selectors.push_back({.tags = {"gc"}, .allows_more_tags = options.print_gc_details});
  }
  gc::LogLevel level = gc::LogLevel::kOff;
  for (const LogOutput& log : options.logs) {
    if (std::ranges::any_of(log.selectors, MayTakeGcDetail)) return gc::LogLevel::kDetail;
    if (log.Takes("gc")) level = gc::LogLevel::kPauses;
  }
  return level;
}

}  // namespace gangway

// The fuzz target for the texts and archives that users supply: argument files, options,
// declarations of members, manifests and jars. An input's first byte says which it is. No file that
// an input names is opened. The input itself only ever becomes one scratch file of this process.

#include <algorithm>
#include <memory>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/check.h"
#include "base/text.h"
#include "runtime/api/calls/entry.h"
#include "runtime/api/vm/config.h"
#include "runtime/jdk/class_path/jar.h"
#include "runtime/jdk/class_path/kept_jars.h"
#include "tests/fuzz/target.h"
#include "tools/launcher/argument_file.h"
#include "tools/launcher/command_line.h"

namespace gangway::fuzz {
namespace {

constexpr const char* kScratchFolder = SMALL_JAR ".classes";
constexpr const char* kScratchFile = SMALL_JAR ".classes/scratch";

void WriteScratch(std::string_view text) {
  WriteFile(kScratchFile, {reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

// Frees the error, and is true if there was none. Every refusal must have a message.
bool Settle(gw_error* error) {
  const bool accepted = error == nullptr;
  GW_CHECK(accepted || (*gw_error_text(error) != '\0' && !gw_error_is_fatal(error)));
  gw_error_free(error);
  return accepted;
}

// The VM is replaced now and then, since a class loader remembers each name that it was asked for.
gw_vm* NextVm() {
  constexpr int kInputsPerVm = 500;
  static std::shared_ptr<gw_vm> vm;
  static int inputs = 0;
  if (inputs++ % kInputsPerVm != 0) return vm.get();
  gw_config* config = gw_config_new();
  gw_config_allow_path(config, kScratchFolder, GW_READ_ONLY);
  gw_vm* made = nullptr;
  Must(gw_vm_new(config, &made));
  gw_config_free(config);
  vm.reset(made, gw_vm_free);
  return made;
}

// An argument file names no other, so only a class path's wildcard could lead elsewhere.
bool TryArgumentFile(std::string_view text) {
  WriteScratch(text);
  const auto words = ReadArgumentFile(kScratchFile);
  GW_CHECK(words.ok());
  if (std::ranges::any_of(*words, [](auto& word) { return word.find("/*") != std::string::npos; }))
    return false;
  const auto line = ParseCommandLine({Cat("@", kScratchFile)});
  GW_CHECK(line.ok() || !line.status().message().empty());
  return line.ok();
}

// The text has one option on each line. A VM is then started with the sizes and counts that they
// set.
bool TryConfig(std::string_view text) {
  gw_config parsed;
  for (const std::string& option :
       std::vector<std::string>(absl::StrSplit(std::string(text), '\n')))
    gw_config_add_option(&parsed, option.c_str());
  parsed.options.class_path.clear();
  Options options;
  if (!Settle(FinishOptions(parsed, options))) return false;
  gw_config config;
  config.options.heap = options.heap;
  config.options.heap_sizing.max_bytes = options.heap.max_bytes;
  config.options.stack_bytes = options.stack_bytes;
  config.memory_limit = size_t{64} << 20;
  gw_vm* vm = nullptr;
  if (!Settle(gw_vm_new(&config, &vm))) return false;
  Must(gw_collect(vm));
  Must(gw_vm_free(vm));
  return true;
}

// The text is a class's name, and on the next line the declaration of one of its members.
bool TryDeclaration(std::string_view text) {
  const size_t line_end = std::min(text.find('\n'), text.size());
  const std::string type(text.substr(0, line_end));
  const std::string declaration(text.substr(line_end));
  gw_vm* vm = NextVm();
  gw_method method;
  gw_field field;
  gw_local array;
  gw_scope scope;
  Must(gw_scope_open(vm, &scope));
  Settle(gw_array_new(vm, type.c_str(), 0, &array));
  const bool found = Settle(gw_find_method(vm, type.c_str(), declaration.c_str(), &method)) ||
                     Settle(gw_find_field(vm, type.c_str(), declaration.c_str(), &field));
  Must(gw_scope_close(vm, scope));
  return found;
}

bool TryManifest(std::string_view text) {
  const std::optional<Manifest> manifest = Manifest::Parse(text);
  return manifest && manifest->Find("implementation-title", "a/b") != nullptr;
}

bool TryJar(std::string_view text) {
  gw_vm* vm = NextVm();
  WriteScratch(text);
  bool read = false;
  Must(Enter(vm, [&](HostContext& context) -> gw_error* {
    // The VM's own table would keep the first input's file.
    KeptJars jars(vm->core);
    if (jars.Keep(context.thread, kScratchFile) != 0) return nullptr;
    Jar jar(jars.Find(kScratchFile), vm->core.memory());
    if (!jar.Open(context.thread)) return nullptr;
    const uint8_t* entry = jar.FindClass("Entry.class", /*newest_release=*/25);
    read = entry != nullptr && jar.Read(context.thread, entry).has_value();
    return nullptr;
  }));
  return read;
}

enum Kind : uint8_t { kArgumentFile, kConfig, kDeclaration, kManifest, kJar, kKinds };
constexpr bool (*kReaders[kKinds])(std::string_view) = {TryArgumentFile, TryConfig, TryDeclaration,
                                                        TryManifest, TryJar};

constexpr std::pair<Kind, std::string_view> kTexts[] = {
    {kArgumentFile, "-cp a.jar:lib -Dx=y -ea:a.b... -da -esa Main one 'two three'"},
    {kArgumentFile,
     "# note\r\n--class-path=\"a \\\n  b\\t\" -Xlog:gc*:file=x -verbose:gc -jar a.jar"},
    {kArgumentFile,
     "\xef\xbb\xbf--add-opens java.base/java.lang=ALL-UNNAMED --add-exports=a/b=c A.java"},
    {kArgumentFile,
     "--disassemble=A.b -Xshare:off -Xverify:all --compare-gc=a.html --java-home x -version"},
    {kArgumentFile,
     "-XX:GCReport=a -XX:GCTrace=b -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=c @@d"},
    {kConfig, "-Xmx64m\n-Xms8M\n-Xmn2048k\n-Xss256k\n-XX:MaxGCPauseMillis=10"},
    {kConfig, "-XX:+UseZGC\n-Xmx1g\n-XX:ConcGCThreads=1\n-XX:+VerifyAfterGC\n-cp\nlib"},
    {kConfig, "-XX:+UseShenandoahGC\n-Xmx9m\n-XX:ParallelGCThreads=2\n-XX:-ZapUnusedHeapArea"},
    {kConfig, "-XX:+UseG1GC\n-XX:MaxTenuringThreshold=3\n-XX:GCStressInterval=1000\n-Xint"},
    {kDeclaration, "java.lang.Math\nint max(int, int)"},
    {kDeclaration, "java.lang.String\npublic static String format(String format, Object... rest);"},
    {kDeclaration, "java.lang.String\nString(byte[] bytes, java.lang.String) throws E"},
    {kDeclaration,
     "java.util.Map.Entry\n<K extends Comparable<? super K>> Comparator<K> comparingByKey()"},
    {kDeclaration, "java.util.HashMap\nNode<K, V>[] table"},
    {kDeclaration, "int[][]\nhashCode()"},
    {kManifest,
     "Manifest-Version: 1.0\r\nImplementation-Title: lo\r\n ng\r\nMulti-Release: true\r\n\r\n"
     "Name: a/b/\nSealed: true\n\nName: a/C.class\nX_y: z\n"},
};

std::vector<Bytes> Seeds() {
  std::vector<Bytes> seeds;
  for (auto [kind, text] : kTexts) {
    seeds.push_back({kind});
    seeds.back().insert(seeds.back().end(), text.begin(), text.end());
  }
  seeds.push_back(ReadFile(SMALL_JAR));
  seeds.back().insert(seeds.back().begin(), kJar);
  return seeds;
}

// Now and then it splices in a piece of a seed, or a number at an edge.
void Mutate(Bytes& input, Random& random) {
  if (input.empty() || !random.OneIn(4)) return MutateBytes(input, random);
  static constexpr std::string_view kNumbers[] = {"0",
                                                  "1",
                                                  "-1",
                                                  "255",
                                                  "257",
                                                  "32g",
                                                  "16t",
                                                  "2147483648",
                                                  "4294967296",
                                                  "9223372036854775807",
                                                  "18446744073709551615"};
  std::string_view piece = random.Pick(kTexts).second;
  piece = piece.substr(random.Below(piece.size()), 1 + random.Below(24));
  auto at = input.begin() + 1 + static_cast<ptrdiff_t>(random.Below(input.size()));
  if (random.OneIn(2)) {
    piece = random.Pick(kNumbers);
    at = std::find_if(at, input.end(), absl::ascii_isdigit);
    at = input.erase(at, std::find_if_not(at, input.end(), absl::ascii_isalnum));
  }
  input.insert(at, piece.begin(), piece.end());
}

Reach Run(std::span<const uint8_t> input) {
  if (input.empty()) return Reach::kRefused;
  const std::string_view text(reinterpret_cast<const char*>(input.data()) + 1, input.size() - 1);
  return kReaders[input[0] % kKinds](text) ? Reach::kAccepted : Reach::kRefused;
}

}  // namespace

const Target kOptions = {Seeds, Mutate, Run};

}  // namespace gangway::fuzz

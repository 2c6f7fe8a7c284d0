// The fuzz target for class files. An input goes through the parser and the verifier. If it passes,
// every method is translated and the first one is run. Then all are compiled, or in some VMs
// translated again with inlining, and the first is run once more. The guest has no permission, and
// has limits on its time, memory and threads.
#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>

#include "interp/exec/handlers.h"
#include "runtime/api/calls/entry.h"
#include "runtime/classfile/class_file.h"
#include "runtime/classfile/modified_utf8.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/fields.h"
#include "runtime/thread/thread_census.h"
#include "tests/fuzz/class_model.h"

#if GANGWAY_JIT
#include "jit/jit.h"
#endif

namespace gangway::fuzz {
namespace {

constexpr size_t kMemoryLimit = size_t{96} << 20;
constexpr uint64_t kTimeLimit = 20 * GW_MILLISECOND;
constexpr int kMutantsPerVm = 2000;
constexpr std::array kDriverClasses = {"Mutants", "Samples"};

// The class files of the seeds, by the name of the class.
const std::map<std::string, Bytes>& SeedFiles() {
  static const auto files = [] {
    std::map<std::string, Bytes> read;
    for (const auto& entry : std::filesystem::directory_iterator(SEEDS ".classes"))
      read[entry.path().stem()] = ReadFile(entry.path());
    return read;
  }();
  return files;
}

gw_error* GiveSeed(gw_vm* vm, void* data, const gw_value* arguments, size_t count,
                   gw_value* result) {
  char name[200];
  Must(gw_string_read(vm, arguments[0].as.object, name, sizeof name, nullptr));
  if (auto seed = SeedFiles().find(name); seed != SeedFiles().end())
    *result = gw_bytes(seed->second.data(), seed->second.size());
  return nullptr;
}

class Sandbox {
 public:
  Sandbox(const char* collector, std::span<const char* const> mode) {
    gw_config* config = gw_config_new();
    for (const char* name : kDriverClasses)
      gw_config_add_class(config, SeedFiles().at(name).data(), SeedFiles().at(name).size());
    for (const char* option :
         {collector, "-Xmx32m", "-Xss128k", "-XX:GCStressInterval=1000", "-XX:ParallelGCThreads=1"})
      gw_config_add_option(config, option);
    for (const char* option : mode) gw_config_add_option(config, option);
    gw_config_set_memory_limit(config, kMemoryLimit);
    gw_config_set_thread_limit(config, 2);
    gw_config_set_output(config, [](void*, gw_stream, const char*, size_t) {}, nullptr, nullptr);
    Must(gw_vm_new(config, &vm_));
    gw_config_free(config);
    Must(gw_bind(vm_, "Mutants", "byte[] seed(String)", GiveSeed, nullptr, nullptr));
    Must(gw_find_method(vm_, "Mutants", "Class define(byte[])", &define_));
    Must(gw_find_method(vm_, "Mutants", "void run(String)", &run_));
    Must(gw_find_method(vm_, "Mutants", "void reflect()", &reflect_));
  }
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() { Must(gw_vm_free(vm_)); }

  bool is_spent() const { return is_spent_ || mutants_ == kMutantsPerVm; }

  // True if the class passes the verifier.
  bool Try(std::span<const uint8_t> input) {
    ++mutants_;
    gw_value bytes = gw_bytes(input.data(), input.size());
    gw_value mirror;
    Class* type = nullptr;
    if (!Survive(gw_call(vm_, define_, &bytes, 1, &mirror)) || !Survive(Link(mirror, type)))
      return false;
    Translate(*type);
    if (input.size() % 8 == 0)
      Survive(gw_call_within(vm_, 50 * kTimeLimit, reflect_, nullptr, 0, nullptr));
    if (type->methods.empty()) return true;
    const std::string name = classfile::ModifiedUtf8ToUtf8(type->methods[0].name());
    const gw_value argument = gw_text_n(name.data(), name.size());
    for (int round = 0; round < 2 && !is_spent_; ++round) {
      Survive(gw_call_within(vm_, kTimeLimit, run_, &argument, 1, nullptr));
      if (round == 0 && !is_spent_) Translate(*type);
    }
    gw_stats stats;
    Must(gw_get_stats(vm_, &stats, sizeof stats));
    // The mutant may have left a thread running, or filled the heap for good.
    is_spent_ |= vm_->core.census().guest_threads() > 0 || stats.committed > kMemoryLimit * 3 / 4;
    return true;
  }

 private:
  // Frees the error, and notes if the VM must be replaced. True if there was no error.
  bool Survive(gw_error* error) {
    const gw_error_kind kind = gw_error_get_kind(error);
    is_spent_ |= gw_error_is_fatal(error) || kind == GW_ERROR_OUT_OF_MEMORY;
    if (!is_spent_ && (kind == GW_ERROR_MISUSE || kind == GW_ERROR_SYSTEM)) Must(error);
    gw_error_free(error);
    return kind == GW_OK;
  }

  gw_error* Link(gw_value mirror, Class*& type) {
    return Enter(vm_, [&](HostContext& context) -> gw_error* {
      Object* object = nullptr;
      GW_TRY(context.GetLocal(mirror.as.object, object));
      type = &ClassOfMirror(context.thread, object);
      (void)LinkClass(context.thread, *type);
      return nullptr;
    });
  }

  // Gives every method its first code, or else its next.
  void Translate(Class& type) {
    Survive(Enter(vm_, [&](HostContext& context) -> gw_error* {
      for (Method& method : type.methods) {
        if (method.is_abstract() || context.thread.has_exception()) continue;
        if (const interp::Code* code = method.code) {
#if GANGWAY_JIT
          if (code->profiles) {
            jit::CompileEveryEntry(context.thread, method);
            continue;
          }
#endif
          interp::Retranslate(context.thread, *code, interp::HandlersFor(context.thread.collector));
        } else {
          interp::CodeOf(context.thread, method);
        }
      }
      return nullptr;
    }));
  }

  gw_vm* vm_ = nullptr;
  gw_method define_ = {};
  gw_method run_ = {};
  gw_method reflect_ = {};
  int mutants_ = 0;
  bool is_spent_ = false;
};

std::vector<Bytes> Seeds() {
  std::vector<Bytes> seeds;
  for (const auto& [name, bytes] : SeedFiles()) {
    if (std::ranges::count(kDriverClasses, name) == 0) seeds.push_back(bytes);
  }
  return seeds;
}

Reach Run(std::span<const uint8_t> input) {
  if (!classfile::ParseClassFile(input, classfile::Trust::kUntrusted).ok()) return Reach::kRefused;
  static constexpr const char* kCollectors[] = {"-XX:+UseG1GC", "-XX:+UseZGC", "-XX:+UseG1GC",
                                                "-XX:+UseShenandoahGC"};
  static const std::vector<const char*> kModes[] = {
      {"-Xbatch", "-XX:CompileThreshold=20"},
      {"-Xbatch", "-XX:CompileThreshold=20", "-XX:DisablePasses=speculate", "-XX:+StressRegisters"},
      {"-Xint"},
      {"-XX:CompileThreshold=5", "-XX:ExitStressInterval=7"},
      {"-Xbatch", "-XX:DisablePasses=speculate"}};
  static std::optional<Sandbox> sandbox;
  static size_t made = 0;
  if (!sandbox || sandbox->is_spent()) {
    sandbox.emplace(kCollectors[made % std::size(kCollectors)], kModes[made % std::size(kModes)]);
    ++made;
  }
  return sandbox->Try(input) ? Reach::kAccepted : Reach::kParsed;
}

}  // namespace

const Target kClassFiles = {Seeds, MutateClass, Run};

}  // namespace gangway::fuzz

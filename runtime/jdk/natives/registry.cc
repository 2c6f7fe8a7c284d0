#include "runtime/jdk/natives/registry.h"

#include <array>

#include "runtime/jdk/natives/host_functions.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/releases/wording.h"
#include "runtime/object/exceptions.h"

namespace gangway {

#define GW_NATIVE_TABLE(function) NativeTable function();
#include "runtime/jdk/natives/tables.inc"
#undef GW_NATIVE_TABLE

namespace {

// An entry's number has the index of its table in the upper bits, and its index within that table
// in the lower ones. Tables are counted from 1, so that 0 can mean no entry.
constexpr int kEntryBits = 9;

constexpr NativeTable (*kTables[])() = {
    nullptr,
#define GW_NATIVE_TABLE(function) function,
#include "runtime/jdk/natives/tables.inc"
#undef GW_NATIVE_TABLE
};
static_assert(std::size(kTables) <= 1 << (16 - kEntryBits));

const NativeEntry& EntryAt(uint16_t number) {
  return kTables[number >> kEntryBits]()[number & ((1 << kEntryBits) - 1)];
}

template <typename Visitor>
void ForEachEntryOf(std::string_view type, Visitor visit) {
  for (size_t table = 1; table < std::size(kTables); ++table) {
    size_t number = table << kEntryBits;
    for (const NativeEntry& entry : kTables[table]()) {
      if (entry.type == type) visit(entry, static_cast<uint16_t>(number));
      ++number;
    }
  }
}

// On HotSpot these two methods look up what a class's JNI code needs. Here there is no such code.
bool OnlySetsUpJni(const Method& method) {
  return method.holder->loader->is_library() && method.descriptor() == "()V" &&
         (method.name() == "registerNatives" || method.name() == "initIDs");
}

// The end of the message of an UnsatisfiedLinkError.
std::string_view WhyUnbound(const Class& type) {
  // Only reflection reaches the natives of VarHandle, and it fails on HotSpot too.
  if (!type.loader->is_library() || Is(type, jdk::kVarHandle)) return "";
  const Module* module = type.package->module;
  return module != nullptr && module->name() == "java.desktop"
             ? ": Gangway does not support AWT, imaging or sound"
             : ": Gangway does not support this part of the class library";
}

}  // namespace

std::vector<NativeEntry> AllNativeEntries() {
  std::vector<NativeEntry> entries;
  for (const auto table : std::span(kTables).subspan(1)) {
    GW_CHECK(table().size() <= 1 << kEntryBits);
    entries.insert(entries.end(), table().begin(), table().end());
  }
  return entries;
}

void BindLibraryMethods(JavaThread& thread, Class& type) {
  ForEachEntryOf(type.name(), [&](const NativeEntry& entry, uint16_t number) {
    if (!jdk::MayBeIn(jdk::ReleaseOf(thread), entry.presence)) return;
    if (Method* method = type.FindMethod(entry.name, entry.descriptor)) {
      (entry.leaf != nullptr ? method->leaf : method->native) = number;
    }
  });
}

uint16_t NativeNumber(std::string_view type, std::string_view name) {
  uint16_t found = 0;
  ForEachEntryOf(type, [&](const NativeEntry& entry, uint16_t number) {
    if (entry.name == name && entry.native != nullptr) found = number;
  });
  return found;
}

LeafFunction LeafOf(const Method& method) {
  return method.leaf == 0 ? nullptr : EntryAt(method.leaf).leaf;
}

NativeBinding BindNative(JavaThread& thread, Method& method) {
  thread.AssertSafepointAllowed();
  if (method.native != 0) return {EntryAt(method.native).native, &method};
  if (OnlySetsUpJni(method)) return {glue::CallNative<glue::DoNothing>, &method};
  if (Is(*method.holder, jdk::kVarHandle) && WordingOf(thread).refuses_reflected_var_handles) {
    Throw(thread, kUnsupportedOperationException,
          "VarHandle access mode methods cannot be invoked reflectively");
    return {};
  }
  auto* host_functions = thread.vm().FindPart<HostFunctionTable>();
  const NativeBinding binding =
      host_functions != nullptr ? host_functions->Find(method) : NativeBinding{};
  if (binding.function == nullptr && !thread.has_exception()) {
    Throw(thread, kUnsatisfiedLinkError,
          Cat("'", method.Describe(), "'", WhyUnbound(*method.holder)));
  }
  return binding;
}

}  // namespace gangway

// Looks through a booted VM for anything that it has captured of the process or the machine, since
// restoring patches only a known few of those things.
#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>

#include "base/memory/off_heap_allocator.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/bindings/check.h"
#include "runtime/jdk/boot/saving/class_lists.h"
#include "runtime/jdk/boot/saving/saving.h"
#include "runtime/jdk/natives/lang/properties.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr int32_t kLastStandardStream = 2;

absl::Status Refuse(std::string_view what) {
  return absl::FailedPreconditionError(Cat("the booted VM cannot be saved: ", what));
}

absl::Status CheckClasses(JavaThread& thread) {
  LoaderData& boot = *thread.universe().boot_loader;
  for (const auto& [name, presence] : kMustBeUninitialized) {
    const Class* type = FindLoadedClass(thread, boot, name);
    if (MayBeIn(jdk::ReleaseOf(thread), presence) && type != nullptr &&
        type->state > Class::State::kLinked)
      return Refuse(Cat(name, " is initialised"));
  }
  for (const auto field : {jdk::kLocaleDefaultForDisplay, jdk::kLocaleDefaultForFormat}) {
    if (GetStatic(thread, field) != nullptr)
      return Refuse(Cat("Locale.", jdk::RowOf(field.id).name, " is set"));
  }
  absl::Status status;
  ForEachClass(thread, [&](const Class& type) {
    if (!type.loader->is_library())
      status = Refuse(Cat(type.name(), " is not a class of the library"));
    if (type.state == Class::State::kFailed)
      status = Refuse(Cat(type.name(), " failed to initialise"));
  });
  return status;
}

bool CouldNameProperty(std::string_view text) {
  return text.find('.') != std::string_view::npos &&
         text.find_first_of(" /") == std::string_view::npos;
}

// A string constant is interned when it is first used, so the string table lists the used ones.
absl::Status ListUsedNames(JavaThread& thread, SnapshotHeader& header) {
  std::set<uint32_t> hashes;
  for (const StringTable::Entry& entry : thread.universe().strings.entries) {
    const std::string text = ToUtf8(thread, GetRoot(thread, entry.string));
    if (CouldNameProperty(text)) hashes.insert(HashText(text));
  }
  if (hashes.size() > header.name_hashes.size()) return Refuse("it has used too many names");
  std::ranges::copy(hashes, header.name_hashes.begin());
  header.name_count = static_cast<uint32_t>(hashes.size());
  return absl::OkStatus();
}

// Visits every object. It refuses those that belong to this process, lists the placeholder strings,
// and refuses any other copy of a placeholder's text, which restoring would fail to patch.
class HeapSurvey {
 public:
  HeapSurvey(JavaThread& thread, const std::map<std::string, std::string>& properties)
      : thread_(thread) {
    for (const std::string_view name : kPlaceholderProperties)
      values_.push_back(properties.at(std::string(name)));
  }

  absl::Status Run(SnapshotHeader& header) {
    thread_.heap->ForEachObject(thread_, [&](Object* object) { Visit(object); });
    const NoSafepointScope no_safepoint(thread_);  // The lists hold raw references.
    for (const auto& [array, text] : copies_) {
      if (!patched_arrays_.contains(array))
        status_.Update(Refuse(Cat("it has derived \"", text, "\" from a property")));
    }
    if (placeholders_.size() >= header.placeholders.size())
      return Refuse("it has too many placeholders");
    for (size_t i = 0; i < placeholders_.size(); ++i) {
      const auto [property, string] = placeholders_[i];
      header.placeholders[i] = {property, AddRoot(thread_, gc::RootKind::kStrong, string)};
    }
    return status_;
  }

 private:
  void Visit(Object* object) {
    const Class& type = thread_.ClassOf(object);
    if (object->shape_id() < gc::kFirstHostShapeId) return;
    if (std::ranges::count(kMustHaveNoInstance, type.name(), &ListedClass::name) != 0) {
      status_.Update(Refuse(Cat("it holds a ", type.name())));
    } else if (Is(type, jdk::kFileDescriptor)) {
      if (GetField(thread_, object, jdk::kFileDescriptorNumber) > kLastStandardStream)
        status_.Update(Refuse("it holds an open file"));
    } else if (&type == thread_.universe().string_class) {
      VisitString(object);
    } else if (&type == &thread_.universe().ArrayOfType(BasicType::kByte)) {
      const std::string_view text(object->elements<char>(), object->length());
      if (std::ranges::any_of(
              values_, [&](const std::string& value) { return text.find(value) != text.npos; })) {
        copies_.emplace(object, text);
      }
    }
  }

  void VisitString(Object* string) {
    const auto found = std::ranges::find(values_, ToUtf8(thread_, string));
    if (found == values_.end()) return;
    if (GetField(thread_, string, jdk::kStringHash) != 0) {
      status_.Update(Refuse(Cat("it has hashed \"", *found, '"')));
    }
    placeholders_.emplace_back(static_cast<uint32_t>(found - values_.begin()), string);
    patched_arrays_.insert(GetField<Object*>(thread_, string, thread_.fields().string_value));
  }

  JavaThread& thread_;
  std::vector<std::string> values_;  // In the order of kPlaceholderProperties.
  std::vector<std::pair<uint32_t, Object*>> placeholders_;
  std::set<Object*> patched_arrays_;       // Those that hold the characters of `placeholders_`.
  std::map<Object*, std::string> copies_;  // Every byte array that contains one of `values_`.
  absl::Status status_;
};

}  // namespace

std::vector<std::string> CheckClassLists(const classfile::JImage& library) {
  using List = std::span<const ListedClass>;
  const jdk::Release release = *jdk::ReleaseOf(library);
  std::vector<std::string> faults;
  for (const List list : {List(kInitializedInSnapshot), List(kInitializedLater),
                          List(kMustBeUninitialized), List(kMustHaveNoInstance)}) {
    for (const auto& [name, presence] : list) {
      if (MustBeIn(release, presence) && jdk::FindClassFile(library, name).empty())
        faults.push_back(Cat(name, " is missing, but boot/saving/class_lists.h names it"));
    }
  }
  return faults;
}

absl::Status CheckAndDescribe(JavaThread& thread, SnapshotHeader& header) {
  if (thread.vm().off_heap().HasBlocks()) return Refuse("it holds native memory");
  if (std::ranges::count(thread.universe().dormant_daemons, gc::RootId{0}) != 0) {
    return Refuse("one of the library's daemons is running");
  }
  std::map<std::string, std::string> properties;
  for (auto& [name, value] : SystemProperties(thread.vm())) properties[name] = std::move(value);
  std::string saved;
  for (const auto& [name, value] : properties) {
    if (std::ranges::count(kPlaceholderProperties, name) == 0) saved += PropertyEntry(name, value);
  }
  if (saved.size() > header.properties.size()) return Refuse("its properties are too long");
  std::ranges::copy(saved, header.properties.begin());
  absl::Status status = CheckClasses(thread);
  status.Update(ListUsedNames(thread, header));
  status.Update(HeapSurvey(thread, properties).Run(header));
  return status;
}

}  // namespace gangway

// The short cut for switches on patterns, and for those on an enum that have a guard or a case for
// null.
//
// Such a site takes a value and the number of a label. It gives the number of the first label from
// there on that the value matches, the count of labels if there is none, and -1 for null. Here a
// leaf (runtime/jdk/natives/native.h) does that by reading a table of the labels, so linking
// generates no class. Switches on primitive types, which are a preview feature, are left to the
// library.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "base/text.h"
#include "runtime/classfile/attributes.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/boxing.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/jdk/invoke/upcalls.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

using classfile::Tag;

struct Label {
  enum class Kind : uint32_t { kClass, kString, kEnumConstant, kInteger };

  Kind kind;
  gc::ShapeId type;  // What the value must be an instance of. Object for an integer.
  // The integer, or the root of the string or of the constant's name.
  uint32_t value;
};

// The start of the byte array that is a site's appendix. The labels follow it. After those, a
// switch on an enum has a word for each ordinal, to remember which label that matches first.
struct Plan {
  static constexpr int32_t kNotKnown = -1;

  Label* labels() { return reinterpret_cast<Label*>(this + 1); }
  int32_t* first_matches() { return reinterpret_cast<int32_t*>(labels() + label_count); }

  uint32_t label_count;
  uint32_t ordinal_count;
};

bool HasText(JavaThread& thread, Object* string, gc::RootId label) {
  Object* wanted = GetRoot(thread, label);
  if (string == wanted || string == nullptr) return string == wanted;
  const StringChars first = CharsOf(thread, string);
  const StringChars second = CharsOf(thread, wanted);
  return first.length == second.length && first.coder == second.coder &&
         std::memcmp(first.bytes, second.bytes, first.size_bytes()) == 0;
}

// For a value that is an instance of the label's type. Empty if only Java code can tell, as for a
// guest's own kind of Number.
std::optional<bool> HasValueOf(JavaThread& thread, Object* value, const Label& label) {
  if (label.kind == Label::Kind::kString) return HasText(thread, value, label.value);
  if (label.kind == Label::Kind::kEnumConstant)
    return HasText(thread, GetField(thread, value, jdk::kEnumName), label.value);
  Slot number{};
  const BasicType type = Unbox(thread, value, number);
  if (type >= BasicType::kByte && type <= BasicType::kInt)
    return number.As<uint32_t>() == label.value;
  if (IsInstance(thread, value, jdk::kNumber)) return std::nullopt;
  return false;
}

[[gnu::always_inline]] inline LeafResult Search(JavaThread& thread, Plan& plan, Object* value,
                                                uint32_t start) {
  const Class& type = thread.ClassOf(value);
  for (uint32_t i = start; i < plan.label_count; ++i) {
    const Label& label = plan.labels()[i];
    if (!type.IsSubtypeOf(thread.Metadata<Class>(label.type))) continue;
    const std::optional<bool> matches =
        label.kind == Label::Kind::kClass ? true : HasValueOf(thread, value, label);
    if (!matches) return {};
    if (*matches) return {Slot::Of(static_cast<int32_t>(i)), true};
  }
  return {Slot::Of(static_cast<int32_t>(plan.label_count)), true};
}

// The leaf. Its arguments are the value, the first label to try and the Plan.
LeafResult Select(JavaThread& thread, Slot* arguments) {
  const NoSafepointScope no_safepoint(thread);
  Object* value = arguments[0].reference;
  const auto start = arguments[1].As<uint32_t>();
  Plan& plan = *arguments[2].reference->elements<Plan>();
  if (start > plan.label_count) return {};
  if (value == nullptr) return {Slot::Of(int32_t{-1}), true};
  if (start != 0 || plan.ordinal_count == 0) return Search(thread, plan, value, start);
  const auto ordinal = static_cast<uint32_t>(GetField(thread, value, jdk::kEnumOrdinal));
  if (ordinal >= plan.ordinal_count) return {};
  // Threads that race here store the same answer. A search for an enum's constant never declines.
  const std::atomic_ref known(plan.first_matches()[ordinal]);
  int32_t match = known.load(std::memory_order_relaxed);
  if (match == Plan::kNotKnown) {
    match = Search(thread, plan, value, 0).value.As<int32_t>();
    known.store(match, std::memory_order_relaxed);
  }
  return {Slot::Of(match), true};
}

bool IsEnum(const Class& type) {
  return type.Is(classfile::kAccEnum) && Is(*type.super, jdk::kEnum);
}

// If a dynamic constant is the result of calling `factory`, gives the arguments of that call.
std::span<const uint16_t> ArgumentsOfCall(const classfile::BootstrapMethod& constant,
                                          const Class& from, jdk::AnyMethodBinding factory) {
  if (!IsHandleTo(from, constant.handle, jdk::kConstantBootstrapsInvoke) ||
      constant.arguments.empty() || !IsHandleTo(from, constant.arguments.front(), factory)) {
    return {};
  }
  return std::span(constant.arguments).subspan(1);
}

// Each function that returns a bool gives false to decline the site.
class SwitchSite {
 public:
  SwitchSite(JavaThread& thread, const DynamicSite& site)
      : thread_(thread), site_(site), pool_(site.from.pool()) {}

  // In an enumSwitch a string is the name of one of the enum's constants.
  Method* Link(bool on_enum);

 private:
  bool AddLabel(uint16_t constant, const Class* of_enum);
  bool AddText(Label::Kind kind, const Class& type, uint16_t constant);
  bool AddDescribedConstant(uint16_t constant);
  bool IsDynamic(uint16_t constant, jdk::ClassBinding type) const {
    return pool_.tag(constant) == Tag::kDynamic &&
           pool_.Member(constant).descriptor == Cat('L', type.name, ';');
  }

  JavaThread& thread_;
  const DynamicSite& site_;
  classfile::ConstantPool pool_;
  std::vector<Label> labels_;
};

bool SwitchSite::AddText(Label::Kind kind, const Class& type, uint16_t constant) {
  const Local text(thread_, ResolveConstant(thread_, site_.from, constant));
  const gc::RootId root = text ? AddClassRoot(thread_, site_.from, text) : 0;
  labels_.push_back({kind, type.id, root});
  return root != 0;
}

// javac writes such a label as two dynamic constants: EnumDesc.of(ClassDesc.of("Color"), "RED").
bool SwitchSite::AddDescribedConstant(uint16_t constant) {
  if (!IsDynamic(constant, jdk::kEnumDesc)) return false;
  const classfile::BootstrapMethod outer = site_.from.BootstrapMethodOf(constant);
  const auto class_and_name = ArgumentsOfCall(outer, site_.from, jdk::kEnumDescOf);
  if (class_and_name.size() != 2 || !IsDynamic(class_and_name[0], jdk::kClassDesc) ||
      pool_.tag(class_and_name[1]) != Tag::kString) {
    return false;
  }
  const classfile::BootstrapMethod inner = site_.from.BootstrapMethodOf(class_and_name[0]);
  const auto class_name = ArgumentsOfCall(inner, site_.from, jdk::kClassDescOf);
  if (class_name.size() != 1 || pool_.tag(class_name[0]) != Tag::kString) return false;
  std::string name(pool_.Text(class_name[0]));
  if (name.empty() || name.find_first_of("/;[") != std::string::npos) return false;
  std::ranges::replace(name, '.', '/');
  const Class* type = ResolveType(thread_, site_.from, Cat('L', name, ';'));
  return type != nullptr && IsEnum(*type) &&
         AddText(Label::Kind::kEnumConstant, *type, class_and_name[1]);
}

bool SwitchSite::AddLabel(uint16_t constant, const Class* of_enum) {
  const Universe& universe = thread_.universe();
  switch (pool_.tag(constant)) {
    case Tag::kClass: {
      const Class* type = ResolveClass(thread_, site_.from, constant);
      if (type == nullptr || (of_enum != nullptr && type != of_enum)) return false;
      labels_.push_back({Label::Kind::kClass, type->id, 0});
      return true;
    }
    case Tag::kString:
      return of_enum != nullptr ? AddText(Label::Kind::kEnumConstant, *of_enum, constant)
                                : AddText(Label::Kind::kString, *universe.string_class, constant);
    case Tag::kInteger:
      labels_.push_back({Label::Kind::kInteger, universe.object_class->id, pool_.Bits32(constant)});
      return of_enum == nullptr;
    default:
      return of_enum == nullptr && AddDescribedConstant(constant);
  }
}

Method* SwitchSite::Link(bool on_enum) {
  Signature signature;
  if (!site_.descriptor.ends_with("I)I") ||
      !ResolveSignature(thread_, site_.from, site_.descriptor, signature) ||
      signature.parameters.size() != 2 || !signature.parameters[1]->is_primitive()) {
    return nullptr;
  }
  const Class& selector = *signature.parameters[0];
  if (selector.is_primitive() || (on_enum && !IsEnum(selector))) return nullptr;
  for (const uint16_t constant : site_.arguments) {
    if (!AddLabel(constant, on_enum ? &selector : nullptr)) return nullptr;
  }
  const auto is_constant = [](const Field& field) { return field.Is(classfile::kAccEnum); };
  const size_t ordinals = on_enum ? std::ranges::count_if(selector.fields, is_constant) : 0;
  const size_t bytes = sizeof(Plan) + labels_.size() * sizeof(Label) + ordinals * sizeof(int32_t);
  site_.appendix.set(NewArray(thread_, BasicType::kByte, static_cast<int32_t>(bytes)));
  if (!site_.appendix) return nullptr;
  Plan& plan = *site_.appendix->elements<Plan>();
  plan = {static_cast<uint32_t>(labels_.size()), static_cast<uint32_t>(ordinals)};
  std::ranges::copy(labels_, plan.labels());
  std::fill_n(plan.first_matches(), ordinals, Plan::kNotKnown);
  return NewDecliningTarget(thread_, site_.place, "(Ljava/lang/Object;I[B)I", "switch");
}

}  // namespace

Method* LinkTypeSwitch(JavaThread& thread, const DynamicSite& site) {
  return SwitchSite(thread, site).Link(/*on_enum=*/false);
}

Method* LinkEnumSwitch(JavaThread& thread, const DynamicSite& site) {
  return SwitchSite(thread, site).Link(/*on_enum=*/true);
}

NativeTable SwitchNatives() {
  static constexpr NativeEntry kEntries[] = {
      {kSyntheticNatives, "switch", "", CallInLibrary, Select}};
  return kEntries;
}

}  // namespace gangway

#include "runtime/link/verifier/context.h"

#include <algorithm>

#include "base/text.h"
#include "runtime/classfile/bytecodes.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/vm/vm.h"

namespace gangway::verifier {
namespace {

// A step is about one comparison of types. What a compiler emits takes a few steps for each byte.
constexpr int64_t kBaseSteps = int64_t{1} << 26;
constexpr int64_t kStepsPerByte = 256;
constexpr int64_t kStepsPerPoll = 1 << 16;
constexpr size_t kMaxStoredTypes = size_t{1} << 22;
// These allow for a vector or a table existing twice while it grows.
constexpr size_t kBytesPerType = 2 * sizeof(Type);
constexpr size_t kBytesPerName = 128;

}  // namespace

Context::Context(JavaThread& thread, Class& subject)
    : thread_(thread),
      subject_(subject),
      pool_(subject.pool()),
      scratch_(thread.vm().memory()),
      budget_(kBaseSteps + kStepsPerByte * subject.bytes.size()) {
  TypeOfClass("java/lang/Object");
  names_[0].loaded = thread.universe().object_class;
  if (subject.super == nullptr) {
    self_ = kObjectType;
    return;
  }
  self_ = AddName({subject.name(), &subject});
  // No name refers to a hidden class, not even the name in its own class file.
  if (!subject.Has(Class::kHidden)) types_.emplace(subject.name(), self_);
}

Type Context::AddName(Name name) {
  const size_t id = Type::kFirstClassId + names_.size();
  if (id == Type::kIdLimit) {
    FailTooComplex();
    return kObjectType;
  }
  names_.push_back(name);
  NoteStoredTypes(stored_types_);
  return {Type::kObject, static_cast<uint32_t>(id)};
}

Type Context::TypeOfClass(std::string_view name) {
  Spend(name.size() / 8);
  auto [entry, added] = types_.try_emplace(name);
  if (added) entry->second = AddName({name});
  return entry->second;
}

Type Context::TypeOfDescriptor(std::string_view descriptor) {
  const auto dimensions = static_cast<uint32_t>(descriptor.find_first_not_of('['));
  const char letter = descriptor[dimensions];
  if (letter == 'L') {
    return TypeOfClass(descriptor.substr(dimensions + 1, descriptor.size() - dimensions - 2))
        .WithDimensions(dimensions);
  }
  return dimensions == 0 ? Type::Primitive(letter)
                         : Type::ArrayOf(classfile::TypeOf(letter), dimensions);
}

Type Context::TypeOfConstant(uint16_t index) {
  if (index == subject_.this_index) return self_;
  const std::string_view name = pool_.Text(index);
  // A generated class may refer to a hidden one, which no loader finds by its name. Such a
  // constant is resolved from the start.
  if (const MetaOffset bound = subject_.resolved[index];
      bound != 0 && subject_.Has(Class::kPrivileged) && !name.starts_with('[')) {
    const Type type = TypeOfClass(name);
    if (!failed()) names_[type.id() - Type::kFirstClassId].loaded = &thread_.Metadata<Class>(bound);
    return type;
  }
  return name.starts_with('[') ? TypeOfDescriptor(name) : TypeOfClass(name);
}

std::string Context::Describe(Type type) const {
  static constexpr std::string_view kKinds[] = {
      "top",           "integer",           "float",         "long", "double", "half of a long",
      "returnAddress", "uninitializedThis", "uninitialized", "null"};
  if (type.kind() == Type::kUninitialized) return Cat("uninitialized ", type.id());
  if (type.kind() != Type::kObject) return std::string(kKinds[type.kind()]);
  if (!type.is_array()) return Cat('\'', NameOf(type).text, '\'');
  const std::string element = type.id() < Type::kFirstClassId
                                  ? Cat(classfile::DescriptorOf(static_cast<BasicType>(type.id())))
                                  : Cat('L', NameOf(type).text, ';');
  return Cat('\'', std::string(type.dimensions(), '['), element, '\'');
}

Class* Context::Load(Type type) {
  if (failed()) return nullptr;
  GW_ASSERT(type.kind() == Type::kObject && !type.is_array());
  Name& name = names_[type.id() - Type::kFirstClassId];
  if (name.loaded == nullptr) name.loaded = RequireClass(thread_, *subject_.loader, name.text);
  if (name.loaded == nullptr) state_ = State::kThrown;
  return name.loaded;
}

bool Context::NamesSuperclass(Type type) const {
  if (type.is_array()) return false;
  for (const Class* super = subject_.super; super != nullptr; super = super->super) {
    if (super->name() == NameOf(type).text) return true;
  }
  return false;
}

bool Context::IsProperSubtype(Type from, Type to) {
  if (to.kind() != Type::kObject || !from.is_initialized_reference()) return false;
  if (from == Type::kNull) return true;
  // Compare the elements at the depth of `to`, which must be references on both sides.
  if (to.id() < Type::kFirstClassId || from.reference_dimensions() < to.dimensions()) return false;
  from = from.WithDimensions(from.dimensions() - to.dimensions());
  to = to.WithDimensions(0);
  if (to == kObjectType) return true;
  const Class* target = Load(to);
  if (target == nullptr) return false;
  if (from.is_array()) {
    return target == thread_.universe().cloneable_class ||
           target == thread_.universe().serializable_class;
  }
  if (target->is_interface()) return true;
  const Class* source = Load(from);
  return source != nullptr && source->IsSubtypeOf(*target);
}

Type Context::Merge(Type a, Type b) {
  if (a == b) return a;
  if (!a.is_initialized_reference() || !b.is_initialized_reference()) return Type::kTop;
  if (a == Type::kNull) return b;
  if (b == Type::kNull) return a;
  const uint32_t depth = std::min(a.reference_dimensions(), b.reference_dimensions());
  if (a.dimensions() > depth || b.dimensions() > depth) return kObjectType.WithDimensions(depth);
  return CommonSuperclass(a.WithDimensions(0), b.WithDimensions(0)).WithDimensions(depth);
}

Type Context::CommonSuperclass(Type a, Type b) {
  if (a == kObjectType || b == kObjectType) return kObjectType;
  const Class* first = Load(a);
  if (first != nullptr && first->is_interface()) return kObjectType;
  const Class* second = Load(b);
  if (second == nullptr) return kObjectType;
  if (second->IsSubtypeOf(*first)) return a;
  for (const Class* super = first->super; super != nullptr && Spend(1); super = super->super) {
    if (super == second) return second->is_interface() ? kObjectType : b;
    if (second->IsSubtypeOf(*super) && IsVisible(*super)) return TypeOfClass(super->name());
  }
  return kObjectType;
}

// Whether the subject's loader finds this very class by its name. A type is only a name, so it
// cannot stand for a superclass of which that is not true.
bool Context::IsVisible(const Class& type) {
  if (type.loader.get() == subject_.loader.get() || type.name().starts_with("java/")) return true;
  const Class* found = LoadClass(thread_, *subject_.loader, type.name());
  if (found == nullptr && IsPending(thread_, kClassNotFoundException)) thread_.TakeException();
  if (thread_.has_exception()) state_ = State::kThrown;
  return found == &type;
}

void Context::Poll() {
  budget_ -= kStepsPerPoll - until_poll_;
  until_poll_ = kStepsPerPoll;
  if (budget_ < 0) FailTooComplex();
  if (!failed() && !thread_.Poll()) state_ = State::kThrown;
}

bool Context::NoteStoredTypes(size_t types) {
  stored_types_ = types;
  if (types > kMaxStoredTypes) FailTooComplex();
  if (!failed() &&
      !scratch_.ReclaimAndCover(thread_, types * kBytesPerType + names_.size() * kBytesPerName))
    state_ = State::kNoMemory;
  return !failed();
}

void Context::EnterMethod(const Method& method) {
  method_ = &method;
  bci_ = -1;
  stored_types_ = 0;
}

bool Context::Fail(std::string_view summary, std::string_view reason) {
  if (failed()) return false;
  state_ = State::kUnsafe;
  message_ = Cat(summary, "\nException Details:\n  Location:\n    ", subject_.name(), '.',
                 method_->name(), method_->descriptor());
  if (bci_ >= 0) {
    const uint8_t opcode = method_->bytecode().code()[bci_];
    message_ += Cat(
        " @", bci_, ": ",
        opcode < classfile::kBytecodeCount ? classfile::kBytecodeInfo[opcode].name : "<illegal>");
  }
  message_ += Cat("\n  Reason:\n    ", reason.empty() ? summary : reason, '\n');
  return false;
}

bool Context::FailFormat(std::string_view summary) {
  if (failed()) return false;
  state_ = State::kMalformed;
  message_ = Cat(summary, " in method '", method_->Describe(), '\'');
  return false;
}

bool Context::FailTooComplex() {
  return Fail("Method is too complex to verify",
              "It exceeds the verifier's limit on time or memory; split it into smaller methods");
}

bool Context::Recover() {
  if (state_ != State::kUnsafe) return false;
  state_ = State::kFine;
  return true;
}

bool Context::ThrowFailure() {
  GW_ASSERT(failed() && (state_ != State::kThrown || thread_.has_exception()));
  if (state_ == State::kThrown) return false;
  if (state_ == State::kNoMemory) {
    return ThrowOutOfMemory(thread_,
                            Cat("No room under the memory limit to verify ", subject_.JavaName()));
  }
  return Throw(thread_, state_ == State::kMalformed ? kClassFormatError : kVerifyError, message_);
}

}  // namespace gangway::verifier

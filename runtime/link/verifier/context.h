// What the methods of one class share while they are verified: the class names
// behind their types, the budget, and the first failure.
//
// Failure is sticky. After it every function here still returns something
// harmless and loads nothing, so callers need only look once an instruction.
#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_CONTEXT_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_CONTEXT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "runtime/link/verifier/type.h"
#include "runtime/object/class.h"
#include "runtime/vm/scratch.h"

namespace gangway {
class JavaThread;
}

namespace gangway::verifier {

inline constexpr Type kObjectType(Type::kObject, Type::kFirstClassId);

class Context {
 public:
  Context(JavaThread& thread, Class& subject);

  Class& subject() const { return subject_; }
  const classfile::ConstantPool& pool() const { return pool_; }
  Type self() const { return self_; }

  Type TypeOfClass(std::string_view name);
  Type TypeOfDescriptor(std::string_view descriptor);
  // Of a class constant.
  Type TypeOfConstant(uint16_t index);
  std::string Describe(Type type) const;

  // As in the JVMS, any class passes for an interface. Loads `to`, and then
  // `from`, only if the names do not settle it.
  bool IsAssignable(Type from, Type to) {
    return from == to || to == Type::kTop || IsProperSubtype(from, to);
  }
  // The most specific type that both are assignable to.
  Type Merge(Type a, Type b);
  // For a type that is no array. Null after a failure.
  Class* Load(Type type);
  // Whether a superclass of the subject has this type's name.
  bool NamesSuperclass(Type type) const;

  // Counts work against a budget that grows with the class file, and polls now
  // and then. False after any failure.
  bool Spend(size_t steps) {
    until_poll_ -= static_cast<int64_t>(steps);
    if (until_poll_ < 0) [[unlikely]]
      Poll();
    return !failed();
  }

  // Notes how many types the frames kept for this method now hold. False if too many.
  bool Store(size_t types);

  void EnterMethod(const Method& method);
  void MoveTo(uint32_t bci) { bci_ = static_cast<int32_t>(bci); }

  // These return false. They stand for VerifyError and ClassFormatError.
  bool Fail(std::string_view summary, std::string_view reason = {});
  bool FailFormat(std::string_view summary);
  bool FailTooComplex();
  bool failed() const { return state_ != State::kFine; }
  // For a second attempt. False unless the failure was a VerifyError.
  bool Recover();
  // Leaves the failure pending, and returns false.
  bool ThrowFailure();

 private:
  enum class State : uint8_t { kFine, kUnsafe, kMalformed, kNoMemory, kThrown };
  struct Name {
    std::string_view text;
    Class* loaded = nullptr;
  };

  const Name& NameOf(Type type) const { return names_[type.id() - Type::kFirstClassId]; }
  Type AddName(Name name);
  bool IsProperSubtype(Type from, Type to);
  Type CommonSuperclass(Type a, Type b);
  bool IsVisible(const Class& type);
  void Poll();

  JavaThread& thread_;
  Class& subject_;
  const classfile::ConstantPool pool_;
  Scratch scratch_;
  std::vector<Name> names_;
  absl::flat_hash_map<std::string_view, Type> types_;
  Type self_;

  int64_t until_poll_ = 0;
  int64_t budget_;
  size_t stored_types_ = 0;

  const Method* method_ = nullptr;
  int32_t bci_ = -1;
  State state_ = State::kFine;
  std::string message_;
};

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_CONTEXT_H_

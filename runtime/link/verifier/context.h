// What the methods of one class, the subject, share while they are verified: the names of the
// classes that their types stand for, the budget of time and memory, and the first failure.
//
// A type names a class without loading it. A class is loaded only when a question cannot be
// answered from names alone, so any function here that compares types may run Java code.
//
// Once there has been a failure, every function here still returns something harmless, and loads
// nothing. So callers need to look for a failure only once for each instruction.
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
  // The type that a class constant of the subject names.
  Type TypeOfConstant(uint16_t index);
  std::string Describe(Type type) const;

  // Any class is assignable to any interface, as the JVMS says. It loads `to`, and then `from`,
  // only if the names do not settle the question.
  bool IsAssignable(Type from, Type to) {
    return from == to || to == Type::kTop || IsProperSubtype(from, to);
  }
  // The most specific type that both are assignable to.
  Type Merge(Type a, Type b);
  // Loads the class of a type that is no array. Null after a failure.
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

  // Notes how many types the frames that are kept for this method now hold. False if that is too
  // many.
  bool NoteStoredTypes(size_t types);

  // These two set the place that a failure will name.
  void EnterMethod(const Method& method);
  void MoveTo(uint32_t bci) { bci_ = static_cast<int32_t>(bci); }

  // These record a failure, unless there is one already, and return false. FailFormat leads to a
  // ClassFormatError, and the other two to a VerifyError.
  bool Fail(std::string_view summary, std::string_view reason = {});
  bool FailFormat(std::string_view summary);
  bool FailTooComplex();
  bool failed() const { return state_ != State::kFine; }
  // Forgets the failure, for a second attempt. False unless it was a VerifyError.
  bool Recover();
  // Throws the recorded failure, and returns false.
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

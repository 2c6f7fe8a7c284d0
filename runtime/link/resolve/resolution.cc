#include "runtime/link/resolve/resolution.h"

#include "base/mutex.h"
#include "runtime/link/library_linking.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/load/loader_constraints.h"
#include "runtime/link/resolve/access_checks.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/link/wording.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/vm/vm.h"

namespace gangway {

struct ResolutionFailure {
  uint64_t key = 0;
  gc::RootId error = 0;
  std::array<KeyTree<ResolutionFailure>, 2> branches;
};

namespace {

using classfile::Bytecode;
using classfile::Tag;

// The message is built only if it will be thrown.
template <typename Message>
Thrown Refuse(JavaThread& thread, Effort effort, std::string_view type, Message message) {
  return effort == Effort::kFull ? Throw(thread, type, message()) : Thrown();
}

template <typename T, typename Resolver>
T* Cached(JavaThread& thread, Class& from, uint16_t index, Resolver resolve) {
  std::atomic<uint32_t>& entry = from.resolved[index];
  if (MetaOffset known = entry.load(std::memory_order_acquire)) return &thread.Metadata<T>(known);
  T* result = resolve();
  if (result != nullptr) entry.store(thread.OffsetOf(result), std::memory_order_release);
  return result;
}

Class* FindWithoutLoading(JavaThread& thread, const LoaderData& loader, std::string_view name) {
  Class* type = FindLoadedClass(thread, loader, name);
  // A built-in loader would only pass the question on.
  if (type == nullptr && loader.is_permanent() && name.starts_with("java/")) {
    type = FindLoadedClass(thread, *thread.universe().boot_loader, name);
  }
  return type;
}

bool Constrain(JavaThread& thread, Class& from, const Member& member, Effort effort) {
  return from.loader == member.holder->loader ||
         AddLoaderConstraints(thread, member.descriptor(), from, *member.holder, effort);
}

std::string DescribeMissing(const Class& named, classfile::NameAndType member) {
  return Cat("'", DescribeMethod(named.JavaName(), member.name, member.descriptor), "'");
}

// The search of invokespecial starts above the current class, unless it names a
// constructor, an interface or the current class itself.
Method* SelectSpecial(JavaThread& thread, Class& from, Class& named, Method& resolved,
                      Effort effort) {
  if (resolved.is_constructor()) return &resolved;
  Class& start =
      !named.is_interface() && &named != &from && from.IsSubtypeOf(named) ? *from.super : named;
  if (&start == &named && !resolved.is_abstract() &&
      (resolved.holder == &named || !resolved.holder->is_interface())) {
    return &resolved;
  }
  return effort == Effort::kFull ? SelectSpecialMethod(thread, start, resolved) : nullptr;
}

Object* ResolveHeapConstant(JavaThread& thread, Class& from, uint16_t index) {
  uint32_t offset = from.resolved[index].load(std::memory_order_relaxed);
  if (Object* known = GetField<Object*>(thread, MirrorOf(thread, from), offset)) return known;
  if (RethrowFailure(thread, from, index)) return nullptr;
  // A dynamic constant may be null, which only a mark among the failures tells.
  if (from.failures.Find(index) != nullptr) return nullptr;
  if (!thread.stack().HasRoomToRecurse()) return ThrowStackOverflow(thread);
  Object* made = from.pool().tag(index) == Tag::kString
                     ? NewInternedString(thread, from.pool().Text(index))
                     : thread.vm().linking().MakeConstant(thread, from, index);
  if (made == nullptr) {
    RecordFailure(thread, from, index);
    return nullptr;
  }
  Object* mirror = MirrorOf(thread, from);
  Object* earlier = gc::WithPolicy(thread.collector, [&]<typename P>(P) {
    return P::CompareAndExchange(thread, mirror, mirror->At<typename P::Field>(offset), nullptr,
                                 made);
  });
  return earlier != nullptr ? earlier : made;
}

}  // namespace

bool RethrowFailure(JavaThread& thread, Class& from, uint64_t key) {
  const ResolutionFailure* failure = from.failures.Find(key);
  if (failure == nullptr || failure->error == 0) return false;
  // A new error like the first, so that the stack trace is this attempt's.
  Local first(thread, GetRoot(thread, failure->error));
  const Class& type = thread.ClassOf(*first);
  if (type.loader->kind != LoaderData::Kind::kBoot) {
    thread.exception = *first;
    return true;
  }
  const KnownFields& fields = thread.fields();
  Object* cause = GetField<Object*>(thread, *first, fields.throwable_cause);
  thread.exception = cause == *first ? nullptr : cause;
  ThrowWithCause(
      thread, type.name(),
      ToModifiedUtf8(thread, GetField<Object*>(thread, *first, fields.throwable_message)));
  return true;
}

void RecordFailure(JavaThread& thread, Class& from, uint64_t key) {
  if (thread.has_exception() && !IsPending(thread, kLinkageError)) return;
  Local error(thread, thread.TakeException());
  gc::RootId root = error ? AddClassRoot(thread, from, error) : 0;
  if (thread.has_exception()) return;
  thread.exception = *error;
  auto* failure = thread.vm().metaspace().New<ResolutionFailure>(from.owner->arena);
  if (failure == nullptr) return;
  failure->key = key;
  failure->error = root;
  ScopedLock lock(thread.vm().metadata_mutex());
  from.failures.Add(*failure);
}

Class* ResolveClass(JavaThread& thread, Class& from, uint16_t index, Effort effort) {
  if (effort == Effort::kFull) thread.MaybeSafepoint();
  return Cached<Class>(thread, from, index, [&]() -> Class* {
    // As the verifier has it: any other constant with a hidden class's name means another class.
    if (from.Has(Class::kHidden) && index == from.this_index) return &from;
    std::string_view name = from.pool().Text(index);
    Class* type = nullptr;
    if (effort == Effort::kIfLoaded) {
      if (from.failures.Find(index) == nullptr)
        type = FindWithoutLoading(thread, *from.loader, name);
      return type != nullptr && CheckClassAccess(thread, from, *type, effort) ? type : nullptr;
    }
    if (RethrowFailure(thread, from, index)) return nullptr;
    type = RequireClass(thread, *from.loader, name);
    if (type != nullptr && CheckClassAccess(thread, from, *type, effort)) return type;
    RecordFailure(thread, from, index);
    return nullptr;
  });
}

Field* ResolveField(JavaThread& thread, Class& from, uint16_t index, Effort effort) {
  return Cached<Field>(thread, from, index, [&]() -> Field* {
    Class* named = ResolveClass(thread, from, from.pool().Owner(index), effort);
    if (named == nullptr) return nullptr;
    classfile::NameAndType member = from.pool().Member(index);
    Field* field = LookUpField(*named, member.name, member.descriptor);
    if (field == nullptr) {
      return Refuse(thread, effort, kNoSuchFieldError, [&] {
        if (!thread.vm().linking().wording(thread).describes_missing_field)
          return std::string(member.name);
        return Cat("Class ", named->JavaName(), " does not have member field '",
                   classfile::JavaTypeName(member.descriptor), ' ', member.name, '\'');
      });
    }
    return CheckFieldAccess(thread, from, *named, *field, effort) &&
                   Constrain(thread, from, *field, effort)
               ? field
               : nullptr;
  });
}

Method* ResolveMethod(JavaThread& thread, Class& from, uint16_t index, Effort effort) {
  return Cached<Method>(thread, from, index, [&]() -> Method* {
    Class* named = ResolveClass(thread, from, from.pool().Owner(index), effort);
    if (named == nullptr) return nullptr;
    if (named->is_interface() != (from.pool().tag(index) == Tag::kInterfaceMethodRef)) {
      return Refuse(thread, effort, kIncompatibleClassChangeError, [&] {
        return named->is_interface()
                   ? Cat("Found interface ", named->JavaName(), ", but class was expected")
                   : Cat("Found class ", named->JavaName(), ", but interface was expected");
      });
    }
    classfile::NameAndType member = from.pool().Member(index);
    Method* method = member.name == "<init>" ? named->FindMethod(member.name, member.descriptor)
                                             : LookUpMethod(*named, member.name, member.descriptor);
    if (method == nullptr)
      return Refuse(thread, effort, kNoSuchMethodError,
                    [&] { return DescribeMissing(*named, member); });
    return CheckMethodAccess(thread, from, *named, *method, effort) &&
                   Constrain(thread, from, *method, effort)
               ? method
               : nullptr;
  });
}

Field* ResolveFieldAccess(JavaThread& thread, const Method& from, Bytecode op, uint16_t index,
                          Effort effort) {
  Class& current = *from.holder;
  Field* field = ResolveField(thread, current, index, effort);
  if (field == nullptr) return nullptr;
  bool is_static = op == Bytecode::kGetstatic || op == Bytecode::kPutstatic;
  auto describe = [&] { return Cat(field->holder->JavaName(), ".", field->name()); };
  const char* kind = is_static ? "static" : "non-static";
  if (field->is_static() != is_static) {
    return Refuse(thread, effort, kIncompatibleClassChangeError,
                  [&] { return Cat("Expected ", kind, " field ", describe()); });
  }
  if (op == Bytecode::kGetstatic || op == Bytecode::kGetfield || !field->Is(classfile::kAccFinal))
    return field;
  std::string_view initializer = is_static ? "<clinit>" : "<init>";
  constexpr uint16_t kFirstStrictVersion = 53;
  if (field->holder == &current &&
      (current.major_version < kFirstStrictVersion || from.name() == initializer))
    return field;
  return Refuse(thread, effort, kIllegalAccessError, [&] {
    return Cat(
        "Update to ", kind, " final field ", describe(), " attempted from a different ",
        field->holder != &current
            ? Cat("class (", current.JavaName(), ") than the field's declaring class")
            : Cat("method (", from.name(), ") than the initializer method ", initializer, " "));
  });
}

Method* ResolveCall(JavaThread& thread, const Method& from, Bytecode op, uint16_t index,
                    Effort effort) {
  Class& current = *from.holder;
  Method* method = ResolveMethod(thread, current, index, effort);
  if (method == nullptr) return nullptr;
  if (method->is_static() != (op == Bytecode::kInvokestatic)) {
    return Refuse(thread, effort, kIncompatibleClassChangeError, [&] {
      return Cat(method->is_static() ? "Expecting non-static method '" : "Expected static method '",
                 method->Describe(), "'");
    });
  }
  if (op != Bytecode::kInvokespecial) return method;
  return SelectSpecial(thread, current,
                       *ResolveClass(thread, current, current.pool().Owner(index), effort), *method,
                       effort);
}

Object* ResolveConstant(JavaThread& thread, Class& from, uint16_t index) {
  thread.MaybeSafepoint();
  switch (from.pool().tag(index)) {
    case Tag::kInteger:
    case Tag::kFloat:
    case Tag::kLong:
    case Tag::kDouble:
      return thread.vm().linking().MakeConstant(thread, from, index);
    case Tag::kClass: {
      Class* type = ResolveClass(thread, from, index);
      return type == nullptr ? nullptr : MirrorOf(thread, *type);
    }
    default:
      return ResolveHeapConstant(thread, from, index);
  }
}

}  // namespace gangway

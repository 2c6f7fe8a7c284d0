// Turns the binding table (table.inc) into constants. A constant is the number of its row, in a
// type that says what the row describes, so reading a field as the wrong type or calling a method
// with too few arguments does not compile.
//
// Each VM keeps one word for each row, in Universe::bindings, which is 0 until it is known. For an
// instance field that is its offset, set as its class is built. For a class or a method it is the
// MetaOffset, and for a static field the offset in the mirror, all set on first use.
#ifndef GANGWAY_RUNTIME_JDK_BINDINGS_BINDINGS_H_
#define GANGWAY_RUNTIME_JDK_BINDINGS_BINDINGS_H_

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runtime/classfile/constant_pool.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/jdk/bindings/release.h"
#include "runtime/thread/java_thread.h"

namespace gangway::jdk {

enum class RowKind : uint8_t {
  kClass,
  kThrowable,
  kField,
  kStaticField,
  kInjectedField,
  kMethod,
  kUntypedMethod,
  kVirtualMethod,
  kStaticMethod,
  kConstructor,
};

enum class RowId : uint16_t {
#define GW_ROW(constant, ...) constant,
#include "runtime/jdk/bindings/table.inc"
#undef GW_ROW
  kCount,
};

struct Row {
  RowKind kind;
  RowId owner;  // A class is its own.
  std::string_view name;
  std::string_view descriptor;
  Presence presence = kAlways;

  bool is_class() const { return kind <= RowKind::kThrowable; }
  bool is_field() const { return kind >= RowKind::kField && kind <= RowKind::kInjectedField; }
};

// The second is for a row that has the same name and descriptor in every release.
Row RowOf(Release release, RowId id);
Row RowOf(RowId id);
// All of them, in the order of RowId.
std::vector<Row> Rows(Release release);

struct ClassBinding {
  // So that Throw and the tables of natives can take it.
  constexpr operator std::string_view() const {
    return name;
  }  // NOLINT(google-explicit-constructor)

  RowId id;
  std::string_view name;
};

inline ClassBinding OwnerOf(RowId member) {
  const RowId owner = RowOf(Release::k17, member).owner;
  return {owner, RowOf(owner).name};
}

// T is the field's primitive type, or Object*.
template <typename T>
struct FieldBinding {
  RowId id;
};

template <typename T>
struct StaticFieldBinding {
  RowId id;
};

// For code that only needs to know which method is meant.
struct AnyMethodBinding {
  RowId id;
};

// `kSlots` counts the receiver too, if there is one.
template <RowKind kKind, int kSlots>
struct MethodBinding : AnyMethodBinding {};

template <char kFirst>
constexpr auto ZeroOfDescriptor() {
  if constexpr (kFirst == 'Z')
    return bool{};
  else if constexpr (kFirst == 'B')
    return int8_t{};
  else if constexpr (kFirst == 'C')
    return char16_t{};
  else if constexpr (kFirst == 'S')
    return int16_t{};
  else if constexpr (kFirst == 'I')
    return int32_t{};
  else if constexpr (kFirst == 'J')
    return int64_t{};
  else if constexpr (kFirst == 'F')
    return float{};
  else if constexpr (kFirst == 'D')
    return double{};
  else
    return static_cast<Object*>(nullptr);
}

template <RowKind kKind, char kFirst, int kParameterSlots>
constexpr auto MakeBinding(RowId id, std::string_view name) {
  using T = decltype(ZeroOfDescriptor<kFirst>());
  if constexpr (kKind <= RowKind::kThrowable) {
    return ClassBinding{id, name};
  } else if constexpr (kKind == RowKind::kStaticField) {
    return StaticFieldBinding<T>{id};
  } else if constexpr (kKind <= RowKind::kInjectedField) {
    return FieldBinding<T>{id};
  } else if constexpr (kKind == RowKind::kUntypedMethod) {
    return AnyMethodBinding{id};
  } else {
    return MethodBinding<kKind, kParameterSlots + (kKind == RowKind::kStaticMethod ? 0 : 1)>{{id}};
  }
}

#define GW_ROW(constant, kind, owner, name, descriptor, ...)                           \
  inline constexpr auto constant = MakeBinding < RowKind::kind, (descriptor)[0],       \
                        (descriptor)[0] == '(' ? classfile::ParameterSlots(descriptor) \
                                               : 0 > (RowId::constant, name);
#include "runtime/jdk/bindings/table.inc"
#undef GW_ROW

inline Release ReleaseOf(const JavaThread& thread) {
  return static_cast<Release>(thread.universe().library_version);
}

inline Row RowOf(const JavaThread& thread, RowId id) { return RowOf(ReleaseOf(thread), id); }

inline std::atomic<uint32_t>& WordOf(JavaThread& thread, RowId id) {
  return thread.universe().bindings[static_cast<size_t>(id)];
}

// For LibraryLinking, with a class of the library that is being built.
std::vector<classfile::NameAndType> InjectedFieldsOf(JavaThread& thread, const Class& type);
void BindFields(JavaThread& thread, const Class& type);

}  // namespace gangway::jdk

#endif  // GANGWAY_RUNTIME_JDK_BINDINGS_BINDINGS_H_

// Besides the class Attributes, this file has the natives that give out raw annotations and
// signatures, and those of ConstantPool, through which the library's parser of annotations reads
// constants.
#include "runtime/jdk/natives/reflect/attributes.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/classfile/attributes.h"
#include "runtime/classfile/byte_reader.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/members.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

using classfile::Tag;

Object* ClassAnnotations(JavaThread& thread, Handle mirror) {
  return Attributes(ClassOfMirror(thread, *mirror)).NewAnnotations(thread);
}
Object* ClassTypeAnnotations(JavaThread& thread, Handle mirror) {
  return Attributes(ClassOfMirror(thread, *mirror)).NewTypeAnnotations(thread);
}
Object* ClassSignature(JavaThread& thread, Handle mirror) {
  return Attributes(ClassOfMirror(thread, *mirror)).NewSignature(thread);
}
Object* MethodTypeAnnotations(JavaThread& thread, Handle self) {
  return Attributes(MethodOfExecutable(thread, *self)).NewTypeAnnotations(thread);
}
Object* FieldTypeAnnotations(JavaThread& thread, Handle self) {
  return Attributes(FieldOfReflected(thread, *self)).NewTypeAnnotations(thread);
}

// The object holds the class's mirror, which the library passes back to each native below.
Object* NewConstantPool(JavaThread& thread, Handle mirror) {
  const Class& type = ClassOfMirror(thread, *mirror);
  if (type.is_array() || type.is_primitive()) return nullptr;
  Local pool(thread, NewLibraryObject(thread, jdk::kConstantPool));
  return pool && FillField(thread, pool, jdk::kConstantPoolOwner, *mirror) ? *pool : nullptr;
}

// Annotations are not checked when a class is defined, so the index may be anything.
bool CheckConstant(JavaThread& thread, const classfile::ConstantPool& pool, int32_t index,
                   Tag tag) {
  if (index <= 0 || static_cast<uint32_t>(index) >= pool.size()) {
    return Throw(thread, kIllegalArgumentException, "Constant pool index out of bounds");
  }
  if (pool.tag(index) != tag)
    return Throw(thread, kIllegalArgumentException, "Wrong type at constant pool index");
  return true;
}

template <typename T, Tag kTag>
T NumberAt(JavaThread& thread, Handle /*self*/, Handle mirror, int32_t index) {
  classfile::ConstantPool pool = ClassOfMirror(thread, *mirror).pool();
  if (!CheckConstant(thread, pool, index, kTag)) return 0;
  return Slot{.bits = sizeof(T) == 8 ? pool.Bits64(index) : pool.Bits32(index)}.As<T>();
}

Object* TextAt(JavaThread& thread, Handle /*self*/, Handle mirror, int32_t index) {
  classfile::ConstantPool pool = ClassOfMirror(thread, *mirror).pool();
  return CheckConstant(thread, pool, index, Tag::kUtf8) ? NewString(thread, pool.Utf8(index))
                                                        : nullptr;
}

}  // namespace

std::optional<std::span<const uint8_t>> Attributes::Find(std::string_view name) const {
  if (type_.is_array() || type_.is_primitive()) return std::nullopt;
  return classfile::FindAttribute(type_.pool(), list_, name);
}

std::vector<uint16_t> Attributes::Constants(std::string_view name) const {
  classfile::ByteReader reader(Find(name).value_or(std::span<const uint8_t>()));
  std::vector<uint16_t> constants(reader.U16());
  for (uint16_t& constant : constants) constant = reader.U16();
  return constants;
}

Object* Attributes::NewBytes(JavaThread& thread, std::string_view name) const {
  auto body = Find(name);
  return body ? NewByteArray(thread, *body) : nullptr;
}

Object* Attributes::NewSignature(JavaThread& thread) const {
  auto body = Find("Signature");
  return body ? NewString(thread, type_.pool().Utf8(classfile::ReadU16(body->data()))) : nullptr;
}

NativeTable AnnotationNatives() {
  constexpr std::string_view kClass = jdk::kClass;
  constexpr std::string_view kPool = jdk::kConstantPool;
  static constexpr NativeEntry kEntries[] = {
      Native<ClassAnnotations>(kClass, "getRawAnnotations", "()[B"),
      Native<ClassTypeAnnotations>(kClass, "getRawTypeAnnotations", "()[B"),
      Native<ClassSignature>(kClass, "getGenericSignature0", "()Ljava/lang/String;"),
      Native<NewConstantPool>(kClass, "getConstantPool", "()Ljdk/internal/reflect/ConstantPool;"),
      Native<MethodTypeAnnotations>("java/lang/reflect/Executable", "getTypeAnnotationBytes0",
                                    "()[B"),
      Native<FieldTypeAnnotations>(jdk::kField, "getTypeAnnotationBytes0", "()[B"),
      Native<NumberAt<int32_t, Tag::kInteger>>(kPool, "getIntAt0", "(Ljava/lang/Object;I)I"),
      Native<NumberAt<int64_t, Tag::kLong>>(kPool, "getLongAt0", "(Ljava/lang/Object;I)J"),
      Native<NumberAt<float, Tag::kFloat>>(kPool, "getFloatAt0", "(Ljava/lang/Object;I)F"),
      Native<NumberAt<double, Tag::kDouble>>(kPool, "getDoubleAt0", "(Ljava/lang/Object;I)D"),
      Native<TextAt>(kPool, "getUTF8At0", "(Ljava/lang/Object;I)Ljava/lang/String;"),
  };
  return kEntries;
}

}  // namespace gangway

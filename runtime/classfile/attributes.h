// Reads attributes on demand, from a class file that the parser has accepted.
#ifndef GANGWAY_RUNTIME_CLASSFILE_ATTRIBUTES_H_
#define GANGWAY_RUNTIME_CLASSFILE_ATTRIBUTES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/classfile/constant_pool.h"

namespace gangway::classfile {

// False if the attribute was introduced after this version of the format. It is then ignored, and
// may hold anything.
bool IsAttributeDefined(std::string_view name, uint16_t major_version);

// The body of the first attribute with this name, in the list that begins at `attributes_count`, if
// the class file's version defines it. The parser has checked the body, except for a StackMapTable,
// annotations, and the names in MethodParameters.
std::optional<std::span<const uint8_t>> FindAttribute(const ConstantPool& pool,
                                                      const uint8_t* attributes_count,
                                                      std::string_view name);

// An entry of an exception table. It covers [start, end), and a catch_type of 0 catches everything.
struct ExceptionHandler {
  uint16_t start;
  uint16_t end;
  uint16_t handler;
  uint16_t catch_type;
};

// A view of a method's Code attribute (JVMS 4.7.3).
class CodeAttribute {
 public:
  explicit CodeAttribute(const uint8_t* at_max_stack) : at_(at_max_stack) {}

  uint16_t max_stack() const { return ReadU16(at_); }
  uint16_t max_locals() const { return ReadU16(at_ + 2); }
  std::span<const uint8_t> code() const { return {at_ + 8, ReadU32(at_ + 4)}; }
  uint16_t handler_count() const { return ReadU16(handlers() - 2); }
  ExceptionHandler handler(size_t i) const {
    const uint8_t* entry = handlers() + i * kHandlerSize;
    return {ReadU16(entry), ReadU16(entry + 2), ReadU16(entry + 4), ReadU16(entry + 6)};
  }
  // The start of the code's own list of attributes, for FindAttribute.
  const uint8_t* attributes() const { return handlers() + handler_count() * kHandlerSize; }

 private:
  static constexpr size_t kHandlerSize = 8;

  const uint8_t* handlers() const { return at_ + 8 + ReadU32(at_ + 4) + 2; }

  const uint8_t* at_;
};

// The source line of the bytecode at `bci`, or -1 if the method has none for it.
int LineNumberAt(const ConstantPool& pool, CodeAttribute code, uint32_t bci);

// The name that a LocalVariableTable gives the variable at `bci`, or empty.
std::string_view LocalVariableName(const ConstantPool& pool, CodeAttribute code, uint32_t local,
                                   uint32_t bci);

// Looks among the run-time visible annotations, and gives up where they are ill-formed.
bool HasAnnotation(const ConstantPool& pool, const uint8_t* attributes_count,
                   std::string_view class_name);

// An entry of the BootstrapMethods attribute. Its members are indices into the constant pool.
struct BootstrapMethod {
  uint16_t handle;
  std::vector<uint16_t> arguments;
};

// The offset in `bytes` of each of a class's bootstrap methods. ConstantPool::Owner of a dynamic
// constant or call site is an index into the result.
std::vector<uint32_t> FindBootstrapMethods(const ConstantPool& pool, const uint8_t* bytes,
                                           uint32_t class_attributes);
BootstrapMethod BootstrapMethodAt(const uint8_t* entry);

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_ATTRIBUTES_H_

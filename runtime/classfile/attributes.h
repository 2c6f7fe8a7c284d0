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

// False if the attribute came with a later version. It is then ignored, and may hold anything.
bool IsAttributeDefined(std::string_view name, uint16_t major_version);

// The body of the first attribute so named, if the class file's version defines it. The parser has
// checked it, unless it is a StackMapTable, annotations, or the names in MethodParameters.
std::optional<std::span<const uint8_t>> FindAttribute(const ConstantPool& pool,
                                                      const uint8_t* attributes_count,
                                                      std::string_view name);

// Covers [start, end). A catch_type of 0 catches everything.
struct ExceptionHandler {
  uint16_t start;
  uint16_t end;
  uint16_t handler;
  uint16_t catch_type;
};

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
  // Points at an attributes_count.
  const uint8_t* attributes() const { return handlers() + handler_count() * kHandlerSize; }

 private:
  static constexpr size_t kHandlerSize = 8;

  const uint8_t* handlers() const { return at_ + 8 + ReadU32(at_ + 4) + 2; }

  const uint8_t* at_;
};

// -1 if the method has no line for `bci`.
int LineNumberAt(const ConstantPool& pool, CodeAttribute code, uint32_t bci);

// The name that a LocalVariableTable gives the variable at `bci`, or empty.
std::string_view LocalVariableName(const ConstantPool& pool, CodeAttribute code, uint32_t local,
                                   uint32_t bci);

// Looks among the run-time visible annotations, and gives up where they are ill-formed.
bool HasAnnotation(const ConstantPool& pool, const uint8_t* attributes_count,
                   std::string_view class_name);

// Indices into the constant pool.
struct BootstrapMethod {
  uint16_t handle;
  std::vector<uint16_t> arguments;
};

// Where each of a class's bootstrap methods lies in `bytes`, by the Owner() of its users.
std::vector<uint32_t> FindBootstrapMethods(const ConstantPool& pool, const uint8_t* bytes,
                                           uint32_t class_attributes);
BootstrapMethod BootstrapMethodAt(const uint8_t* entry);

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_ATTRIBUTES_H_

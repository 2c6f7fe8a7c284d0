// Writes small class files, for the classes that the VM generates and for tests. It writes no stack
// maps. Text is modified UTF-8, and the caller must keep within the limits of the format.
#ifndef GANGWAY_RUNTIME_CLASSFILE_CLASS_WRITER_H_
#define GANGWAY_RUNTIME_CLASSFILE_CLASS_WRITER_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/attributes.h"
#include "runtime/classfile/bytecodes.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/versions.h"

namespace gangway::classfile {

class CodeBuilder {
 public:
  // A branch that waits for its target.
  struct Label {
    uint32_t bci;
  };

  CodeBuilder(int max_stack, int max_locals) : max_stack_(max_stack), max_locals_(max_locals) {}

  uint16_t bci() const { return static_cast<uint16_t>(code_.size()); }

  CodeBuilder& Op(Bytecode op);
  // The operand is a constant's index, a local or a small value, and is encoded as `op` needs.
  // Where it does not fit in a byte, ldc becomes ldc_w and the access to a local becomes wide.
  CodeBuilder& Op(Bytecode op, uint16_t operand);
  CodeBuilder& InvokeInterface(uint16_t method, std::string_view descriptor);
  CodeBuilder& Load(BasicType type, int local);
  CodeBuilder& Store(BasicType type, int local);
  CodeBuilder& Return(BasicType type);

  // A forward branch, which Bind points at the next instruction.
  Label Branch(Bytecode op);
  CodeBuilder& Bind(Label label);

  CodeBuilder& AddHandler(ExceptionHandler handler);

 private:
  friend class ClassWriter;

  int max_stack_;
  int max_locals_;
  std::vector<uint8_t> code_;
  std::vector<ExceptionHandler> handlers_;
};

class ClassWriter {
 public:
  struct Attribute {
    std::string_view name;
    std::vector<uint8_t> body;
  };

  explicit ClassWriter(std::string_view name, std::string_view super_name = "java/lang/Object",
                       uint16_t access = kAccPublic | kAccSuper, uint16_t major_version = kJava17);

  // Each gives the constant's index, adding it if it is new.
  uint16_t Utf8(std::string_view text);
  uint16_t Class(std::string_view name);
  uint16_t String(std::string_view text);
  uint16_t Integer(int32_t value);
  uint16_t FieldRef(std::string_view owner, std::string_view name, std::string_view descriptor);
  uint16_t MethodRef(std::string_view owner, std::string_view name, std::string_view descriptor,
                     bool is_interface = false);

  void AddInterface(std::string_view name);
  void AddField(uint16_t access, std::string_view name, std::string_view descriptor,
                const std::vector<Attribute>& attributes = {});
  void AddMethod(uint16_t access, std::string_view name, std::string_view descriptor,
                 const CodeBuilder& code, std::vector<Attribute> attributes = {});
  // For a method without code.
  void DeclareMethod(uint16_t access, std::string_view name, std::string_view descriptor,
                     const std::vector<Attribute>& attributes = {});
  void AddAttribute(const Attribute& attribute);

  std::vector<uint8_t> Finish() const;

 private:
  // A count, and the entries that it counts.
  struct Table {
    uint16_t count = 0;
    std::vector<uint8_t> bytes;
  };

  uint16_t Constant(Tag tag, std::initializer_list<uint32_t> u16s, std::string_view tail = {});
  uint16_t Member(Tag tag, std::string_view owner, std::string_view name,
                  std::string_view descriptor);
  void AddMember(Table& table, uint16_t access, std::string_view name, std::string_view descriptor,
                 const std::vector<Attribute>& attributes);
  void PutAttribute(std::vector<uint8_t>& out, const Attribute& attribute);

  // The count of constants starts at 1, as their indices do.
  Table constants_{.count = 1};
  std::map<std::string, uint16_t> index_of_constant_;
  Table interfaces_;
  Table fields_;
  Table methods_;
  Table attributes_;
  uint16_t major_version_;
  uint16_t access_;
  uint16_t this_class_;
  uint16_t super_class_;
};

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_CLASS_WRITER_H_

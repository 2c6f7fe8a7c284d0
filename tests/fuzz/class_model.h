// A class file taken apart into lists, so that a mutator can change it and still get its counts,
// lengths and offsets right when it is written again.
#ifndef GANGWAY_TESTS_FUZZ_CLASS_MODEL_H_
#define GANGWAY_TESTS_FUZZ_CLASS_MODEL_H_

#include <optional>

#include "runtime/classfile/attributes.h"
#include "runtime/classfile/bytecodes.h"
#include "tests/fuzz/target.h"

namespace gangway::fuzz {

void Put16(Bytes& out, size_t value);

struct Attribute {
  uint16_t name;
  Bytes body;
};

struct MemberModel {
  uint16_t access;
  uint16_t name;
  uint16_t descriptor;
  std::vector<Attribute> attributes;
};

struct ClassModel {
  // Empty unless the parser accepts the file.
  static std::optional<ClassModel> Read(const Bytes& bytes);
  Bytes Write() const;

  classfile::Tag TagOf(size_t index) const;
  // The text of a Utf8 constant, or empty for any other index.
  std::string_view Text(size_t index) const;
  uint16_t AddText(std::string_view text);

  uint16_t version;
  std::vector<Bytes> constants;  // Each begins with its tag; empty where there is none.
  uint16_t access;
  uint16_t this_class;
  uint16_t super_class;
  std::vector<uint16_t> interfaces;
  std::vector<MemberModel> fields;
  std::vector<MemberModel> methods;
  std::vector<Attribute> attributes;
};

// Names an instruction, and stays with it as the code changes. It begins as its offset.
using Label = uint32_t;

// One instruction.
struct Step {
  classfile::Bytecode op() const { return static_cast<classfile::Bytecode>(bytes[0]); }

  Bytes bytes;                 // Of a branch or a switch, only the opcode.
  std::vector<Label> targets;  // A switch's default comes first.
  std::vector<int32_t> keys;
  Label label = 0;
  Bytes frame;  // Its entry in the stack map, in the extended form and without its offset.
};

struct CodeModel {
  struct Handler {
    Label start;
    Label end;
    Label target;
    uint16_t type;
  };

  // Empty if an instruction is ill-formed. Only the stack map is kept of its attributes.
  static std::optional<CodeModel> Read(const ClassModel& owner, const Bytes& body);
  // A label that is gone stands for the end of the code.
  Bytes Write() const;

  uint16_t max_stack;
  uint16_t max_locals;
  std::vector<Step> steps;
  std::vector<Handler> handlers;
  uint16_t stack_map_name = 0;
  Label next_label;
};

// MutateClass moves the method that it changes to the front, since the target runs the first.
void MutateClass(Bytes& input, Random& random);
void MutateCode(ClassModel& owner, CodeModel& code, Random& random);
// Any constant with this tag, or 0.
uint16_t PickConstant(const ClassModel& model, classfile::Tag tag, Random& random);

}  // namespace gangway::fuzz

#endif  // GANGWAY_TESTS_FUZZ_CLASS_MODEL_H_

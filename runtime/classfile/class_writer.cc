#include "runtime/classfile/class_writer.h"

#include <utility>

namespace gangway::classfile {
namespace {

using Bytes = std::vector<uint8_t>;

void Put8(Bytes& out, size_t value) { out.push_back(static_cast<uint8_t>(value)); }

void Put16(Bytes& out, size_t value) {
  Put8(out, value >> 8);
  Put8(out, value);
}

void Put32(Bytes& out, size_t value) {
  Put16(out, value >> 16);
  Put16(out, value);
}

void Put(Bytes& out, const Bytes& bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }

// The bytecodes that move a value of one type.
struct TypedBytecodes {
  Bytecode load;
  Bytecode store;
  Bytecode return_value;
};

TypedBytecodes BytecodesFor(BasicType type) {
  using enum Bytecode;
  switch (type) {
    case BasicType::kLong:
      return {kLload, kLstore, kLreturn};
    case BasicType::kFloat:
      return {kFload, kFstore, kFreturn};
    case BasicType::kDouble:
      return {kDload, kDstore, kDreturn};
    case BasicType::kReference:
      return {kAload, kAstore, kAreturn};
    default:
      return {kIload, kIstore, kIreturn};
  }
}

}  // namespace

CodeBuilder& CodeBuilder::Op(Bytecode op) {
  code_.push_back(static_cast<uint8_t>(op));
  return *this;
}

CodeBuilder& CodeBuilder::Op(Bytecode op, uint16_t operand) {
  const Format format = InfoOf(op).format;
  const bool one_byte = format == Format::kLocal || format == Format::kConstant8;
  if (format == Format::kByte || format == Format::kArrayType ||
      (one_byte && operand <= UINT8_MAX)) {
    Op(op);
    Put8(code_, operand);
    return *this;
  }
  if (format == Format::kLocal) Op(Bytecode::kWide);
  Op(op == Bytecode::kLdc ? Bytecode::kLdcW : op);
  Put16(code_, operand);
  return *this;
}

CodeBuilder& CodeBuilder::InvokeInterface(uint16_t method, std::string_view descriptor) {
  Op(Bytecode::kInvokeinterface, method);
  Put8(code_, 1 + ParameterSlots(descriptor));
  Put8(code_, 0);
  return *this;
}

CodeBuilder& CodeBuilder::Load(BasicType type, int local) {
  return Op(BytecodesFor(type).load, static_cast<uint16_t>(local));
}

CodeBuilder& CodeBuilder::Store(BasicType type, int local) {
  return Op(BytecodesFor(type).store, static_cast<uint16_t>(local));
}

CodeBuilder& CodeBuilder::Return(BasicType type) {
  return Op(type == BasicType::kVoid ? Bytecode::kReturn : BytecodesFor(type).return_value);
}

CodeBuilder::Label CodeBuilder::Branch(Bytecode op) {
  const Label label{bci()};
  Op(op, 0);
  return label;
}

CodeBuilder& CodeBuilder::Bind(Label label) {
  const uint32_t offset = bci() - label.bci;
  code_[label.bci + 1] = static_cast<uint8_t>(offset >> 8);
  code_[label.bci + 2] = static_cast<uint8_t>(offset);
  return *this;
}

CodeBuilder& CodeBuilder::AddHandler(ExceptionHandler handler) {
  handlers_.push_back(handler);
  return *this;
}

ClassWriter::ClassWriter(std::string_view name, std::string_view super_name, uint16_t access,
                         uint16_t major_version)
    : major_version_(major_version),
      access_(access),
      this_class_(Class(name)),
      super_class_(Class(super_name)) {}

uint16_t ClassWriter::Constant(Tag tag, std::initializer_list<uint32_t> u16s,
                               std::string_view tail) {
  std::string entry(1, static_cast<char>(tag));
  for (const uint32_t value : u16s)
    entry.append({static_cast<char>(value >> 8), static_cast<char>(value)});
  entry += tail;
  const auto [found, added] = index_of_constant_.try_emplace(entry, constants_.count);
  if (added) {
    ++constants_.count;
    constants_.bytes.insert(constants_.bytes.end(), entry.begin(), entry.end());
  }
  return found->second;
}

uint16_t ClassWriter::Utf8(std::string_view text) {
  return Constant(Tag::kUtf8, {static_cast<uint32_t>(text.size())}, text);
}

uint16_t ClassWriter::Class(std::string_view name) { return Constant(Tag::kClass, {Utf8(name)}); }

uint16_t ClassWriter::String(std::string_view text) { return Constant(Tag::kString, {Utf8(text)}); }

uint16_t ClassWriter::Integer(int32_t value) {
  const auto bits = static_cast<uint32_t>(value);
  return Constant(Tag::kInteger, {bits >> 16, bits});
}

uint16_t ClassWriter::Member(Tag tag, std::string_view owner, std::string_view name,
                             std::string_view descriptor) {
  return Constant(tag, {Class(owner), Constant(Tag::kNameAndType, {Utf8(name), Utf8(descriptor)})});
}

uint16_t ClassWriter::FieldRef(std::string_view owner, std::string_view name,
                               std::string_view descriptor) {
  return Member(Tag::kFieldRef, owner, name, descriptor);
}

uint16_t ClassWriter::MethodRef(std::string_view owner, std::string_view name,
                                std::string_view descriptor, bool is_interface) {
  return Member(is_interface ? Tag::kInterfaceMethodRef : Tag::kMethodRef, owner, name, descriptor);
}

void ClassWriter::AddInterface(std::string_view name) {
  ++interfaces_.count;
  Put16(interfaces_.bytes, Class(name));
}

void ClassWriter::PutAttribute(Bytes& out, const Attribute& attribute) {
  Put16(out, Utf8(attribute.name));
  Put32(out, attribute.body.size());
  Put(out, attribute.body);
}

void ClassWriter::AddMember(Table& table, uint16_t access, std::string_view name,
                            std::string_view descriptor, const std::vector<Attribute>& attributes) {
  ++table.count;
  Put16(table.bytes, access);
  Put16(table.bytes, Utf8(name));
  Put16(table.bytes, Utf8(descriptor));
  Put16(table.bytes, attributes.size());
  for (const Attribute& attribute : attributes) PutAttribute(table.bytes, attribute);
}

void ClassWriter::AddField(uint16_t access, std::string_view name, std::string_view descriptor,
                           const std::vector<Attribute>& attributes) {
  AddMember(fields_, access, name, descriptor, attributes);
}

void ClassWriter::DeclareMethod(uint16_t access, std::string_view name, std::string_view descriptor,
                                const std::vector<Attribute>& attributes) {
  AddMember(methods_, access, name, descriptor, attributes);
}

void ClassWriter::AddMethod(uint16_t access, std::string_view name, std::string_view descriptor,
                            const CodeBuilder& code, std::vector<Attribute> attributes) {
  Bytes body;
  Put16(body, code.max_stack_);
  Put16(body, code.max_locals_);
  Put32(body, code.code_.size());
  Put(body, code.code_);
  Put16(body, code.handlers_.size());
  for (const ExceptionHandler& entry : code.handlers_) {
    for (const uint16_t value : {entry.start, entry.end, entry.handler, entry.catch_type})
      Put16(body, value);
  }
  Put16(body, 0);
  attributes.push_back({"Code", std::move(body)});
  DeclareMethod(access, name, descriptor, attributes);
}

void ClassWriter::AddAttribute(const Attribute& attribute) {
  ++attributes_.count;
  PutAttribute(attributes_.bytes, attribute);
}

Bytes ClassWriter::Finish() const {
  Bytes out;
  const auto put_table = [&out](const Table& table) {
    Put16(out, table.count);
    Put(out, table.bytes);
  };
  Put32(out, kClassFileMagic);
  Put16(out, 0);
  Put16(out, major_version_);
  put_table(constants_);
  for (const uint16_t value : {access_, this_class_, super_class_}) Put16(out, value);
  for (const Table* table : {&interfaces_, &fields_, &methods_, &attributes_}) put_table(*table);
  return out;
}

}  // namespace gangway::classfile

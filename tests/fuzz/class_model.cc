#include "tests/fuzz/class_model.h"

#include <algorithm>
#include <map>

#include "runtime/classfile/byte_reader.h"
#include "runtime/classfile/class_file.h"

namespace gangway::fuzz {
namespace {

using classfile::Bytecode;
using classfile::ByteReader;
using classfile::Format;

// Kinds of stack map frame.
constexpr uint8_t kOneItem = 64;
constexpr uint8_t kReserved = 128;
constexpr uint8_t kOneItemExtended = 247;
constexpr uint8_t kSameExtended = 251;
constexpr uint8_t kFull = 255;

void Put32(Bytes& out, size_t value) {
  Put16(out, value >> 16);
  Put16(out, value);
}

void Append(Bytes& out, std::span<const uint8_t> more) {
  out.insert(out.end(), more.begin(), more.end());
}

std::vector<Attribute> ReadAttributes(std::span<const uint8_t> bytes) {
  ByteReader in(bytes);
  std::vector<Attribute> attributes(in.U16());
  for (Attribute& attribute : attributes) {
    attribute.name = in.U16();
    Append(attribute.body, in.Bytes(in.U32()));
  }
  return attributes;
}

void WriteAttributes(Bytes& out, const std::vector<Attribute>& attributes) {
  Put16(out, attributes.size());
  for (const Attribute& attribute : attributes) {
    Put16(out, attribute.name);
    Put32(out, attribute.body.size());
    Append(out, attribute.body);
  }
}

void ReadStackMap(const Bytes& table, std::vector<Step>& steps) {
  ByteReader in(table);
  auto skip_types = [&](int count) {
    constexpr int kFirstWithOperand = 7;
    while (count-- > 0) in.Skip(in.U8() >= kFirstWithOperand ? 2 : 0);
  };
  Label label = UINT32_MAX;
  for (int count = in.U16(); count > 0 && !in.truncated(); --count) {
    uint8_t kind = in.U8();
    label += 1 + (kind < kReserved ? kind % kOneItem : in.U16());
    if (kind < kReserved) kind = kind < kOneItem ? kSameExtended : kOneItemExtended;
    const uint8_t* types = in.position();
    if (kind == kFull) skip_types(in.U16());
    skip_types(kind == kFull ? in.U16() : kind == kOneItemExtended ? 1 : kind - kSameExtended);
    auto step = std::ranges::lower_bound(steps, label, {}, &Step::label);
    if (step == steps.end()) return;
    step->frame = {kind};
    Append(step->frame, {types, in.position()});
  }
}

template <typename OffsetOf>
void WriteStep(Bytes& code, const Step& step, OffsetOf offset_of) {
  const size_t start = code.size();
  Append(code, step.bytes);
  if (step.targets.empty()) return;
  auto distance = [&](size_t i) { return offset_of(step.targets[i]) - start; };
  const Format format = InfoOf(step.op()).format;
  if (format == Format::kBranch) return Put16(code, distance(0));
  if (format == Format::kWideBranch) return Put32(code, distance(0));
  code.resize(classfile::SwitchOperands(start));
  Put32(code, distance(0));
  const bool is_table = format == Format::kTableSwitch;
  if (is_table) Put32(code, step.keys[0]);
  Put32(code, is_table ? step.keys[0] + step.keys.size() - 1 : step.keys.size());
  for (size_t i = 0; i < step.keys.size(); ++i) {
    if (!is_table) Put32(code, step.keys[i]);
    Put32(code, distance(i + 1));
  }
}

}  // namespace

void Put16(Bytes& out, size_t value) {
  out.push_back(static_cast<uint8_t>(value >> 8));
  out.push_back(static_cast<uint8_t>(value));
}

std::optional<ClassModel> ClassModel::Read(const Bytes& bytes) {
  auto file = classfile::ParseClassFile(bytes, classfile::Trust::kUntrusted);
  if (!file.ok()) return {};
  ClassModel model = {.version = file->major_version,
                      .access = file->access,
                      .this_class = file->this_class,
                      .super_class = file->super_class,
                      .interfaces = file->interfaces};
  const std::span all(bytes);
  const classfile::ConstantPool pool(bytes.data(), file->constant_offsets);
  constexpr uint8_t kBytesByTag[] = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5};
  for (uint32_t i = 0; i < pool.size(); ++i) {
    size_t text = pool.tag(i) == classfile::Tag::kUtf8 ? pool.Utf8(i).size() : 0;
    Append(
        model.constants.emplace_back(),
        all.subspan(file->constant_offsets[i], kBytesByTag[static_cast<int>(pool.tag(i))] + text));
  }
  for (auto [from, to] :
       {std::pair(&file->fields, &model.fields), std::pair(&file->methods, &model.methods)}) {
    for (const classfile::MemberInfo& member : *from) {
      to->push_back({member.access, member.name, member.descriptor,
                     ReadAttributes(all.subspan(member.attributes))});
    }
  }
  model.attributes = ReadAttributes(all.subspan(file->attributes));
  return model;
}

Bytes ClassModel::Write() const {
  Bytes out;
  Put32(out, classfile::kClassFileMagic);
  Put32(out, version);
  Put16(out, constants.size());
  for (const Bytes& constant : constants) Append(out, constant);
  for (uint16_t value : {access, this_class, super_class}) Put16(out, value);
  Put16(out, interfaces.size());
  for (uint16_t interface : interfaces) Put16(out, interface);
  for (const std::vector<MemberModel>* members : {&fields, &methods}) {
    Put16(out, members->size());
    for (const MemberModel& member : *members) {
      for (uint16_t value : {member.access, member.name, member.descriptor}) Put16(out, value);
      WriteAttributes(out, member.attributes);
    }
  }
  WriteAttributes(out, attributes);
  return out;
}

classfile::Tag ClassModel::TagOf(size_t index) const {
  bool exists = index < constants.size() && !constants[index].empty();
  return static_cast<classfile::Tag>(exists ? constants[index][0] : 0);
}

std::string_view ClassModel::Text(size_t index) const {
  if (TagOf(index) != classfile::Tag::kUtf8) return {};
  return {reinterpret_cast<const char*>(constants[index].data()) + 3, constants[index].size() - 3};
}

uint16_t ClassModel::AddText(std::string_view text) {
  Bytes constant = {static_cast<uint8_t>(classfile::Tag::kUtf8)};
  Put16(constant, text.size());
  constant.insert(constant.end(), text.begin(), text.end());
  constants.push_back(constant);
  return static_cast<uint16_t>(constants.size() - 1);
}

std::optional<CodeModel> CodeModel::Read(const ClassModel& owner, const Bytes& body) {
  const classfile::CodeAttribute attribute(body.data());
  const std::span<const uint8_t> code = attribute.code();
  CodeModel model = {.max_stack = attribute.max_stack(),
                     .max_locals = attribute.max_locals(),
                     .next_label = static_cast<Label>(code.size() + 1)};
  for (uint32_t bci = 0; bci < code.size();) {
    std::string_view error;
    const auto instruction = classfile::DecodeChecked(code, bci, error);
    if (!instruction) return {};
    Step& step = model.steps.emplace_back(Step{.label = bci});
    Append(step.bytes, code.subspan(bci, IsBranch(instruction->op) ? 1 : instruction->length));
    ForEachTarget(*instruction, [&](uint32_t target) { step.targets.push_back(target); });
    for (size_t i = 0; i < instruction->case_count; ++i)
      step.keys.push_back(instruction->CaseKey(i));
    bci += instruction->length;
  }
  for (size_t i = 0; i < attribute.handler_count(); ++i) {
    const auto [start, end, target, type] = attribute.handler(i);
    model.handlers.push_back({start, end, target, type});
  }
  for (const Attribute& each : ReadAttributes({attribute.attributes(), &body.back() + 1})) {
    if (owner.Text(each.name) != "StackMapTable") continue;
    model.stack_map_name = each.name;
    ReadStackMap(each.body, model.steps);
  }
  return model;
}

Bytes CodeModel::Write() const {
  std::map<Label, size_t> offsets;
  Bytes code;
  for (const Step& step : steps) {
    offsets.emplace(step.label, code.size());
    WriteStep(code, step, [](Label) { return size_t{0}; });
  }
  auto offset_of = [&, end = code.size()](Label label) {
    return offsets.contains(label) ? offsets[label] : end;
  };
  code.clear();
  Bytes frames;
  size_t next_offset = 0;
  for (const Step& step : steps) {
    if (!step.frame.empty()) {
      frames.push_back(step.frame[0]);
      Put16(frames, code.size() - next_offset);
      Append(frames, std::span(step.frame).subspan(1));
      next_offset = code.size() + 1;
    }
    WriteStep(code, step, offset_of);
  }

  Bytes out;
  Put16(out, max_stack);
  Put16(out, max_locals);
  Put32(out, code.size());
  Append(out, code);
  Put16(out, handlers.size());
  for (const Handler& handler : handlers) {
    for (Label label : {handler.start, handler.end, handler.target}) Put16(out, offset_of(label));
    Put16(out, handler.type);
  }
  std::vector<Attribute> attributes;
  if (stack_map_name != 0) {
    Bytes& table = attributes.emplace_back(Attribute{stack_map_name}).body;
    Put16(table, std::ranges::count_if(steps, [](auto& step) { return !step.frame.empty(); }));
    Append(table, frames);
  }
  WriteAttributes(out, attributes);
  return out;
}

}  // namespace gangway::fuzz

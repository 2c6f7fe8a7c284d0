// Changes a class as a whole: its constants, members, attributes and version.
#include <algorithm>
#include <string>

#include "runtime/classfile/versions.h"
#include "tests/fuzz/class_model.h"

namespace gangway::fuzz {
namespace {

using classfile::Bytecode;
using classfile::Tag;

Bytes* CodeOf(const ClassModel& model, MemberModel& method) {
  auto code = std::ranges::find(method.attributes, "Code",
                                [&](const Attribute& each) { return model.Text(each.name); });
  return code == method.attributes.end() ? nullptr : &code->body;
}

template <typename Change>
void ChangeCode(const ClassModel& model, MemberModel& method, Change change) {
  Bytes* body = CodeOf(model, method);
  std::optional<CodeModel> code = body == nullptr ? std::nullopt : CodeModel::Read(model, *body);
  if (!code) return;
  change(*code);
  *body = code->Write();
}

// Changes `index` to another constant of the same kind, which most checks then let pass.
void Redirect(const ClassModel& model, uint16_t& index, Random& random) {
  index = PickConstant(model, model.TagOf(index), random);
}

void RedirectAt(const ClassModel& model, uint8_t* at, Random& random) {
  uint16_t index = classfile::ReadU16(at);
  Redirect(model, index, random);
  at[0] = static_cast<uint8_t>(index >> 8);
  at[1] = static_cast<uint8_t>(index);
}

// Edits a name or a descriptor in the format's own terms.
void ChangeText(ClassModel& model, size_t index, Random& random) {
  static constexpr std::string_view kPieces[] = {"",
                                                 "I",
                                                 "J",
                                                 "D",
                                                 "F",
                                                 "Z",
                                                 "B",
                                                 "C",
                                                 "S",
                                                 "V",
                                                 "[",
                                                 "(",
                                                 ")",
                                                 ";",
                                                 "/",
                                                 "$",
                                                 "\1",
                                                 "\2",
                                                 "<init>",
                                                 "<clinit>",
                                                 "Ljava/lang/Object;",
                                                 "Ljava/lang/String;"};
  std::string text(model.Text(index));
  text.replace(random.Below(text.size() + 1), random.Below(2), random.Pick(kPieces));
  if (random.OneIn(4)) text = model.Text(PickConstant(model, Tag::kUtf8, random));
  model.AddText(text);
  model.constants[index].swap(model.constants.back());
  model.constants.pop_back();
}

void ChangeConstant(ClassModel& model, Random& random) {
  size_t index = random.Below(model.constants.size());
  Bytes& constant = model.constants[index];
  Tag tag = model.TagOf(index);
  if (tag == Tag::kNone) return;
  if (tag == Tag::kUtf8) return ChangeText(model, index, random);
  if (tag <= Tag::kDouble) {
    constant[1 + random.Below(constant.size() - 1)] = static_cast<uint8_t>(random.Below(256));
  } else if (tag == Tag::kMethodHandle && random.OneIn(2)) {
    constant[1] = static_cast<uint8_t>(1 + random.Below(9));
  } else if (tag >= Tag::kDynamic && random.OneIn(2)) {
    constant[2] = static_cast<uint8_t>(random.Below(constant[2] + 2));
  } else if (random.OneIn(8)) {
    constant[0] += random.OneIn(2) ? 1 : -1;
  } else {
    bool takes_first = constant.size() == 5 && random.OneIn(2);
    RedirectAt(model, &constant[takes_first ? 1 : constant.size() - 2], random);
  }
}

template <typename T>
void DropOne(std::vector<T>& items, Random& random) {
  if (!items.empty()) items.erase(items.begin() + random.Below(items.size()));
}

void ChangeAttribute(ClassModel& model, std::vector<Attribute>& attributes, Random& random) {
  if (attributes.empty()) return;
  Attribute& attribute = random.Pick(attributes);
  switch (random.Below(8)) {
    case 0:
      return DropOne(attributes, random);
    case 1:
      return attributes.push_back(attribute);
    case 2:
      return Redirect(model, attribute.name, random);
    case 3:
    case 4:
      return MutateBytes(attribute.body, random);
    default:
      if (attribute.body.size() < 2) return;
      RedirectAt(model, &attribute.body[2 * random.Below(attribute.body.size() / 2)], random);
  }
}

void FlipFlag(uint16_t& access, Random& random) { access ^= 1 << random.Below(15); }

void ChangeMember(ClassModel& model, std::vector<MemberModel>& members, Random& random) {
  if (members.empty()) return;
  std::swap(members[0], random.Pick(members));
  MemberModel& member = members[0];
  switch (random.Below(6)) {
    case 0:
      return DropOne(members, random);
    case 1:
      return Redirect(model, member.name, random);
    case 2:
      member.descriptor = model.AddText(std::string(model.Text(member.descriptor)));
      return ChangeText(model, member.descriptor, random);
    case 3:
      return FlipFlag(member.access, random);
    default:
      return ChangeAttribute(model, member.attributes, random);
  }
}

void ChangeHeader(ClassModel& model, Random& random) {
  switch (random.Below(5)) {
    case 0:
      return FlipFlag(model.access, random);
    case 1:
      return Redirect(model, model.super_class, random);
    case 2:
      return model.interfaces.push_back(PickConstant(model, Tag::kClass, random));
    case 3:
      return DropOne(model.interfaces, random);
    default:
      model.version = static_cast<uint16_t>(classfile::kJava1 + random.Below(18));
  }
}

// Relabels the class as an old one, so that new branches, handlers and subroutines can pass the
// verifier without stack maps. A dynamic call becomes a static call of a method that is missing.
void MakeOld(ClassModel& model, Random& random) {
  model.version = random.OneIn(4) ? classfile::kJava6 : classfile::kJava5;
  for (size_t i = 0; i < model.constants.size(); ++i) {
    Bytes& constant = model.constants[i];
    if (model.TagOf(i) == Tag::kInvokeDynamic) {
      constant = {static_cast<uint8_t>(Tag::kMethodRef),
                  static_cast<uint8_t>(model.this_class >> 8),
                  static_cast<uint8_t>(model.this_class), constant[3], constant[4]};
    } else if (model.TagOf(i) >= Tag::kMethodHandle) {
      constant = {static_cast<uint8_t>(Tag::kInteger), 0, 0, 0, 0};
    }
  }
  for (MemberModel& method : model.methods) {
    ChangeCode(model, method, [](CodeModel& code) {
      code.stack_map_name = 0;
      for (Step& step : code.steps) {
        if (step.op() != Bytecode::kInvokedynamic) continue;
        step.bytes = {static_cast<uint8_t>(Bytecode::kInvokestatic), step.bytes[1], step.bytes[2]};
      }
    });
  }
}

}  // namespace

uint16_t PickConstant(const ClassModel& model, Tag tag, Random& random) {
  std::vector<uint16_t> found;
  for (size_t i = 0; i < model.constants.size(); ++i) {
    if (model.TagOf(i) == tag) found.push_back(static_cast<uint16_t>(i));
  }
  return found.empty() ? 0 : random.Pick(found);
}

void MutateClass(Bytes& input, Random& random) {
  std::optional<ClassModel> model = ClassModel::Read(input);
  if (!model || random.OneIn(16)) return MutateBytes(input, random);
  size_t choice = random.Below(20);
  if (choice == 0) {
    ChangeHeader(*model, random);
  } else if (choice == 1) {
    ChangeAttribute(*model, model->attributes, random);
  } else if (choice < 4) {
    ChangeMember(*model, random.OneIn(4) ? model->fields : model->methods, random);
  } else if (choice < 7 || model->methods.empty()) {
    ChangeConstant(*model, random);
  } else {
    if (choice < 11 && model->version > classfile::kJava6) MakeOld(*model, random);
    if (random.OneIn(2)) std::swap(model->methods[0], random.Pick(model->methods));
    ChangeCode(*model, model->methods[0],
               [&](CodeModel& code) { MutateCode(*model, code, random); });
  }
  input = model->Write();
}

}  // namespace gangway::fuzz

#include "runtime/object/class.h"

#include "runtime/object/member_index.h"

namespace gangway {
namespace {

constexpr std::array<uint8_t, 2> kNoAttributes{};

const uint8_t* AttributesAt(const Class& type, uint32_t offset) {
  return offset == 0 ? kNoAttributes.data() : type.bytes.begin() + offset;
}

}  // namespace

std::string Class::JavaName() const {
  std::string result = classfile::BinaryName(name());
  const Class* element = this;
  while (element->is_array()) element = element->component;
  if (element->Has(kHidden)) result[result.rfind('+')] = '/';
  return result;
}

std::string Class::TypeName() const {
  return is_array() ? component->TypeName() + "[]" : JavaName();
}

bool Class::HasLibrarySupertype(std::string_view library_name) const {
  for (const Class* type = this; type != nullptr; type = type->super) {
    if (type->IsLibraryClass(library_name)) return true;
  }
  return std::ranges::any_of(itable, [&](const ItableEntry& entry) {
    return Sibling(entry.interface_id).IsLibraryClass(library_name);
  });
}

bool Class::IsSecondarySubtypeOf(const Class& other) const {
  if (other.is_interface()) return FindItable(other.id) != nullptr;
  if (other.is_array()) return is_array() && component->IsSubtypeOf(*other.component);
  for (const Class* type = super; type != nullptr; type = type->super) {
    if (type == &other) return true;
  }
  return false;
}

Method* Class::FindMethod(std::string_view name, std::string_view descriptor) const {
  return MemberIndex(methods.get()).Find(HashSignature(name, descriptor), name, descriptor);
}

Method* Class::FindMethodLike(const Method& model) const {
  return MemberIndex(methods.get()).Find(model.signature_hash, model.name(), model.descriptor());
}

Field* Class::FindField(std::string_view name, std::string_view descriptor) const {
  return MemberIndex(fields.get()).Find(HashSignature(name, descriptor), name, descriptor);
}

Field* Class::FindField(std::string_view name) const {
  for (Field& field : fields) {
    if (field.name() == name) return &field;
  }
  return nullptr;
}

classfile::BootstrapMethod Class::BootstrapMethodOf(uint16_t index) const {
  return classfile::BootstrapMethodAt(&bytes[bootstrap_offsets[pool().Owner(index)]]);
}

const uint8_t* Class::attributes() const { return AttributesAt(*this, attributes_offset); }

std::string_view Class::SourceFile() const {
  auto attribute = classfile::FindAttribute(pool(), attributes(), "SourceFile");
  return attribute ? pool().Utf8(classfile::ReadU16(attribute->data())) : std::string_view();
}

const uint8_t* Member::attributes() const { return AttributesAt(*holder, attributes_offset); }

classfile::CodeAttribute Method::bytecode() const {
  return classfile::CodeAttribute(holder->bytes.begin() + code_offset);
}

int Method::LineAt(int bci) const {
  if (is_native()) return -2;
  return has_bytecode() ? classfile::LineNumberAt(holder->pool(), bytecode(), bci) : -1;
}

std::string Method::Describe() const {
  return DescribeMethod(holder->JavaName(), name(), descriptor());
}

std::string DescribeMethod(std::string_view holder, std::string_view name,
                           std::string_view descriptor) {
  std::string text = Cat(classfile::JavaTypeName(classfile::ReturnDescriptor(descriptor)), " ",
                         holder, holder.empty() ? "" : ".", name, "(");
  for (std::string_view parameter : classfile::Parameters(descriptor)) {
    text += Cat(text.back() == '(' ? "" : ", ", classfile::JavaTypeName(parameter));
  }
  return text + ")";
}

}  // namespace gangway

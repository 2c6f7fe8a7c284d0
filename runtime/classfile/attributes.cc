#include "runtime/classfile/attributes.h"

#include "runtime/classfile/byte_reader.h"
#include "runtime/classfile/versions.h"

namespace gangway::classfile {
namespace {

// Yields the bodies of all the attributes with one name.
class AttributeSearch {
 public:
  AttributeSearch(const ConstantPool& pool, const uint8_t* attributes_count, std::string_view name)
      : pool_(pool), name_(name), at_(attributes_count + 2), left_(ReadU16(attributes_count)) {}

  std::optional<std::span<const uint8_t>> Next() {
    while (left_ > 0) {
      --left_;
      const uint16_t name = ReadU16(at_);
      const std::span<const uint8_t> body(at_ + 6, ReadU32(at_ + 2));
      at_ = body.data() + body.size();
      if (pool_.Utf8(name) == name_) return body;
    }
    return std::nullopt;
  }

 private:
  ConstantPool pool_;
  std::string_view name_;
  const uint8_t* at_;
  uint32_t left_;
};

// Skips the name and value pairs of an annotation whose type has been read.
bool SkipPairs(ByteReader& in, int depth);

bool SkipElementValue(ByteReader& in, int depth) {
  constexpr int kMaxDepth = 64;
  if (depth > kMaxDepth) return false;
  switch (in.U8()) {
    case 'e':
      return in.Skip(4);
    case '@':
      return in.Skip(2) && SkipPairs(in, depth + 1);
    case '[':
      for (int count = in.U16(); count > 0; --count) {
        if (!SkipElementValue(in, depth + 1)) return false;
      }
      return true;
    default:
      return in.Skip(2);
  }
}

bool SkipPairs(ByteReader& in, int depth) {
  for (int count = in.U16(); count > 0; --count) {
    if (!in.Skip(2) || !SkipElementValue(in, depth)) return false;
  }
  return true;
}

}  // namespace

bool IsAttributeDefined(std::string_view name, uint16_t major_version) {
  if (name == "PermittedSubclasses") return major_version >= kJava17;
  if (name == "Record") return major_version >= kJava16;
  if (name == "NestHost" || name == "NestMembers") return major_version >= kJava11;
  if (name == "BootstrapMethods") return major_version >= kJava7;
  if (name == "StackMapTable") return major_version >= kJava6;
  if (name == "Signature" || name == "EnclosingMethod" || name == "LocalVariableTypeTable" ||
      name == "AnnotationDefault" || name.ends_with("Annotations")) {
    return major_version >= kJava5;
  }
  return true;
}

std::optional<std::span<const uint8_t>> FindAttribute(const ConstantPool& pool,
                                                      const uint8_t* attributes_count,
                                                      std::string_view name) {
  if (!IsAttributeDefined(name, pool.major_version())) return std::nullopt;
  return AttributeSearch(pool, attributes_count, name).Next();
}

// The entries may come in any order, spread over several tables.
int LineNumberAt(const ConstantPool& pool, CodeAttribute code, uint32_t bci) {
  int best_line = -1;
  uint32_t best_start = 0;
  AttributeSearch tables(pool, code.attributes(), "LineNumberTable");
  while (const auto table = tables.Next()) {
    ByteReader in(*table);
    for (int count = in.U16(); count > 0; --count) {
      const uint32_t start = in.U16();
      const int line = in.U16();
      if (start == bci) return line;
      if (start < bci && start >= best_start) {
        best_start = start;
        best_line = line;
      }
    }
  }
  return best_line;
}

std::string_view LocalVariableName(const ConstantPool& pool, CodeAttribute code, uint32_t local,
                                   uint32_t bci) {
  AttributeSearch tables(pool, code.attributes(), "LocalVariableTable");
  while (const auto table = tables.Next()) {
    ByteReader in(*table);
    for (int count = in.U16(); count > 0; --count) {
      const uint32_t start = in.U16();
      const uint32_t end = start + in.U16();
      const uint16_t name = in.U16();
      in.Skip(2);
      if (in.U16() == local && start <= bci && bci <= end) return pool.Utf8(name);
    }
  }
  return {};
}

bool HasAnnotation(const ConstantPool& pool, const uint8_t* attributes_count,
                   std::string_view class_name) {
  const auto body = FindAttribute(pool, attributes_count, "RuntimeVisibleAnnotations");
  if (!body) return false;
  ByteReader in(*body);
  for (int count = in.U16(); count > 0; --count) {
    const uint16_t type = in.U16();
    if (pool.tag(type) != Tag::kUtf8) return false;
    const std::string_view descriptor = pool.Utf8(type);
    if (descriptor.starts_with('L') && descriptor.ends_with(';') &&
        descriptor.substr(1, descriptor.size() - 2) == class_name) {
      return true;
    }
    if (!SkipPairs(in, 0)) return false;
  }
  return false;
}

std::vector<uint32_t> FindBootstrapMethods(const ConstantPool& pool, const uint8_t* bytes,
                                           uint32_t class_attributes) {
  ByteReader in(FindAttribute(pool, bytes + class_attributes, "BootstrapMethods")
                    .value_or(std::span<const uint8_t>()));
  std::vector<uint32_t> offsets(in.U16());
  for (uint32_t& offset : offsets) {
    offset = static_cast<uint32_t>(in.position() - bytes);
    in.Skip(2);
    in.Skip(size_t{in.U16()} * 2);
  }
  return offsets;
}

BootstrapMethod BootstrapMethodAt(const uint8_t* entry) {
  BootstrapMethod method{ReadU16(entry), std::vector<uint16_t>(ReadU16(entry + 2))};
  for (size_t i = 0; i < method.arguments.size(); ++i)
    method.arguments[i] = ReadU16(entry + 4 + 2 * i);
  return method;
}

}  // namespace gangway::classfile

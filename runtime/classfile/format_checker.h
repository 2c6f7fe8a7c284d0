// The format checks of JVMS 4.8, for a class file whose layout the parser has found. They are split
// by subject over check_constants.cc, check_members.cc and check_attributes.cc.
//
// Thousands of entries may share one long text. So that the time stays in proportion to the file's
// size, a text is checked only once for each kind of use, such as being a field's name.
#ifndef GANGWAY_RUNTIME_CLASSFILE_FORMAT_CHECKER_H_
#define GANGWAY_RUNTIME_CLASSFILE_FORMAT_CHECKER_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/classfile/byte_reader.h"
#include "runtime/classfile/class_file.h"
#include "runtime/classfile/constant_pool.h"

namespace gangway::classfile {

// Each check returns false once it has recorded an error.
class FormatChecker {
 public:
  FormatChecker(std::span<const uint8_t> bytes, const ClassFile& file)
      : bytes_(bytes),
        file_(file),
        pool_(bytes.data(), file.constant_offsets),
        texts_(pool_.size()) {}

  bool Check();
  const std::string& error() const { return error_; }

 private:
  static constexpr uint32_t kMaxArgumentSlots = 255;

  enum class Use : uint8_t {
    kClassName,
    kFieldName,
    kMethodName,
    kFieldDescriptor,
    kMethodDescriptor
  };

  // What is known of a Utf8 constant.
  struct Text {
    uint8_t valid_uses = 0;  // A bit for each Use that it has passed.
    // These two are set once the text has been checked as a method descriptor.
    uint8_t parameter_slots = 0;
    bool returns_void = false;
    // The first index that was seen to hold the same text.
    uint16_t identity = 0;
  };

  // Where a list of attributes stands.
  enum Place : uint8_t { kClass = 1, kField = 2, kMethod = 4, kCode = 8, kComponent = 16 };
  struct AttributeRule;

  bool Fail(const std::string& message);
  bool since(uint16_t major_version) const { return file_.major_version >= major_version; }
  // The `n`th 16-bit word of a constant.
  uint16_t Operand(uint32_t index, size_t n) const {
    return ReadU16(&bytes_[file_.constant_offsets[index] + 1 + 2 * n]);
  }
  ByteReader ReaderAt(uint32_t offset) const { return ByteReader(bytes_.subspan(offset)); }

  bool CheckConstants();
  bool CheckLinks(uint32_t index);
  bool CheckMeaning(uint32_t index);
  bool CheckMemberReference(uint32_t index, bool is_method);
  bool CheckFieldSignature(uint16_t name, uint16_t descriptor);
  bool CheckMethodSignature(uint16_t name, uint16_t descriptor);
  bool CountSignature(uint16_t name, uint16_t descriptor);
  bool CheckMethodHandle(uint32_t index);
  bool Expect(uint32_t index, Tag tag);
  bool ExpectOrZero(uint32_t index, Tag tag) { return index == 0 || Expect(index, tag); }
  bool ExpectText(uint32_t index, Use use);
  uint32_t IdentityOf(uint16_t text);

  bool CheckHierarchy();
  bool ExpectInstanceClass(uint16_t index, const char* role);
  bool CheckClassFlags(uint16_t access);
  bool CheckField(const MemberInfo& field);
  bool CheckMethod(const MemberInfo& method);
  uint32_t ArgumentSlots(const MemberInfo& method) const;
  bool CheckDistinct(const std::vector<MemberInfo>& members, const char* kind);

  bool CheckAttributes(ByteReader& in, Place place);
  bool CheckBootstrapIndices();
  bool ReadAnything(ByteReader& in);
  bool ReadNothing(ByteReader& in);
  bool ReadText(ByteReader& in);
  bool ReadClass(ByteReader& in);
  bool ReadClasses(ByteReader& in);
  bool ReadConstantValue(ByteReader& in);
  bool ReadCode(ByteReader& in);
  bool ReadLineNumbers(ByteReader& in);
  bool ReadVariables(ByteReader& in, bool generic);
  bool ReadLocalVariables(ByteReader& in) { return ReadVariables(in, false); }
  bool ReadLocalVariableTypes(ByteReader& in) { return ReadVariables(in, true); }
  bool ReadMethodParameters(ByteReader& in);
  bool ReadInnerClasses(ByteReader& in);
  bool ReadEnclosingMethod(ByteReader& in);
  bool ReadBootstrapMethods(ByteReader& in);
  bool ReadNestHost(ByteReader& in);
  bool ReadPermittedSubclasses(ByteReader& in);
  bool ReadRecord(ByteReader& in);

  std::span<const uint8_t> bytes_;
  const ClassFile& file_;
  ConstantPool pool_;
  std::vector<Text> texts_;
  std::unordered_map<std::string_view, uint16_t> identities_;
  std::string error_;

  // What the attributes being read belong to.
  const MemberInfo* member_ = nullptr;
  uint32_t code_length_ = 0;
  uint32_t max_locals_ = 0;
  uint32_t line_count_ = 0;

  uint32_t bootstrap_count_ = 0;
  size_t signature_bytes_ = 0;
};

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_FORMAT_CHECKER_H_

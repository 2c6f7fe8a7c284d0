// A view of a class file's constant pool (JVMS 4.4), which reads each constant in place.
#ifndef GANGWAY_RUNTIME_CLASSFILE_CONSTANT_POOL_H_
#define GANGWAY_RUNTIME_CLASSFILE_CONSTANT_POOL_H_

#include <cstdint>
#include <span>
#include <string_view>

namespace gangway::classfile {

inline constexpr uint32_t kClassFileMagic = 0xCAFEBABE;

inline uint16_t ReadU16(const uint8_t* p) { return static_cast<uint16_t>(p[0] << 8 | p[1]); }
inline uint32_t ReadU32(const uint8_t* p) { return uint32_t{ReadU16(p)} << 16 | ReadU16(p + 2); }

enum class Tag : uint8_t {
  kNone = 0,
  kUtf8 = 1,
  kInteger = 3,
  kFloat = 4,
  kLong = 5,
  kDouble = 6,
  kClass = 7,
  kString = 8,
  kFieldRef = 9,
  kMethodRef = 10,
  kInterfaceMethodRef = 11,
  kNameAndType = 12,
  kMethodHandle = 15,
  kMethodType = 16,
  kDynamic = 17,
  kInvokeDynamic = 18,
  kModule = 19,
  kPackage = 20,
};

enum class HandleKind : uint8_t {
  kGetField = 1,
  kGetStatic,
  kPutField,
  kPutStatic,
  kInvokeVirtual,
  kInvokeStatic,
  kInvokeSpecial,
  kNewInvokeSpecial,
  kInvokeInterface,
};

struct NameAndType {
  std::string_view name;
  std::string_view descriptor;
};

// The parser must have accepted the class file. Only tag() takes any index. The other functions
// need the index of a constant of the right kind.
class ConstantPool {
 public:
  // offsets[i] is where entry i's tag lies in `bytes`, or 0 for no entry.
  ConstantPool(const uint8_t* bytes, std::span<const uint32_t> offsets)
      : bytes_(bytes), offsets_(offsets) {}

  uint16_t major_version() const { return ReadU16(bytes_ + 6); }
  uint32_t size() const { return static_cast<uint32_t>(offsets_.size()); }
  Tag tag(uint32_t i) const {
    return i < size() && offsets_[i] != 0 ? static_cast<Tag>(bytes_[offsets_[i]]) : Tag::kNone;
  }

  // The text is in modified UTF-8.
  std::string_view Utf8(uint32_t i) const {
    return {reinterpret_cast<const char*>(body(i) + 2), ReadU16(body(i))};
  }
  // The text behind a class, string or method type.
  std::string_view Text(uint32_t i) const { return Utf8(ReadU16(body(i))); }
  uint32_t Bits32(uint32_t i) const { return ReadU32(body(i)); }
  uint64_t Bits64(uint32_t i) const { return uint64_t{Bits32(i)} << 32 | ReadU32(body(i) + 4); }

  // For a reference to a member, the index of its class. For a dynamic constant or call site, the
  // number of its bootstrap method.
  uint16_t Owner(uint32_t i) const { return ReadU16(body(i)); }
  // The name and descriptor of a reference to a member, or of a dynamic constant or call site.
  NameAndType Member(uint32_t i) const { return NameAndTypeAt(ReadU16(body(i) + 2)); }
  NameAndType NameAndTypeAt(uint32_t i) const {
    return {Utf8(ReadU16(body(i))), Utf8(ReadU16(body(i) + 2))};
  }

  HandleKind KindOfHandle(uint32_t i) const { return static_cast<HandleKind>(*body(i)); }
  uint16_t MemberOfHandle(uint32_t i) const { return ReadU16(body(i) + 1); }

 private:
  const uint8_t* body(uint32_t i) const { return bytes_ + offsets_[i] + 1; }

  const uint8_t* bytes_;
  std::span<const uint32_t> offsets_;
};

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_CONSTANT_POOL_H_

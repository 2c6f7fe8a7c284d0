// The parser finds where each part of a class file lies, which is all that a trusted class needs.
// For any other class, FormatChecker then checks what the parts say.
#include "runtime/classfile/class_file.h"

#include "base/status.h"
#include "base/text.h"
#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/byte_reader.h"
#include "runtime/classfile/constant_pool.h"
#include "runtime/classfile/format_checker.h"

namespace gangway::classfile {
namespace {

// Empty if the version is accepted.
std::string WhyRefused(int major, int minor, std::optional<VersionLimit> limit) {
  const int newest = limit ? limit->library_version : kNewestMajorVersion;
  const int release = newest - kReleaseToMajor;
  if (major > newest) {
    return Cat("is for Java ", major - kReleaseToMajor, ", but the class library is that of Java ",
               release, "; compile with javac --release ", release,
               major <= kNewestMajorVersion
                   ? Cat(", or build Gangway on OpenJDK ", kNewestMajorVersion - kReleaseToMajor)
                   : "");
  }
  const bool preview = major >= kJava12 && minor == kPreviewMinorVersion;
  if (major < kJava1 || (major >= kJava12 && minor != 0 && !preview))
    return "is not a valid version";
  if (!preview || !limit) return "";
  if (major != newest) {
    return Cat("uses the preview features of Java ", major - kReleaseToMajor,
               ", but the class library is that of Java ", release,
               "; compile it again with javac ", release);
  }
  return limit->allows_preview ? "" : "uses preview features; run with --enable-preview";
}

// How many bytes follow the tag, or -1 if that version has no such constant. For kUtf8 the text
// itself is not counted.
int ConstantSize(Tag tag, uint16_t major_version) {
  switch (tag) {
    case Tag::kUtf8:
    case Tag::kClass:
    case Tag::kString:
      return 2;
    case Tag::kInteger:
    case Tag::kFloat:
    case Tag::kFieldRef:
    case Tag::kMethodRef:
    case Tag::kInterfaceMethodRef:
    case Tag::kNameAndType:
      return 4;
    case Tag::kLong:
    case Tag::kDouble:
      return 8;
    case Tag::kMethodHandle:
      return major_version >= kJava7 ? 3 : -1;
    case Tag::kMethodType:
      return major_version >= kJava7 ? 2 : -1;
    case Tag::kInvokeDynamic:
      return major_version >= kJava7 ? 4 : -1;
    case Tag::kDynamic:
      return major_version >= kJava11 ? 4 : -1;
    case Tag::kModule:
    case Tag::kPackage:
      return major_version >= kJava9 ? 2 : -1;
    default:
      return -1;
  }
}

class Parser {
 public:
  explicit Parser(std::span<const uint8_t> bytes) : start_(bytes.data()), in_(bytes) {}

  absl::StatusOr<ClassFile> Parse(std::optional<VersionLimit> limit) {
    const uint32_t magic = in_.U32();
    if (!in_.truncated() && magic != kClassFileMagic) {
      return InvalidArgumentError(Cat("Incompatible magic value ", magic, ": not a class file"));
    }
    const uint16_t minor_version = in_.U16();
    file_.major_version = in_.U16();
    if (!in_.truncated()) {
      const std::string cause = WhyRefused(file_.major_version, minor_version, limit);
      if (!cause.empty()) {
        return UnimplementedError(
            Cat("Class file version ", file_.major_version, ".", minor_version, " ", cause));
      }
    }
    const bool parsed = ParseConstants() && ParseClass();
    // If the file ended too soon, any other error came from reading zeros past its end.
    if (in_.truncated()) return InvalidArgumentError("Truncated class file");
    if (!parsed) return InvalidArgumentError(error_);
    if (!in_.finished()) return InvalidArgumentError("Extra bytes at the end of class file");
    return std::move(file_);
  }

 private:
  enum class Owner : uint8_t { kClass, kField, kMethod };

  uint32_t offset() const { return static_cast<uint32_t>(in_.position() - start_); }
  ConstantPool pool() const { return {start_, file_.constant_offsets}; }

  bool Fail(const char* what, int number) {
    error_ = Cat(what, " ", number);
    return false;
  }

  bool ParseConstants() {
    const uint16_t count = in_.U16();
    if (count == 0) return Fail("Illegal constant pool size", count);
    file_.constant_offsets.resize(count);
    for (uint32_t i = 1; i < count; ++i) {
      file_.constant_offsets[i] = offset();
      const auto tag = static_cast<Tag>(in_.U8());
      if (tag == Tag::kUtf8) {
        in_.Skip(in_.U16());
        continue;
      }
      const int size = ConstantSize(tag, file_.major_version);
      if (size < 0) return Fail("Unknown constant tag", static_cast<int>(tag));
      in_.Skip(size);
      if (size == 8 && ++i == count) return Fail("Invalid constant pool entry", count - 1);
    }
    return !in_.truncated();
  }

  bool ParseClass() {
    const uint16_t access = in_.U16();
    if ((access & kAccModule) != 0 && file_.major_version >= kJava9) {
      error_ = "The file describes a module, not a class";
      return false;
    }
    file_.access = access & kClassFlags;
    // Old compilers left this flag out.
    if ((access & kAccInterface) != 0 && file_.major_version < kJava6) file_.access |= kAccAbstract;
    file_.this_class = in_.U16();
    file_.super_class = in_.U16();
    file_.interfaces.resize(in_.U16());
    for (uint16_t& name : file_.interfaces) name = in_.U16();
    if (!ParseMembers(Owner::kField, file_.fields) || !ParseMembers(Owner::kMethod, file_.methods))
      return false;
    file_.attributes = offset();
    MemberInfo unused;
    return ParseAttributes(Owner::kClass, unused);
  }

  bool ParseMembers(Owner owner, std::vector<MemberInfo>& members) {
    members.resize(in_.U16());
    for (MemberInfo& member : members) {
      member.access = in_.U16() & (owner == Owner::kField ? kFieldFlags : kMethodFlags);
      member.name = in_.U16();
      member.descriptor = in_.U16();
      member.attributes = offset();
      if (pool().tag(member.name) != Tag::kUtf8)
        return Fail("Invalid constant pool index for a member's name:", member.name);
      // A class initialiser's flags mean nothing, except that since Java 7 it must be static.
      if (owner == Owner::kMethod && pool().Utf8(member.name) == "<clinit>") {
        member.access = file_.major_version < kJava7 ? kAccStatic : member.access & kAccStatic;
      }
      if (!ParseAttributes(owner, member)) return false;
    }
    return true;
  }

  bool ParseAttributes(Owner owner, MemberInfo& member) {
    for (int count = in_.U16(); count > 0; --count) {
      const uint16_t name = in_.U16();
      const std::span<const uint8_t> body = in_.Bytes(in_.U32());
      if (pool().tag(name) != Tag::kUtf8)
        return Fail("Invalid constant pool index for an attribute's name:", name);
      if (owner == Owner::kMethod && pool().Utf8(name) == "Code") {
        member.code = offset() - static_cast<uint32_t>(body.size());
      } else if (owner == Owner::kField && (member.access & kAccStatic) != 0 &&
                 pool().Utf8(name) == "ConstantValue") {
        member.constant_value = ByteReader(body).U16();
      }
    }
    return !in_.truncated();
  }

  const uint8_t* start_;
  ByteReader in_;
  ClassFile file_;
  std::string error_;
};

}  // namespace

absl::StatusOr<ClassFile> ParseClassFile(std::span<const uint8_t> bytes, Trust trust,
                                         std::optional<VersionLimit> limit) {
  if (bytes.size() > INT32_MAX) return InvalidArgumentError("Class file larger than 2 GiB");
  absl::StatusOr<ClassFile> file = Parser(bytes).Parse(limit);
  if (file.ok() && trust == Trust::kUntrusted) {
    FormatChecker checker(bytes, *file);
    if (!checker.Check()) return InvalidArgumentError(checker.error());
  }
  return file;
}

}  // namespace gangway::classfile

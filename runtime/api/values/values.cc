#include "runtime/api/values/values.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/classfile/modified_utf8.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/allocation.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

constexpr size_t kMaxArrayLength = INT32_MAX;

std::string NameOf(const TypedPlace& place) {
  const Class* type = place.resolved;
  return type != nullptr ? type->TypeName() : classfile::JavaTypeName(place.descriptor);
}

gw_error* ToObject(HostContext& context, const gw_value& value, Object*& out) {
  JavaThread& thread = context.thread;
  if (value.type == GW_OBJECT) return context.GetLocal(value.as.object, out);
  if (value.type == GW_ROOT) {
    return ReadRootTable(thread, context.vm.roots, "gw_root", value.as.root.id, out);
  }
  auto [data, length] = value.as.span;
  if (value.type == GW_TEXT) {
    return NewStringFromHost(thread, static_cast<const char*>(data), length, out);
  }
  if (length != 0) GW_REQUIRE(data);
  GW_TRY(CheckArrayLength(length));
  out = NewByteArray(thread, {static_cast<const uint8_t*>(data), length});
  return nullptr;
}

// Takes about kTextPiece bytes off the text. If that is well-formed, the cut falls between two
// characters.
std::string_view TakePiece(std::string_view& text) {
  size_t length = std::min(text.size(), kTextPiece);
  while (length < std::min(text.size(), kTextPiece + 3) && (text[length] & 0xc0) == 0x80) ++length;
  return std::exchange(text, text.substr(length)).substr(0, length);
}

}  // namespace

const char* TagName(gw_type tag) {
  static constexpr std::array kNames = {
      "GW_VOID",  "GW_BOOLEAN", "GW_BYTE",   "GW_CHAR", "GW_SHORT", "GW_INT",  "GW_LONG",
      "GW_FLOAT", "GW_DOUBLE",  "GW_OBJECT", "GW_ROOT", "GW_TEXT",  "GW_BYTES"};
  return static_cast<size_t>(tag) < kNames.size() ? kNames[tag] : "value with no valid tag";
}

gw_error* ToReferenceSlot(HostContext& context, const gw_value& value, const TypedPlace& place,
                          Slot& out) {
  JavaThread& thread = context.thread;
  out = {};
  if (place.type != BasicType::kReference || value.type < GW_OBJECT || value.type > GW_BYTES) {
    return Misuse("a ", TagName(value.type), " is given where ", NameOf(place), " is declared");
  }
  Object* object = nullptr;
  GW_TRY(ToObject(context, value, object));
  if (object == nullptr) return nullptr;
  Class* type = place.resolved.load(std::memory_order_acquire);
  if (type == nullptr) [[unlikely]] {
    Local kept(thread, object);
    place.resolved = type = RequireType(thread, *place.loader, place.descriptor);
    if (type == nullptr) return nullptr;
    object = *kept;
  }
  if (const Class& given = thread.ClassOf(object); !given.IsSubtypeOf(*type)) {
    return Misuse("a ", given.TypeName(), " is given where ", NameOf(place), " is declared");
  }
  out.reference = object;
  return nullptr;
}

gw_error* InPlace(gw_error* error, std::string_view place) {
  error->text = Cat(place, ": ", error->text);
  return error;
}

gw_error* CheckArrayLength(size_t length) {
  if (length <= kMaxArrayLength) return nullptr;
  return Misuse("A length of ", length, " is more than Java's greatest, ", kMaxArrayLength);
}

gw_error* NewStringFromHost(JavaThread& thread, const char* utf8, size_t length, Object*& out) {
  if (length != 0) GW_REQUIRE(utf8);
  GW_TRY(CheckArrayLength(length));
  std::string_view text(utf8, length);
  if (classfile::IsAscii(text)) {
    out = NewBlankString(thread, static_cast<int32_t>(length), /*latin1=*/true);
    if (out != nullptr) text.copy(reinterpret_cast<char*>(CharsOf(thread, out).latin1()), length);
    return nullptr;
  }
  // The first pass checks and measures the text, and the second fills the string. Text of a single
  // piece is decoded only once.
  size_t units = 0;
  bool latin1 = true;
  std::u16string utf16;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view piece = TakePiece(rest);
    utf16 = classfile::Utf8ToUtf16(piece);
    // Decoding replaces what is ill-formed, so only well-formed text survives the way back.
    if (classfile::Utf16ToUtf8(utf16) != piece)
      return Misuse("The text is not valid UTF-8: convert it, or pass it with gw_bytes");
    units += utf16.size();
    latin1 = latin1 && std::ranges::all_of(utf16, [](char16_t unit) { return unit <= UINT8_MAX; });
  }
  out = NewBlankString(thread, static_cast<int32_t>(units), latin1);
  if (out == nullptr) return nullptr;
  const NoSafepointScope no_safepoint(thread);
  const StringChars chars = CharsOf(thread, out);
  for (size_t done = 0; done < units; done += utf16.size()) {
    if (length > kTextPiece) utf16 = classfile::Utf8ToUtf16(TakePiece(text));
    if (latin1) {
      std::ranges::copy(utf16, chars.latin1() + done);
    } else {
      std::ranges::copy(utf16, chars.utf16() + done);
    }
  }
  return nullptr;
}

}  // namespace gangway

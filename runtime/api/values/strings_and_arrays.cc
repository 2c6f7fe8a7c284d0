// The API's functions for making, reading and writing strings and arrays.
#include <algorithm>
#include <cstring>

#include "runtime/api/calls/entry.h"
#include "runtime/api/values/values.h"
#include "runtime/classfile/modified_utf8.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

// A long copy reaches a safepoint after each piece of this size, so that it delays no pause for
// long.
constexpr size_t kCopyChunkBytes = size_t{256} << 10;

gw_error* WrongObject(JavaThread& thread, Object* object, std::string_view wanted) {
  return Misuse("This gw_local is ",
                object == nullptr ? "null" : "a " + thread.ClassOf(object).TypeName(), ", not ",
                wanted);
}

// Copies the whole characters that fit and a NUL, and gives the length of all the text.
void WriteText(std::string_view text, char* buffer, size_t capacity, size_t* length) {
  if (length != nullptr) *length = text.size();
  if (capacity == 0) return;
  size_t fits = std::min(text.size(), capacity - 1);
  while (fits < text.size() && (text[fits] & 0xc0) == 0x80) --fits;  // Inside a character.
  buffer[text.copy(buffer, fits)] = '\0';
}

// As WriteText, for a string that is not ASCII. It converts to UTF-8 a piece at a time.
void WriteConverted(const StringChars& chars, char* buffer, size_t capacity, size_t* length) {
  const auto count = static_cast<size_t>(chars.length);
  size_t bytes = 0;
  for (size_t start = 0, end = 0; start < count; start = end) {
    end = std::min(count, start + kTextPiece);
    std::string piece;
    if (chars.is_latin1()) {
      piece = classfile::Utf16ToUtf8(std::u16string(chars.latin1() + start, chars.latin1() + end));
    } else {
      if (end < count && (chars.utf16()[end] & 0xfc00) == 0xdc00) ++end;  // Half of a pair.
      piece = classfile::Utf16ToUtf8({chars.utf16() + start, end - start});
    }
    if (bytes < capacity) WriteText(piece, buffer + bytes, capacity - bytes, nullptr);
    bytes += piece.size();
  }
  if (length != nullptr) *length = bytes;
}

gw_error* GetArray(HostContext& context, gw_local local, Object*& out) {
  GW_TRY(context.GetLocal(local, out));
  if (out != nullptr && context.thread.ClassOf(out).is_array()) return nullptr;
  return WrongObject(context.thread, out, "an array");
}

gw_error* GetPrimitiveArray(HostContext& context, gw_local local, gw_type type, Object*& out) {
  GW_TRY(GetArray(context, local, out));
  if (type == GW_OBJECT)
    return Misuse("References go one by one, with gw_array_get and gw_array_set");
  if (TagOf(context.thread.ClassOf(out).component->type) == type) return nullptr;
  return WrongObject(context.thread, out, Cat("an array of ", TagName(type)));
}

gw_error* CheckRange(Object* array, size_t start, size_t count) {
  auto length = static_cast<size_t>(array->length());
  if (start <= length && count <= length - start) return nullptr;
  return Misuse(count, " element(s) from index ", start, " lie outside an array of length ",
                length);
}

size_t OffsetOfElement(const Class& array_class, size_t index) {
  return gc::kArrayDataOffset + (index << array_class.shape.element_shift);
}

// `copy` gets a piece of the array, how many bytes came before it, and its size.
template <typename Copy>
gw_error* CopyElements(gw_vm* vm, gw_local local, gw_type type, size_t start, size_t count,
                       Copy copy) {
  return AccessWithSafepoints(vm, [&](HostContext& context) -> gw_error* {
    JavaThread& thread = context.thread;
    Object* found = nullptr;
    GW_TRY(GetPrimitiveArray(context, local, type, found));
    GW_TRY(CheckRange(found, start, count));
    Local array(thread, found);
    size_t offset = OffsetOfElement(thread.ClassOf(found), start);
    size_t bytes = OffsetOfElement(thread.ClassOf(found), start + count) - offset;
    for (size_t done = 0; done < bytes; done += kCopyChunkBytes) {
      if (done != 0) BlockingRegion safepoint(thread);
      copy(array->At<char>(offset + done), done, std::min(kCopyChunkBytes, bytes - done));
    }
    return nullptr;
  });
}

constexpr EntryOptions kHoldingArrays = {.inspects = true, .holds_arrays = true};

}  // namespace

GW_EXPORT gw_error* gw_string_new(gw_vm* vm, const char* utf8, size_t length, gw_local* out) {
  GW_CLEAR(out);
  auto make = [&](HostContext& context) -> gw_error* {
    Object* string = nullptr;
    GW_TRY(NewStringFromHost(context.thread, utf8, length, string));
    return string == nullptr ? nullptr : context.NewLocal(string, *out);
  };
  return Enter(vm, make, {.time_limit = 0, .has_budget = false});
}

GW_EXPORT gw_error* gw_string_read(gw_vm* vm, gw_local string, char* buffer, size_t capacity,
                                   size_t* length) {
  if (capacity != 0) GW_REQUIRE(buffer);
  WriteText({}, buffer, capacity, length);
  return Access(vm, [&](HostContext& context) -> gw_error* {
    JavaThread& thread = context.thread;
    Object* object = nullptr;
    GW_TRY(context.GetLocal(string, object));
    if (object == nullptr || &thread.ClassOf(object) != thread.universe().string_class) {
      return WrongObject(thread, object, "a String");
    }
    StringChars chars = CharsOf(thread, object);
    std::string_view bytes(reinterpret_cast<char*>(chars.bytes), chars.size_bytes());
    if (chars.is_latin1() && classfile::IsAscii(bytes)) {
      WriteText(bytes, buffer, capacity, length);
    } else {
      WriteConverted(chars, buffer, capacity, length);
    }
    return nullptr;
  });
}

GW_EXPORT gw_error* gw_array_new(gw_vm* vm, const char* element_type, size_t length,
                                 gw_local* out) {
  GW_CLEAR(out);
  GW_REQUIRE(element_type);
  GW_TRY(CheckArrayLength(length));
  return Enter(vm, [&](HostContext& context) -> gw_error* {
    Class* type = nullptr;
    GW_TRY(FindClass(context, Cat(element_type, "[]").c_str(), type));
    Object* array =
        type == nullptr ? nullptr : NewArray(context.thread, *type, static_cast<int32_t>(length));
    return array == nullptr ? nullptr : context.NewLocal(array, *out);
  });
}

GW_EXPORT gw_error* gw_array_length(gw_vm* vm, gw_local array, size_t* out) {
  GW_CLEAR(out);
  return Access(vm, [&](HostContext& context) -> gw_error* {
    Object* object = nullptr;
    GW_TRY(GetArray(context, array, object));
    *out = object->length();
    return nullptr;
  });
}

GW_EXPORT gw_error* gw_array_get(gw_vm* vm, gw_local array, size_t index, gw_value* out) {
  GW_CLEAR(out);
  return Access(vm, [&](HostContext& context) -> gw_error* {
    Object* object = nullptr;
    GW_TRY(GetArray(context, array, object));
    GW_TRY(CheckRange(object, index, 1));
    if (context.locals.is_full()) return context.TooManyLocals();
    const Class& array_class = context.thread.ClassOf(object);
    BasicType type = array_class.component->type;
    Slot element = GetValue(context.thread, object, OffsetOfElement(array_class, index), type);
    ToValue(context.locals, type, element, *out);
    return nullptr;
  });
}

GW_EXPORT gw_error* gw_array_set(gw_vm* vm, gw_local array, size_t index, gw_value value) {
  auto set = [&](HostContext& context) -> gw_error* {
    JavaThread& thread = context.thread;
    Object* found = nullptr;
    GW_TRY(GetArray(context, array, found));
    GW_TRY(CheckRange(found, index, 1));
    Local object(thread, found);
    const Class& array_class = thread.ClassOf(found);
    TypedPlace place;
    place.Set(*array_class.component);
    Slot element;
    if (gw_error* error = ToSlot(context, value, place, element))
      return InPlace(error, "The element");
    if (!thread.has_exception()) {
      SetValue(thread, *object, OffsetOfElement(array_class, index), place.type, element);
    }
    return nullptr;
  };
  return Enter(vm, set, {.time_limit = 0, .has_budget = false});
}

GW_EXPORT gw_error* gw_array_read(gw_vm* vm, gw_local array, gw_type type, size_t start,
                                  size_t count, void* to) {
  if (count != 0) GW_REQUIRE(to);
  return CopyElements(vm, array, type, start, count, [&](char* piece, size_t done, size_t bytes) {
    std::memcpy(static_cast<char*>(to) + done, piece, bytes);
  });
}

GW_EXPORT gw_error* gw_array_write(gw_vm* vm, gw_local array, gw_type type, size_t start,
                                   size_t count, const void* from) {
  if (count != 0) GW_REQUIRE(from);
  return CopyElements(vm, array, type, start, count, [&](char* piece, size_t done, size_t bytes) {
    std::memcpy(piece, static_cast<const char*>(from) + done, bytes);
  });
}

GW_EXPORT gw_error* gw_array_acquire(gw_vm* vm, gw_local array, gw_type type, void** elements,
                                     size_t* length) {
  GW_CLEAR(elements);
  GW_CLEAR(length);
  auto acquire = [&](HostContext& context) -> gw_error* {
    JavaThread& thread = context.thread;
    Object* found = nullptr;
    GW_TRY(GetPrimitiveArray(context, array, type, found));
    Local object(thread, found);
    if (!thread.heap->EnterCritical(thread)) return ThrowTermination(thread);
    context.held_arrays.push_back(*object);
    ++context.restrictions;
    *elements = object->elements<char>();
    *length = object->length();
    return nullptr;
  };
  return Enter(vm, acquire, kHoldingArrays);
}

GW_EXPORT gw_error* gw_array_release(gw_vm* vm, gw_local array) {
  auto release = [&](HostContext& context) -> gw_error* {
    Object* object = nullptr;
    GW_TRY(context.GetLocal(array, object));
    auto held = std::ranges::find(context.held_arrays, object);
    if (held == context.held_arrays.end()) return Misuse("This thread has not acquired this array");
    context.held_arrays.erase(held);
    GW_ASSERT(context.restrictions > 0);
    --context.restrictions;
    context.thread.heap->ExitCritical(context.thread);
    return nullptr;
  };
  return Enter(vm, release, kHoldingArrays);
}

}  // namespace gangway

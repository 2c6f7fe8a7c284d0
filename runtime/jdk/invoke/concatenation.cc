// The short cut for string concatenation. A site's recipe, which is constant text with marks where
// the arguments go, is parsed once into a synthetic native (generated_code.h).
//
// A call then works in three passes. It turns any other objects into strings, which runs their
// toString methods. It formats the primitive values and measures all the parts. Last, it allocates
// the result once and fills it. The arguments stay in the native's frame throughout, where the
// collector updates them.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <string>
#include <vector>

#include "runtime/classfile/modified_utf8.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/object/strings.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

using classfile::Tag;

// The marks in a recipe.
constexpr char16_t kArgumentMark = 1;
constexpr char16_t kConstantMark = 2;
constexpr int kMostSlots = 200;        // StringConcatFactory's limit.
constexpr size_t kLongestNumber = 26;  // In characters; a double may need that many.

// A stretch of constant text, and then the argument in `slot`. Only the last step may lack an
// argument, and its type is then kVoid.
struct Step {
  uint32_t text_length;
  uint8_t slot;
  BasicType type;
};

struct Recipe : Method {
  RelSpan<const Step> steps;
  RelSpan<const char16_t> text;
  RelSpan<const uint8_t> latin1_text;  // Empty if any of the text is beyond Latin-1.
  // The library's conversions to a string, where the recipe may need them.
  Rel<Method> string_of_object;
  Rel<Method> string_of_float;
  Rel<Method> string_of_double;
};

// A queue of the texts of numbers, booleans and nulls. Each is stored after a byte with its length.
class FormattedValues {
 public:
  void Add(std::string_view text) {
    GW_ASSERT(text.size() <= kLongestNumber);
    *end_ = static_cast<char>(text.size());
    std::ranges::copy(text, end_ + 1);
    Commit();
  }
  template <typename T>
  void AddNumber(T value) {
    *end_ =
        static_cast<char>(std::to_chars(end_ + 1, end_ + 1 + kLongestNumber, value).ptr - end_ - 1);
    Commit();
  }
  std::span<const uint8_t> Take() {
    GW_ASSERT(next_ < end_);
    const std::span text(reinterpret_cast<const uint8_t*>(next_) + 1, static_cast<size_t>(*next_));
    next_ += text.size() + 1;
    return text;
  }
  int64_t total_length() const { return total_length_; }

 private:
  void Commit() {
    total_length_ += *end_;
    end_ += *end_ + 1;
  }

  std::array<char, kMostSlots*(kLongestNumber + 1)> buffer_;
  char* end_ = buffer_.data();
  char* next_ = buffer_.data();
  int64_t total_length_ = 0;
};

// Replaces each object that is not a string by its string, from left to right. This is done outside
// Join, whose frame is large, so that a toString that recurses through here uses little C stack.
bool StringifyObjects(JavaThread& thread, const Recipe& recipe, Slot* arguments) {
  const gc::ShapeId string_id = thread.universe().string_class->id;
  for (const Step& step : recipe.steps) {
    if (step.type != BasicType::kReference) continue;
    Slot& argument = arguments[step.slot];
    if (argument.reference == nullptr || argument.reference->shape_id() == string_id) continue;
    const Slot string = Invoke(thread, *recipe.string_of_object, {&argument, 1});
    if (thread.has_exception()) return false;
    argument = string;
  }
  return true;
}

bool AddFloating(JavaThread& thread, Method& convert, Slot value, FormattedValues& formatted) {
  const std::array<Slot, 2> slots = {value, {}};
  Object* string = Invoke(thread, convert, {slots.data(), convert.argument_slots}).reference;
  if (string == nullptr) return false;
  const StringChars chars = CharsOf(thread, string);
  formatted.Add({reinterpret_cast<const char*>(chars.latin1()),
                 std::min<size_t>(chars.length, kLongestNumber)});
  return true;
}

template <typename To, typename From>
To* Put(To* out, const From* text, size_t length) {
  // Most parts are too short to be worth a call of memcpy.
  if (sizeof(To) == sizeof(From) && length > 4) {
    std::memcpy(out, text, length * sizeof(To));
  } else {
    for (size_t i = 0; i < length; ++i) out[i] = static_cast<To>(text[i]);
  }
  return out + length;
}

// `out` points into the new string, and `text` is the constant text in the same encoding.
template <typename Char>
void Fill(JavaThread& thread, const Recipe& recipe, const Slot* arguments,
          FormattedValues& formatted, const Char* text, Char* out) {
  const NoSafepointScope no_safepoint(thread);
  for (const Step& step : recipe.steps) {
    out = Put(out, text, step.text_length);
    text += step.text_length;
    if (step.type == BasicType::kVoid) break;
    const Slot argument = arguments[step.slot];
    if (step.type == BasicType::kChar) {
      *out++ = static_cast<Char>(argument.As<char16_t>());
    } else if (step.type == BasicType::kReference && argument.reference != nullptr) {
      const StringChars chars = CharsOf(thread, argument.reference);
      out = chars.is_latin1() ? Put(out, chars.latin1(), chars.length)
                              : Put(out, chars.utf16(), chars.length);
    } else {
      const std::span<const uint8_t> part = formatted.Take();
      out = Put(out, part.data(), part.size());
    }
  }
}

[[gnu::noinline]] Object* Join(JavaThread& thread, const Recipe& recipe, const Slot* arguments) {
  FormattedValues formatted;
  int64_t length = recipe.text.size();
  bool latin1 = recipe.latin1_text.size() == recipe.text.size();
  for (const Step& step : recipe.steps) {
    if (step.type == BasicType::kVoid) break;
    const Slot argument = arguments[step.slot];
    switch (step.type) {
      case BasicType::kReference:
        if (argument.reference == nullptr) {
          formatted.Add("null");
        } else {
          const StringChars chars = CharsOf(thread, argument.reference);
          length += chars.length;
          latin1 &= chars.is_latin1();
        }
        break;
      case BasicType::kChar:
        ++length;
        latin1 &= argument.As<char16_t>() <= UINT8_MAX;
        break;
      case BasicType::kBoolean:
        formatted.Add(argument.As<int32_t>() != 0 ? "true" : "false");
        break;
      case BasicType::kLong:
        formatted.AddNumber(argument.As<int64_t>());
        break;
      case BasicType::kFloat:
        if (!AddFloating(thread, *recipe.string_of_float, argument, formatted)) return nullptr;
        break;
      case BasicType::kDouble:
        if (!AddFloating(thread, *recipe.string_of_double, argument, formatted)) return nullptr;
        break;
      default:
        formatted.AddNumber(argument.As<int32_t>());
    }
  }
  length += formatted.total_length();
  if (length > (latin1 ? INT32_MAX : INT32_MAX / 2)) {
    return Throw(thread, kOutOfMemoryError, "Overflow: String length out of range");
  }
  Object* result = NewBlankString(thread, static_cast<int32_t>(length), latin1);
  if (result == nullptr) return nullptr;
  const StringChars chars = CharsOf(thread, result);
  if (latin1) {
    Fill(thread, recipe, arguments, formatted, recipe.latin1_text.begin(), chars.latin1());
  } else {
    Fill(thread, recipe, arguments, formatted, recipe.text.begin(), chars.utf16());
  }
  return result;
}

Slot Concatenate(JavaThread& thread, Slot* arguments, const void* method) {
  const auto& recipe = static_cast<const Recipe&>(*static_cast<const Method*>(method));
  if (!StringifyObjects(thread, recipe, arguments)) return {};
  return Slot::Of(Join(thread, recipe, arguments));
}

// Splits the recipe into steps, with the bootstrap method's constants folded into the text. False
// unless the marks match the arguments and the constants.
bool Parse(const DynamicSite& site, std::vector<Step>& steps, std::u16string& text) {
  const classfile::ConstantPool pool = site.from.pool();
  const classfile::Parameters parameters(site.descriptor);
  auto parameter = parameters.begin();
  size_t constant = 1;
  size_t text_start = 0;
  int slot = 0;
  auto add_step = [&](BasicType type) {
    steps.push_back({static_cast<uint32_t>(text.size() - std::exchange(text_start, text.size())),
                     static_cast<uint8_t>(slot), type});
    slot += classfile::SlotCount(type);
  };
  for (const char16_t unit : classfile::ModifiedUtf8ToUtf16(pool.Text(site.arguments[0]))) {
    if (unit == kArgumentMark) {
      if (parameter == parameters.end()) return false;
      add_step(classfile::TypeOf((*parameter).front()));
      ++parameter;
    } else if (unit == kConstantMark) {
      // The limit keeps a small class file from asking for gigabytes outside the heap.
      if (!site.HasArgument(constant, Tag::kString) || text.size() > UINT16_MAX) return false;
      text += classfile::ModifiedUtf8ToUtf16(pool.Text(site.arguments[constant++]));
    } else {
      text += unit;
    }
  }
  if (text.size() > text_start) add_step(BasicType::kVoid);
  return parameter == parameters.end() && constant == site.arguments.size();
}

void FindConversion(JavaThread& thread, BasicType type, Recipe& recipe) {
  if (type == BasicType::kReference) {
    recipe.string_of_object = RequireMethod(thread, jdk::kStringConcatHelperStringOf);
  } else if (type == BasicType::kFloat) {
    recipe.string_of_float = RequireMethod(thread, jdk::kFloatToString);
  } else if (type == BasicType::kDouble) {
    recipe.string_of_double = RequireMethod(thread, jdk::kDoubleToString);
  }
}

}  // namespace

Method* LinkConcatenation(JavaThread& thread, const DynamicSite& site) {
  std::vector<Step> steps;
  std::u16string text;
  if (classfile::ReturnDescriptor(site.descriptor) != "Ljava/lang/String;" ||
      classfile::ParameterSlots(site.descriptor) > kMostSlots ||
      !site.HasArgument(0, Tag::kString) || !Parse(site, steps, text)) {
    return nullptr;
  }
  std::vector<uint8_t> latin1;
  if (std::ranges::all_of(text, [](char16_t unit) { return unit <= UINT8_MAX; })) {
    latin1.assign(text.begin(), text.end());
  }
  auto* recipe = thread.vm().metaspace().New<Recipe>(site.from.owner->arena);
  if (recipe == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  if (!CopyToArena<Step>(thread, site.from, steps, recipe->steps) ||
      !CopyToArena<char16_t>(thread, site.from, text, recipe->text) ||
      !CopyToArena<uint8_t>(thread, site.from, latin1, recipe->latin1_text)) {
    return nullptr;
  }
  for (const Step& step : steps) {
    FindConversion(thread, step.type, *recipe);
    if (thread.has_exception()) return nullptr;
  }
  InitSyntheticMethod(*recipe, site.from, site.name, site.descriptor);
  recipe->native = NativeNumber(kSyntheticNatives, "concatenate");
  return recipe;
}

NativeTable ConcatenationNatives() {
  static constexpr std::array kTable = {
      NativeEntry{kSyntheticNatives, "concatenate", "", Concatenate, nullptr},
  };
  return kTable;
}

}  // namespace gangway

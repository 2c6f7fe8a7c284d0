#include "runtime/classfile/descriptor.h"

#include <algorithm>

namespace gangway::classfile {
namespace {

bool IsValidInstanceClassName(std::string_view name) {
  char previous = '/';
  for (const char c : name) {
    if (c == '.' || c == ';' || c == '[' || (c == '/' && previous == '/')) return false;
    previous = c;
  }
  return previous != '/';
}

// Removes one field descriptor from the front of `text`, if there is one.
bool ConsumeFieldDescriptor(std::string_view& text) {
  const size_t dimensions = text.find_first_not_of('[');
  if (dimensions > kMaxArrayDimensions) return false;
  text.remove_prefix(dimensions);
  size_t last = 0;
  if (text[0] == 'L') {
    last = text.find(';');
    if (last == std::string_view::npos || !IsValidInstanceClassName(text.substr(1, last - 1))) {
      return false;
    }
  } else if (text[0] == 'V' || TypeOf(text[0]) == BasicType::kReference) {
    return false;
  }
  text.remove_prefix(last + 1);
  return true;
}

std::string Replaced(std::string_view text, char from, char to) {
  std::string result(text);
  std::replace(result.begin(), result.end(), from, to);
  return result;
}

}  // namespace

std::string_view KeywordOf(BasicType type) {
  static constexpr std::string_view kKeywords[] = {
      "void", "boolean", "byte", "char", "short", "int", "long", "float", "double", "reference"};
  return kKeywords[static_cast<int>(type)];
}

std::string_view BoxOf(BasicType type) {
  static constexpr std::string_view kBoxes[] = {
      "java/lang/Void",      "java/lang/Boolean", "java/lang/Byte",
      "java/lang/Character", "java/lang/Short",   "java/lang/Integer",
      "java/lang/Long",      "java/lang/Float",   "java/lang/Double"};
  return kBoxes[static_cast<int>(type)];
}

BasicType TypeBoxedBy(std::string_view class_name) {
  for (const char letter : std::string_view("IJDZCFBS")) {
    if (class_name == BoxOf(TypeOf(letter))) return TypeOf(letter);
  }
  return BasicType::kReference;
}

// A class name may hold a ')', so the parameters have to be walked.
std::string_view ReturnDescriptor(std::string_view method_descriptor) {
  size_t offset = 2;
  for (const std::string_view parameter : Parameters(method_descriptor)) offset += parameter.size();
  return method_descriptor.substr(offset);
}

int ParameterCount(std::string_view method_descriptor) {
  int count = 0;
  for ([[maybe_unused]] const std::string_view parameter : Parameters(method_descriptor)) ++count;
  return count;
}

std::string JavaTypeName(std::string_view field_descriptor) {
  const size_t dimensions = field_descriptor.find_first_not_of('[');
  const std::string_view element = field_descriptor.substr(dimensions);
  std::string name = element[0] == 'L' ? BinaryName(element.substr(1, element.size() - 2))
                                       : std::string(KeywordOf(TypeOf(element[0])));
  for (size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

std::string BinaryName(std::string_view internal_name) { return Replaced(internal_name, '/', '.'); }

std::string InternalName(std::string_view binary_name) { return Replaced(binary_name, '.', '/'); }

bool IsValidClassName(std::string_view name) {
  return name.starts_with('[') ? IsValidFieldDescriptor(name) : IsValidInstanceClassName(name);
}

bool IsValidFieldName(std::string_view name) {
  return !name.empty() && std::none_of(name.begin(), name.end(), [](char c) {
    return c == '.' || c == ';' || c == '[' || c == '/';
  });
}

bool IsValidMethodName(std::string_view name) {
  if (name == "<init>" || name == "<clinit>") return true;
  return IsValidFieldName(name) && name.find_first_of("<>") == std::string_view::npos;
}

bool IsValidFieldDescriptor(std::string_view descriptor) {
  return ConsumeFieldDescriptor(descriptor) && descriptor.empty();
}

bool IsValidMethodDescriptor(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) return false;
  descriptor.remove_prefix(1);
  while (!descriptor.starts_with(')')) {
    if (!ConsumeFieldDescriptor(descriptor)) return false;
  }
  descriptor.remove_prefix(1);
  return descriptor == "V" || IsValidFieldDescriptor(descriptor);
}

}  // namespace gangway::classfile

#include "runtime/diagnostics/printable.h"

#include "base/text.h"
#include "runtime/classfile/modified_utf8.h"

namespace gangway {

std::string Printable(std::string_view name) {
  std::u16string safe;
  for (const char16_t unit : classfile::ModifiedUtf8ToUtf16(name)) {
    if (unit < ' ' || unit == '"' || (unit >= 0x7f && unit < 0xa0)) {
      for (const char c : Format("\\u%04x", static_cast<int>(unit))) safe += c;
    } else {
      safe += unit;
    }
  }
  return classfile::Utf16ToUtf8(safe);
}

}  // namespace gangway

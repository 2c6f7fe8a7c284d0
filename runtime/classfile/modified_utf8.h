// Converts among UTF-16, standard UTF-8 and the modified UTF-8 of class files, which spells U+0000
// in two bytes and each surrogate in three. Any input is safe: what is ill-formed becomes U+FFFD,
// and so does an unpaired surrogate on its way to standard UTF-8.
#ifndef GANGWAY_RUNTIME_CLASSFILE_MODIFIED_UTF8_H_
#define GANGWAY_RUNTIME_CLASSFILE_MODIFIED_UTF8_H_

#include <string>
#include <string_view>

namespace gangway::classfile {

// Whether no byte is above 127, so that each is one UTF-16 unit.
bool IsAscii(std::string_view text);

// `allow_overlong` is for class files before version 48, which may spell a character with more
// bytes than it needs.
bool IsValidModifiedUtf8(std::string_view text, bool allow_overlong = false);

std::u16string ModifiedUtf8ToUtf16(std::string_view text);
std::string Utf16ToModifiedUtf8(std::u16string_view text);
std::u16string Utf8ToUtf16(std::string_view text);
std::string Utf16ToUtf8(std::u16string_view text);
std::string ModifiedUtf8ToUtf8(std::string_view text);
std::string Utf8ToModifiedUtf8(std::string_view text);

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_MODIFIED_UTF8_H_

#ifndef GANGWAY_TESTS_RUNTIME_CLASS_FIXTURE_H_
#define GANGWAY_TESTS_RUNTIME_CLASS_FIXTURE_H_

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "runtime/classfile/class_file.h"
#include "runtime/classfile/constant_pool.h"
#include "runtime/classfile/jimage.h"

namespace gangway::classfile {

using Bytes = std::vector<uint8_t>;

inline Bytes Words(std::initializer_list<int> words) {
  Bytes bytes;
  for (const int word : words) {
    bytes.push_back(static_cast<uint8_t>(word >> 8));
    bytes.push_back(static_cast<uint8_t>(word));
  }
  return bytes;
}

inline const JImage& Library() {
  static const auto image = [] {
    const char* home = std::getenv("GANGWAY_TEST_JAVA_HOME");
    return JImage::Open(std::string(home != nullptr ? home : "build/lib/gangway") + "/lib/modules")
        .value();
  }();
  return *image;
}

inline Bytes LibraryClass(const std::string& name) {
  const auto bytes = Library().Find("java.base", name + ".class");
  return {bytes.begin(), bytes.end()};
}

// A class file that must pass every check.
struct Accepted {
  explicit Accepted(Bytes input)
      : bytes(std::move(input)), file(ParseClassFile(bytes, Trust::kUntrusted).value()) {}

  ConstantPool pool() const { return {bytes.data(), file.constant_offsets}; }

  Bytes bytes;
  ClassFile file;
};

}  // namespace gangway::classfile

#endif  // GANGWAY_TESTS_RUNTIME_CLASS_FIXTURE_H_

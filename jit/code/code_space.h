// The memory of one VM's machine code. A page is charged to the VM while any code lies on it.

#ifndef GANGWAY_JIT_CODE_CODE_SPACE_H_
#define GANGWAY_JIT_CODE_CODE_SPACE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/memory/free_ranges.h"
#include "base/memory/memory_account.h"

namespace gangway::jit {

// It is not thread-safe.
class CodeSpace {
 public:
  static constexpr size_t kAlignment = 64;

  explicit CodeSpace(MemoryAccount& account) : account_(account) {}
  CodeSpace(const CodeSpace&) = delete;
  CodeSpace& operator=(const CodeSpace&) = delete;
  ~CodeSpace();

  // False if the system allows no machine code.
  [[nodiscard]] bool Reserve();

  // `write` gets where to write, and the offset at which the code will run. The result is that
  // offset, or nothing if there is no memory for it.
  std::optional<uint32_t> Add(size_t bytes,
                              absl::FunctionRef<void(char* to, uint32_t offset)> write);
  void Remove(uint32_t offset, size_t bytes);

  // Leaves all the code where it is, for as long as the result is held, and becomes empty and
  // unreserved. The pages stay charged.
  std::shared_ptr<const void> GiveAway();

  const uint8_t* start() const { return reinterpret_cast<const uint8_t*>(start_); }
  size_t used_bytes() const { return used_bytes_; }

 private:
  MemoryAccount& account_;
  char* start_ = nullptr;
  std::shared_ptr<const void> mapping_;
  size_t used_bytes_ = 0;
  size_t charged_bytes_ = 0;
  FreeRanges free_;
  // For each page, how many pieces of code lie on it. One more if it could not be given back.
  std::vector<uint8_t> users_;
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_CODE_CODE_SPACE_H_

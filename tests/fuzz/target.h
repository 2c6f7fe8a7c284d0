// A fuzz target runs under libFuzzer (libfuzzer_main.cc) and, without it, as a short
// seeded slice (slice_main.cc). A finding ends the process.
#ifndef GANGWAY_TESTS_FUZZ_TARGET_H_
#define GANGWAY_TESTS_FUZZ_TARGET_H_

#include <cstdint>
#include <filesystem>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/include/gangway.h"

namespace gangway::fuzz {

using Bytes = std::vector<uint8_t>;

class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  size_t Below(size_t bound) { return engine_() % bound; }
  bool OneIn(size_t count) { return Below(count) == 0; }
  template <typename Range>
  auto& Pick(Range& items) {
    return std::begin(items)[Below(std::size(items))];
  }

 private:
  std::mt19937 engine_;
};

// How far an input got.
enum class Reach : uint8_t { kRefused, kParsed, kAccepted };

struct Target {
  std::vector<Bytes> (*seeds)();
  void (*mutate)(Bytes& input, Random& random);
  Reach (*run)(std::span<const uint8_t> input);
};

extern const Target kClassFiles;
extern const Target kOptions;

// The flag is "--classes" or "--options".
const Target& TargetNamed(std::string_view flag);

// Changes the bytes without regard to their format. Each main program defines it.
void MutateBytes(Bytes& bytes, Random& random);

Bytes ReadFile(const std::filesystem::path& path);
void WriteFile(const std::filesystem::path& path, std::span<const uint8_t> bytes);
// Ends the process on an error.
void Must(gw_error* error);

}  // namespace gangway::fuzz

#endif  // GANGWAY_TESTS_FUZZ_TARGET_H_

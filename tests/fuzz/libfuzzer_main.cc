// Runs a fuzz target under libFuzzer:
//
//   fuzzer --TARGET [libFuzzer's options] CORPUS_FOLDER|INPUT
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "tests/fuzz/target.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace gangway::fuzz {
namespace {

const Target* target;
std::array<size_t, 3> reached;

}  // namespace

void MutateBytes(Bytes& bytes, Random& random) {
  constexpr size_t kRoom = 64;
  size_t size = bytes.size();
  bytes.resize(size + kRoom);
  bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
}

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  if (*argc < 3) std::exit(2);
  target = &TargetNamed((*argv)[1]);
  if (std::filesystem::path corpus = (*argv)[*argc - 1]; !is_regular_file(corpus)) {
    create_directories(corpus);
    int count = 0;
    for (const Bytes& seed : target->seeds())
      WriteFile(corpus / ("seed-" + std::to_string(++count)), seed);
  }
  return std::atexit([] {
    std::printf("%zu refused, %zu only parsed, %zu accepted\n", reached[0], reached[1], reached[2]);
  });
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  Bytes input(data, data + size);
  Random random(seed);
  target->mutate(input, random);
  input.resize(std::min(input.size(), max_size));
  std::ranges::copy(input, data);
  return input.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ++reached[static_cast<size_t>(target->run({data, size}))];
  return 0;
}
// NOLINTEND(readability-identifier-naming)

}  // namespace gangway::fuzz

// Runs a fuzz target without libFuzzer. It mutates the seeds with no feedback from coverage, in the
// same way on every run:
//
//   fuzz_slice --TARGET COUNT
//
// Each input is first written to TARGET.last, so that it is there after a crash.
#include <array>
#include <cstdio>
#include <string>

#include "tests/fuzz/target.h"

namespace gangway::fuzz {

void MutateBytes(Bytes& bytes, Random& random) {
  auto any_byte = static_cast<uint8_t>(random.Below(256));
  if (bytes.empty()) return bytes.push_back(any_byte);
  auto at = bytes.begin() + static_cast<ptrdiff_t>(random.Below(bytes.size()));
  switch (random.Below(5)) {
    case 0:
      bytes.erase(at);
      break;
    case 1:
      bytes.insert(at, uint8_t{random.Pick(bytes)});
      break;
    case 2:
      *at = any_byte;
      break;
    default:
      *at += random.OneIn(2) ? 1 : -1;
  }
}

}  // namespace gangway::fuzz

int main(int argc, char** argv) {
  using gangway::fuzz::Bytes;
  using gangway::fuzz::Reach;
  if (argc != 3) return 2;
  const gangway::fuzz::Target& target = gangway::fuzz::TargetNamed(argv[1]);
  const std::string last = std::string(argv[1] + 2) + ".last";
  const size_t count = std::stoul(argv[2]);

  // Mutants that are accepted breed on, so that changes pile up.
  std::vector<Bytes> pool = target.seeds();
  const size_t seeds = pool.size();
  for (size_t i = 0; i < seeds; ++i) pool.push_back(pool[i]);
  gangway::fuzz::Random random(1);
  std::array<size_t, 3> reached{};
  for (size_t i = 0; i < count; ++i) {
    size_t parent = random.Below(pool.size());
    Bytes input = pool[parent];
    target.mutate(input, random);
    gangway::fuzz::WriteFile(last, input);
    Reach reach = target.run(input);
    ++reached[static_cast<size_t>(reach)];
    if (reach == Reach::kAccepted) pool[seeds + parent % seeds] = input;
  }
  std::printf("%zu refused, %zu only parsed, %zu accepted\n", reached[0], reached[1], reached[2]);
  // Otherwise the mutator has stopped reaching one side of the checks.
  return reached[0] > count / 20 && reached[2] > count / 5 ? 0 : 1;
}

// One block of MD5 (RFC 1321), and of SHA-1, SHA-256 and SHA-512 (FIPS 180-4).
#include <array>
#include <bit>
#include <cstring>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/intrinsics/intrinsic.h"

namespace gangway {
namespace {

template <typename Word>
using Block = std::array<Word, 16>;

// 2^32 |sin(i + 1)|.
constexpr uint32_t kSines[] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

// The fractions of the cube roots of the first primes. SHA-256 takes the upper halves.
constexpr uint64_t kCubeRoots[] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817};

template <typename Word>
Word Choose(Word mask, Word ones, Word zeros) {
  return zeros ^ (mask & (ones ^ zeros));
}

template <typename Word>
Word Majority(Word a, Word b, Word c) {
  return Choose(a ^ b, c, a);
}

struct Md5 {
  using Word = uint32_t;
  using State = std::array<Word, 4>;
  static constexpr std::endian kOrder = std::endian::little;

  static State Mix(State state, const Block<Word>& block) {
    constexpr int kTurns[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    constexpr int kFirst[] = {0, 1, 5, 0};
    constexpr int kStride[] = {1, 5, 3, 7};
#pragma GCC unroll 64
    for (int i = 0; i < 64; ++i) {
      auto [a, b, c, d] = state;
      int round = i / 16;
      Word mixed = round == 0   ? Choose(b, c, d)
                   : round == 1 ? Choose(d, b, c)
                   : round == 2 ? b ^ c ^ d
                                : c ^ (b | ~d);
      Word sum = a + mixed + kSines[i] + block[(kFirst[round] + kStride[round] * i) % 16];
      state = {d, b + std::rotl(sum, kTurns[round][i % 4]), b, c};
    }
    return state;
  }
};

struct Sha1 {
  using Word = uint32_t;
  using State = std::array<Word, 5>;
  static constexpr std::endian kOrder = std::endian::big;

  static State Mix(State state, Block<Word>& block) {
    constexpr Word kAddends[] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
#pragma GCC unroll 80
    for (int i = 0; i < 80; ++i) {
      Word& word = block[i % 16];
      if (i >= 16)
        word =
            std::rotl(word ^ block[(i - 3) % 16] ^ block[(i - 8) % 16] ^ block[(i - 14) % 16], 1);
      auto [a, b, c, d, e] = state;
      int round = i / 20;
      Word mixed = round == 0 ? Choose(b, c, d) : round == 2 ? Majority(b, c, d) : b ^ c ^ d;
      state = {std::rotl(a, 5) + mixed + e + kAddends[round] + word, a, std::rotl(b, 30), c, d};
    }
    return state;
  }
};

template <typename W>
struct Sha2 {
  using Word = W;
  using State = std::array<Word, 8>;
  using Turns = std::array<int, 3>;
  static constexpr std::endian kOrder = std::endian::big;
  static constexpr bool kWide = sizeof(Word) == 8;

  static Word Stir(Word x, Turns by) {
    return std::rotr(x, by[0]) ^ std::rotr(x, by[1]) ^ std::rotr(x, by[2]);
  }
  static Word Spread(Word x, Turns by) {
    return std::rotr(x, by[0]) ^ std::rotr(x, by[1]) ^ x >> by[2];
  }

  static State Mix(State state, Block<Word>& block) {
    for (unsigned i = 0; i < (kWide ? 80 : 64); ++i) {
      Word& word = block[i % 16];
      if (i >= 16) {
        word += Spread(block[(i - 15) % 16], kWide ? Turns{1, 8, 7} : Turns{7, 18, 3}) +
                block[(i - 7) % 16] +
                Spread(block[(i - 2) % 16], kWide ? Turns{19, 61, 6} : Turns{17, 19, 10});
      }
      auto [a, b, c, d, e, f, g, h] = state;
      Word first = h + Stir(e, kWide ? Turns{14, 18, 41} : Turns{6, 11, 25}) + Choose(e, f, g) +
                   static_cast<Word>(kCubeRoots[i] >> (kWide ? 0 : 32)) + word;
      Word second = Stir(a, kWide ? Turns{28, 34, 39} : Turns{2, 13, 22}) + Majority(a, b, c);
      state = {first + second, a, b, c, d + first, e, f, g};
    }
    return state;
  }
};

template <typename Digest, jdk::FieldBinding<Object*> kState>
Done Compress(JavaThread& thread, Object* self, Object* bytes, int32_t offset) {
  using Word = typename Digest::Word;
  Object* array = GetField(thread, self, kState);
  typename Digest::State state;
  Block<Word> block;
  if (!Holds(bytes, offset, sizeof(block)) || !Holds(array, 0, state.size())) return Done::kNo;
  std::memcpy(&state, At<Word>(array, 0), sizeof(state));
  std::memcpy(&block, At<char>(bytes, offset), sizeof(block));
  if (Digest::kOrder != std::endian::native) {
    for (Word& word : block)
      word = static_cast<Word>(__builtin_bswap64(word) >> (64 - 8 * sizeof(Word)));
  }
  state = Digest::Mix(state, block);
  for (size_t i = 0; i < state.size(); ++i) *At<Word>(array, i) += state[i];
  return Done::kYes;
}

}  // namespace

NativeTable DigestIntrinsics() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<Compress<Md5, jdk::kMd5State>>("sun/security/provider/MD5", "implCompress", "([BI)V"),
      Leaf<Compress<Sha1, jdk::kSha1State>>("sun/security/provider/SHA", "implCompress", "([BI)V"),
      Leaf<Compress<Sha2<uint32_t>, jdk::kSha256State>>("sun/security/provider/SHA2",
                                                        "implCompress", "([BI)V"),
      Leaf<Compress<Sha2<uint64_t>, jdk::kSha512State>>("sun/security/provider/SHA5",
                                                        "implCompress", "([BI)V"),
  };
  return kEntries;
}

}  // namespace gangway

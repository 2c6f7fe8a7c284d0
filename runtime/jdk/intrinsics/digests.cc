// The block functions of MD5, SHA-1, SHA-256 and SHA-512, which come from libmd. The class library
// still does the buffering and padding, and SHA-224 and SHA-384 share the last two functions.
#include <md5.h>
#include <sha1.h>
#include <sha2.h>

#include "runtime/jdk/intrinsics/intrinsic.h"

namespace gangway {
namespace {

// `Transform` mixes a block of 16 words into a state of `kStateWords`.
template <typename Word, auto Transform, int kStateWords, jdk::FieldBinding<Object*> kState>
Done Compress(JavaThread& thread, Object* self, Object* bytes, int32_t offset) {
  Object* state = GetField(thread, self, kState);
  if (!Holds(bytes, offset, 16 * sizeof(Word)) || !Holds(state, 0, kStateWords)) return Done::kNo;
  Transform(At<Word>(state, 0), At<uint8_t>(bytes, offset));
  return Done::kYes;
}

}  // namespace

NativeTable DigestIntrinsics() {
  constexpr std::string_view kName = "implCompress";
  constexpr std::string_view kOfBlock = "([BI)V";
  static constexpr NativeEntry kEntries[] = {
      Leaf<Compress<uint32_t, MD5Transform, 4, jdk::kMd5State>>(jdk::kMd5, kName, kOfBlock),
      Leaf<Compress<uint32_t, SHA1Transform, 5, jdk::kSha1State>>(jdk::kSha1, kName, kOfBlock),
      Leaf<Compress<uint32_t, SHA256Transform, 8, jdk::kSha256State>>(jdk::kSha256, kName,
                                                                      kOfBlock),
      Leaf<Compress<uint64_t, SHA512Transform, 8, jdk::kSha512State>>(jdk::kSha512, kName,
                                                                      kOfBlock),
  };
  return kEntries;
}

}  // namespace gangway

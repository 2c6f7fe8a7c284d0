#include "runtime/jdk/templates/generators.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include "runtime/jdk/bindings/access.h"
#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

// Bytes of the image, for which any value is a valid state.
struct State {
  size_t offset;
  size_t bytes;
};

constexpr jdk::FieldBinding<Object*> kSecureStates[] = {
    jdk::kNativePrngBuffer, jdk::kSha1PrngState,    jdk::kSha1PrngRemainder,
    jdk::kHashDrbgValue,    jdk::kHashDrbgConstant, jdk::kHmacDrbgValue,
    jdk::kHmacDrbgKey,      jdk::kCtrDrbgValue,     jdk::kCtrDrbgKey};

// The static fields from which Random, ThreadLocalRandom and the splittable generators take their
// default seeds.
bool IsSourceOfSeeds(std::string_view field) {
  return field == "seedUniquifier" || field == "seeder" || field == "defaultGen";
}

class Survey {
 public:
  Survey(JavaThread& thread, const gc::Image& image) : thread_(thread), image_(image) {
    for (const auto field : kSecureStates) {
      if (const Class* type = FindLoadedClass(thread, jdk::OwnerOf(field.id)))
        secure_fields_.emplace_back(type, field);
    }
  }

  std::vector<State> Run() {
    const Universe& universe = thread_.universe();
    for (Object* object : image_.objects) {
      const Class& type = thread_.ClassOf(object);
      if (&type == universe.class_class) VisitStatics(object);
      if (type.IsSubtypeOf(*universe.thread_class))
        Add(object, OffsetOf(thread_, jdk::kThreadRandomSeed), sizeof(int64_t));
      for (const auto& [owner, field] : secure_fields_) {
        Object* bytes = type.IsSubtypeOf(*owner) ? GetField(thread_, object, field) : nullptr;
        if (bytes != nullptr) Add(bytes, gc::kArrayDataOffset, bytes->length());
      }
    }
    return std::move(states_);
  }

 private:
  // A Random in one of the library's static fields is behind the likes of Math.random.
  void VisitStatics(Object* mirror) {
    const Class& type = ClassOfMirror(thread_, mirror);
    if (!type.loader->is_library()) return;
    for (const Field& field : type.fields) {
      if (!field.is_static() || field.type != BasicType::kReference) continue;
      auto* value = GetField<Object*>(thread_, mirror, field.offset);
      if (value == nullptr) continue;
      if (Is(thread_.ClassOf(value), jdk::kRandom)) {
        AddNumber(GetField(thread_, value, jdk::kRandomSeed));
      } else if (Is(thread_.ClassOf(value), jdk::kAtomicLong) && IsSourceOfSeeds(field.name())) {
        AddNumber(value);
      }
    }
  }

  void AddNumber(Object* atomic) {
    Add(atomic, OffsetOf(thread_, jdk::kAtomicLongValue), sizeof(int64_t));
  }
  void Add(Object* object, size_t offset, size_t bytes) {
    states_.push_back({image_.offsets.at(object) + offset, bytes});
  }

  JavaThread& thread_;
  const gc::Image& image_;
  std::vector<std::pair<const Class*, jdk::FieldBinding<Object*>>> secure_fields_;
  std::vector<State> states_;
};

bool Randomize(JavaThread& tenant, State state) {
  constexpr size_t kMostAtOnce = 256;
  for (size_t done = 0; done < state.bytes; done += kMostAtOnce) {
    if (getentropy(tenant.heap_base + state.offset + done,
                   std::min(state.bytes - done, kMostAtOnce)) != 0) {
      return Throw(tenant, kInternalError,
                   Cat("The system gives no random numbers: ", std::strerror(errno)));
    }
  }
  return true;
}

}  // namespace

// It is the first of the steps that may throw, so no Java has drawn a number before it.
void AddGeneratorsTo(Capture& capture, JavaThread& thread, const gc::Image& image) {
  GW_ASSERT(capture.starting_steps.empty());
  capture.starting_steps.emplace_back([states = Survey(thread, image).Run()](JavaThread& tenant) {
    return std::ranges::all_of(states, [&](State state) { return Randomize(tenant, state); });
  });
}

}  // namespace gangway

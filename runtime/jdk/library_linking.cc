// Answers the linker's questions about the class library.
#include "runtime/classfile/attributes.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/boxing.h"
#include "runtime/jdk/class_path/boot_class_path.h"
#include "runtime/jdk/class_path/class_path.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/jdk/natives/unsafe/unsupported_module.h"
#include "runtime/jdk/releases/mirrors.h"
#include "runtime/jdk/releases/wording.h"
#include "runtime/jdk/upper_layers.h"
#include "runtime/link/load/modules.h"

namespace gangway {
namespace {

using classfile::Tag;

class Linking final : public LibraryLinking {
 public:
  std::vector<classfile::NameAndType> InjectedFields(JavaThread& thread,
                                                     const Class& type) const override {
    return jdk::InjectedFieldsOf(thread, type);
  }

  void SetSpecialShape(JavaThread& thread, Class& type) const override {
    if (Is(type, jdk::kClass) || Is(type, jdk::kStackChunk)) {
      type.shape.kind = gc::ShapeKind::kExtended;
      type.fields_end = gc::kExtendedCountOffset + sizeof(uint32_t);
    }
    if (Is(type, jdk::kReference)) {
      type.shape.kind = gc::ShapeKind::kReference;
      // The collector expects these first, and in this order.
      for (const auto field :
           {jdk::kReferenceReferent, jdk::kReferenceDiscovered, jdk::kReferenceNext}) {
        type.FindField(jdk::RowOf(field.id).name)->offset = type.fields_end;
        type.fields_end += ReferenceSize(thread);
      }
    }
    if (Is(type, jdk::kSoftReference)) type.shape.strength = gc::ReferenceStrength::kSoft;
    if (Is(type, jdk::kWeakReference)) type.shape.strength = gc::ReferenceStrength::kWeak;
    if (Is(type, jdk::kFinalReference)) type.shape.strength = gc::ReferenceStrength::kFinal;
    if (Is(type, jdk::kPhantomReference)) type.shape.strength = gc::ReferenceStrength::kPhantom;
  }

  void BindMembers(JavaThread& thread, Class& type) const override {
    jdk::BindFields(thread, type);
    BindLibraryMethods(thread, type);
    AdaptToTrust(thread, type);
    // It is the newest frame of every suspended continuation, and has no annotation to hide it.
    if (Is(type, jdk::kContinuation)) {
      const jdk::Row yield = jdk::RowOf(jdk::kContinuationYield.id);
      type.FindMethod(yield.name, yield.descriptor)->flags |= Method::kHidden;
    }
  }

  uint16_t AnnotatedFlags(const Method& method) const override {
    static constexpr std::pair<jdk::ClassBinding, Method::Flag> kAnnotations[] = {
        {jdk::kHidden, Method::kHidden},
        {jdk::kCallerSensitive, Method::kCallerSensitive},
        {jdk::kCompiledLambdaForm, Method::kLambdaForm},
        {jdk::kScoped, Method::kScoped},
    };
    const classfile::ConstantPool pool = method.holder->pool();
    uint16_t flags = 0;
    if (!classfile::FindAttribute(pool, method.attributes(), "RuntimeVisibleAnnotations"))
      return flags;
    for (const auto& [annotation, flag] : kAnnotations) {
      if (classfile::HasAnnotation(pool, method.attributes(), annotation)) flags |= flag;
    }
    return flags;
  }

  void CompleteMirror(JavaThread& thread, Class& type, Object* mirror) const override {
    gangway::CompleteMirror(thread, type, mirror);
  }

  LoaderData::Kind KindOfLoader(const Class& type) const override {
    if (Is(type, jdk::kPlatformClassLoader)) return LoaderData::Kind::kPlatform;
    return Is(type, jdk::kAppClassLoader) ? LoaderData::Kind::kApplication
                                          : LoaderData::Kind::kUser;
  }

  bool IsAccessor(const Class& type, Accessor kind) const override {
    return kind == Accessor::kSerialization
               ? Is(type, jdk::kSerializationAccessor)
               : type.loader->is_library() && IsSubtypeOf(type, jdk::kMagicAccessor);
  }

  std::string_view PackageOfAccessors() const override {
    return PackageNameOf(jdk::kMagicAccessor);
  }

  // Boot has loaded its class.
  Method& FinalizerRegistration(JavaThread& thread) const override {
    return *FindLoadedMethod(thread, jdk::kFinalizerRegister);
  }

  const Wording& wording(const JavaThread& thread) const override { return WordingOf(thread); }

  Class* LoadFromClassPath(JavaThread& thread, LoaderData& loader,
                           std::string_view name) const override {
    return gangway::LoadFromClassPath(thread, loader, name);
  }

  Class* LoadFromBootClassPath(JavaThread& thread, std::string_view name) const override {
    return gangway::LoadFromBootClassPath(thread, name);
  }

  Object* AskLoader(JavaThread& thread, Handle loader, Handle name) const override {
    return Call(thread, jdk::kClassLoaderLoadClass, loader, name).reference;
  }

  bool ModuleReads(JavaThread& thread, Handle reader, Handle module) const override {
    return Call(thread, jdk::kModuleCanRead, reader, module).As<bool>();
  }

  bool ModuleExports(JavaThread& thread, Handle module, Handle package,
                     Handle reader) const override {
    return Call(thread, jdk::kModuleIsExported, module, package, reader).As<bool>();
  }

  Object* NewInitializerError(JavaThread& thread, Handle cause) const override {
    return Construct(thread, jdk::kNewExceptionInInitializerErrorWithCause, cause);
  }

  Object* MakeConstant(JavaThread& thread, Class& from, uint16_t index) const override {
    const classfile::ConstantPool pool = from.pool();
    switch (pool.tag(index)) {
      case Tag::kInteger:
        return Box(thread, BasicType::kInt, Slot::Of(pool.Bits32(index)));
      case Tag::kFloat:
        return Box(thread, BasicType::kFloat, Slot::Of(pool.Bits32(index)));
      case Tag::kLong:
        return Box(thread, BasicType::kLong, Slot::Of(pool.Bits64(index)));
      case Tag::kDouble:
        return Box(thread, BasicType::kDouble, Slot::Of(pool.Bits64(index)));
      default:
        return MakeInvokeConstant(thread, from, index);
    }
  }
};

}  // namespace

const LibraryLinking& OpenJdkLinking() {
  static constexpr Linking kLinking;
  return kLinking;
}

}  // namespace gangway

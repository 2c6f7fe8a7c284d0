#include "runtime/jdk/invoke/intrinsic_wrappers.h"

#include <string>
#include <vector>

#include "base/text.h"
#include "runtime/classfile/class_writer.h"
#include "runtime/jdk/invoke/upcalls.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"

namespace gangway {

Method* WrapperOf(JavaThread& thread, const Method& intrinsic, std::string_view descriptor) {
  std::string name = Cat(kMethodHandleName, '$', intrinsic.name(), '$');
  std::string erased = "(";
  classfile::CodeBuilder code(classfile::ParameterSlots(descriptor) + 2,
                              classfile::ParameterSlots(descriptor) + 1);
  int local = intrinsic.is_static() ? 0 : 1;
  if (!intrinsic.is_static()) code.Load(BasicType::kReference, 0);
  auto erase = [&](std::string_view type_descriptor) {
    const BasicType type = classfile::TypeOf(type_descriptor.front());
    name += classfile::DescriptorOf(type);
    erased += type == BasicType::kReference ? "Ljava/lang/Object;" : type_descriptor;
    return type;
  };
  for (std::string_view parameter : classfile::Parameters(descriptor)) {
    const BasicType type = erase(parameter);
    code.Load(type, local);
    local += classfile::SlotCount(type);
  }
  erased += ')';
  const BasicType result = erase(classfile::ReturnDescriptor(descriptor));

  LoaderData& boot = *thread.universe().boot_loader;
  Class* wrapper = FindLoadedClass(thread, boot, name);
  if (wrapper == nullptr) {
    classfile::ClassWriter writer(name, "java/lang/Object",
                                  classfile::kAccFinal | classfile::kAccSynthetic);
    code.Op(intrinsic.is_static() ? classfile::Bytecode::kInvokestatic
                                  : classfile::Bytecode::kInvokevirtual,
            writer.MethodRef(kMethodHandleName, intrinsic.name(), erased));
    std::vector<uint8_t> annotations = {0, 2};
    for (std::string_view annotation :
         {"Ljdk/internal/vm/annotation/Hidden;", "Ljava/lang/invoke/LambdaForm$Compiled;"}) {
      const uint16_t type = writer.Utf8(annotation);
      annotations.insert(annotations.end(),
                         {static_cast<uint8_t>(type >> 8), static_cast<uint8_t>(type), 0, 0});
    }
    if (!intrinsic.is_static()) erased.insert(1, Cat('L', kMethodHandleName, ';'));
    writer.AddMethod(classfile::kAccPrivate | classfile::kAccStatic, intrinsic.name(), erased,
                     code.Return(result), {{"RuntimeVisibleAnnotations", annotations}});
    const std::vector<uint8_t> bytes = writer.Finish();
    Local mirror(thread);
    DefineClass(thread, boot, {.bytes = bytes, .flags = Class::kTrusted}, mirror);
    // Another thread may have been first.
    wrapper = FindLoadedClass(thread, boot, name);
    if (wrapper != nullptr && IsPending(thread, kLinkageError)) thread.TakeException();
  }
  if (thread.has_exception() || !InitializeClass(thread, *wrapper)) return nullptr;
  return wrapper->methods.begin();
}

}  // namespace gangway

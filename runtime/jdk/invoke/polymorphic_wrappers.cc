#include "runtime/jdk/invoke/polymorphic_wrappers.h"

#include <string>
#include <vector>

#include "base/text.h"
#include "runtime/classfile/class_writer.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"

namespace gangway {

Method* FindOrDefineLinker(
    JavaThread& thread, std::string_view class_name, std::string_view name,
    std::string_view descriptor,
    absl::FunctionRef<classfile::CodeBuilder(classfile::ClassWriter&)> write) {
  LoaderData& boot = *thread.universe().boot_loader;
  Class* linker = FindLoadedClass(thread, boot, class_name);
  if (linker == nullptr) {
    classfile::ClassWriter writer(class_name, jdk::kObject,
                                  classfile::kAccFinal | classfile::kAccSynthetic);
    // Two annotations without values keep the method out of stack traces, and from being a caller.
    std::vector<uint8_t> annotations = {0, 2};
    for (const jdk::ClassBinding annotation : {jdk::kHidden, jdk::kCompiledLambdaForm}) {
      const uint16_t type = writer.Utf8(Cat('L', annotation.name, ';'));
      annotations.insert(annotations.end(),
                         {static_cast<uint8_t>(type >> 8), static_cast<uint8_t>(type), 0, 0});
    }
    writer.AddMethod(classfile::kAccPrivate | classfile::kAccStatic, name, descriptor,
                     write(writer), {{"RuntimeVisibleAnnotations", annotations}});
    const std::vector<uint8_t> bytes = writer.Finish();
    Local mirror(thread);
    DefineClass(thread, boot, {.bytes = bytes, .flags = Class::kTrusted | Class::kPrivileged},
                mirror);
    // Another thread may have been first.
    linker = FindLoadedClass(thread, boot, class_name);
    if (linker != nullptr && IsPending(thread, kLinkageError)) thread.TakeException();
  }
  if (thread.has_exception() || !InitializeClass(thread, *linker)) return nullptr;
  return linker->methods.begin();
}

Method* WrapPolymorphicMethod(JavaThread& thread, const Method& polymorphic,
                              std::string_view descriptor) {
  // The name of the class spells out the erased types.
  std::string name = Cat(jdk::kMethodHandle.name, '$', polymorphic.name(), '$');
  std::string erased = "(";
  classfile::CodeBuilder code(classfile::ParameterSlots(descriptor) + 2,
                              classfile::ParameterSlots(descriptor) + 1);
  int local = polymorphic.is_static() ? 0 : 1;
  if (!polymorphic.is_static()) code.Load(BasicType::kReference, 0);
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

  const std::string with_receiver = Cat("(L", jdk::kMethodHandle.name, ';', erased.substr(1));
  return FindOrDefineLinker(
      thread, name, polymorphic.name(), polymorphic.is_static() ? erased : with_receiver,
      [&](classfile::ClassWriter& writer) {
        code.Op(polymorphic.is_static() ? classfile::Bytecode::kInvokestatic
                                        : classfile::Bytecode::kInvokevirtual,
                writer.MethodRef(jdk::kMethodHandle.name, polymorphic.name(), erased));
        return code.Return(result);
      });
}

}  // namespace gangway

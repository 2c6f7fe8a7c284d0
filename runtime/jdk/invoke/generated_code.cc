#include "runtime/jdk/invoke/generated_code.h"

#include "base/text.h"
#include "runtime/jdk/releases/wording.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/access_checks.h"
#include "runtime/link/verifier/verifier.h"
#include "runtime/object/allocation.h"
#include "runtime/object/fields.h"
#include "runtime/options/options.h"

namespace gangway {

std::string DescriptorOfClass(const Class& type) {
  if (type.is_primitive()) return {classfile::DescriptorOf(type.type)};
  return type.is_array() ? std::string(type.name()) : Cat('L', type.name(), ';');
}

uint16_t MethodConstant(classfile::ClassWriter& writer, jdk::AnyMethodBinding method) {
  const jdk::Row row = jdk::RowOf(method.id);
  return writer.MethodRef(jdk::OwnerOf(method.id), row.name, row.descriptor);
}

uint16_t FieldConstant(classfile::ClassWriter& writer, jdk::RowId field) {
  const jdk::Row row = jdk::RowOf(field);
  return writer.FieldRef(jdk::OwnerOf(field), row.name, row.descriptor);
}

GeneratedClass::GeneratedClass(JavaThread& thread, Class& host, std::string_view role,
                               uint16_t version)
    : thread_(thread),
      host_(host),
      name_(Cat(
          host.pool().Text(host.this_index).substr(0, kLongestPart), "$$", role,
          WordingOf(thread).numbers_lambda_classes
              ? Cat('$', thread.universe().hidden_class_count.load(std::memory_order_relaxed) + 1)
              : "")),
      writer_(name_, jdk::kObject,
              classfile::kAccFinal | classfile::kAccSuper | classfile::kAccSynthetic, version) {}

uint16_t GeneratedClass::NoteResolved(uint16_t index, const void* metadata) {
  resolved_.emplace_back(index, thread_.OffsetOf(metadata));
  return index;
}

uint16_t GeneratedClass::Refer(const Class& type) {
  return NoteResolved(writer_.Class(type.name()), &type);
}

uint16_t GeneratedClass::Refer(const Class& named, const Field& field) {
  Refer(named);
  return NoteResolved(writer_.FieldRef(named.name(), field.name(), field.descriptor()), &field);
}

uint16_t GeneratedClass::Refer(const Class& named, const Method& method) {
  Refer(named);
  return NoteResolved(
      writer_.MethodRef(named.name(), method.name(), method.descriptor(), named.is_interface()),
      &method);
}

uint16_t GeneratedClass::LibraryClass(jdk::ClassBinding type) {
  const Class* loaded = thread_.has_exception() ? nullptr : RequireClass(thread_, type);
  return loaded == nullptr ? 0 : Refer(*loaded);
}

uint16_t GeneratedClass::LibraryMethod(jdk::AnyMethodBinding method) {
  LibraryClass(jdk::OwnerOf(method.id));
  return MethodConstant(writer_, method);
}

Class* GeneratedClass::Define() {
  Class* nest_host = thread_.has_exception() ? nullptr : NestHostOf(thread_, host_);
  if (nest_host == nullptr) return nullptr;
  // A host that can be unloaded before its loader takes this class with it. Each keeps the other
  // alive: the host through KeepAlive, and this class through its class data.
  const bool weak = host_.owner != host_.loader;
  const Local host(thread_, MirrorOf(thread_, host_));
  const Local domain(thread_,
                     GetField<Object*>(thread_, *host, thread_.fields().class_protection_domain));
  const std::vector<uint8_t> bytes = writer_.Finish();
  Local mirror(thread_);
  Class* type = DefineClass(thread_, *host_.loader,
                            {.bytes = bytes,
                             .protection_domain = domain,
                             .class_data = weak ? Handle(host) : Handle(),
                             .flags = Class::kHidden | Class::kTrusted | Class::kPrivileged,
                             .weak = weak,
                             .nest_host = nest_host},
                            mirror);
  if (type == nullptr || (weak && !KeepAlive(thread_, host_, mirror))) return nullptr;
  for (const auto& [index, target] : resolved_) type->resolved[index].store(target);
  const bool verify = !host_.loader->is_library() || thread_.vm().options().verify_library;
  return !verify || VerifyClass(thread_, *type) ? type : nullptr;
}

void InitSyntheticMethod(Method& method, Class& holder, std::string_view name,
                         std::string_view descriptor) {
  method.holder = &holder;
  method.name_text = name;
  method.descriptor_text = descriptor;
  method.access = classfile::kAccPrivate | classfile::kAccStatic | classfile::kAccNative |
                  classfile::kAccSynthetic;
  method.type = classfile::TypeOf(classfile::ReturnDescriptor(descriptor).front());
  method.argument_slots = static_cast<uint16_t>(classfile::ParameterSlots(descriptor));
  method.flags = Method::kSynthetic | Method::kHidden;
}

}  // namespace gangway

#include "runtime/link/load/class_builder.h"

#include <algorithm>
#include <vector>

#include "runtime/link/library_linking.h"
#include "runtime/link/load/field_layout.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/object/fields.h"
#include "runtime/object/member_index.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using classfile::ClassFile;
using classfile::MemberInfo;

void Describe(Member& member, Class& holder, std::string_view name, std::string_view descriptor,
              uint16_t access) {
  member.holder = &holder;
  member.name_text = name;
  member.descriptor_text = descriptor;
  member.signature_hash = HashSignature(name, descriptor);
  member.access = access;
  member.type = classfile::TypeOf(descriptor[0] == '(' ? classfile::ReturnDescriptor(descriptor)[0]
                                                       : descriptor[0]);
}

void Describe(Member& member, Class& holder, const MemberInfo& info) {
  classfile::ConstantPool pool = holder.pool();
  Describe(member, holder, pool.Utf8(info.name), pool.Utf8(info.descriptor), info.access);
  member.attributes_offset = info.attributes;
}

bool AddFields(JavaThread& thread, Arena& arena, Class& type, const ClassFile& file) {
  Metaspace& space = thread.vm().metaspace();
  std::vector<classfile::NameAndType> injected;
  if (type.loader->is_library()) injected = thread.vm().linking().InjectedFields(thread, type);
  const size_t count = file.fields.size() + injected.size();
  Field* field = MemberIndex<Field>::Allocate(space, arena, count);
  if (field == nullptr) return false;
  type.fields = std::span(field, count);
  for (const MemberInfo& info : file.fields) {
    Describe(*field, type, info);
    (field++)->constant_value = info.constant_value;
  }
  for (const auto& [name, descriptor] : injected) {
    // Metadata refers only to text in the metaspace.
    const char* text = space.Copy<char>(arena, Cat(name, descriptor));
    if (text == nullptr) return false;
    const size_t length = name.size();
    Describe(*field, type, {text, length}, {text + length, descriptor.size()},
             classfile::kAccPrivate | classfile::kAccSynthetic);
    (field++)->injected = true;
  }
  MemberIndex(type.fields.get()).Sort();
  return LayOutInstance(thread, arena, type);
}

bool AddMethods(JavaThread& thread, Arena& arena, Class& type, const ClassFile& file) {
  Metaspace& space = thread.vm().metaspace();
  Method* method = MemberIndex<Method>::Allocate(space, arena, file.methods.size());
  if (method == nullptr) return false;
  type.methods = std::span(method, file.methods.size());
  for (const MemberInfo& info : file.methods) {
    Describe(*method, type, info);
    method->argument_slots = static_cast<uint16_t>(classfile::ParameterSlots(method->descriptor()) +
                                                   (method->is_static() ? 0 : 1));
    method->code_offset = info.code;
    if (type.Has(Class::kTrusted)) method->flags = thread.vm().linking().AnnotatedFlags(*method);
    if (type.Has(Class::kHidden)) method->flags |= Method::kHidden;
    if (type.is_interface() && !method->is_static() && !method->is_abstract())
      type.flags |= Class::kHasDefaultMethods;
    ++method;
  }
  MemberIndex(type.methods.get()).Sort();
  if (const Method* finalizer = type.FindMethod("finalize", "()V");
      finalizer != nullptr && !finalizer->is_static()) {
    bool does_nothing = finalizer->has_bytecode() && finalizer->bytecode().code().size() == 1;
    type.flags =
        does_nothing ? type.flags & ~Class::kHasFinalizer : type.flags | Class::kHasFinalizer;
  }
  return true;
}

std::string HiddenName(JavaThread& thread, std::string_view name) {
  std::array<char, 20> suffix{};
  std::snprintf(suffix.data(), suffix.size(), "+0x%016x", ++thread.universe().hidden_class_count);
  return Cat(name, suffix.data());
}

bool FinishTables(JavaThread& thread, Arena& arena, Class& type) {
  FillVtable(type);
  if (!BuildItable(thread.vm().metaspace(), arena, type)) return false;
  const Class* cloneable = thread.universe().cloneable_class;
  if (cloneable != nullptr && type.IsSubtypeOf(*cloneable)) type.flags |= Class::kCloneable;
  return true;
}

}  // namespace

Class* NewClass(JavaThread& thread, const ClassPlace& place, std::string_view name, uint16_t access,
                size_t new_methods) {
  Metaspace& space = thread.vm().metaspace();
  Arena& arena = place.arena;
  size_t vtable_room = (place.super != nullptr ? place.super->vtable_length : 0) + new_methods;
  void* memory = space.Allocate(arena, sizeof(Class) + vtable_room * sizeof(Rel<Method>));
  auto* interfaces = space.New<Rel<Class>>(arena, place.interfaces.size());
  const char* text = space.Copy<char>(arena, name);
  if (memory == nullptr || interfaces == nullptr || text == nullptr) return nullptr;

  Class& type = *new (memory) Class;
  type.id = space.OffsetOf(&type);
  type.name_text = {text, name.size()};
  type.access = access;
  type.loader = &place.loader;
  type.owner = &place.owner;
  type.package = place.package;
  type.super = place.super;
  std::ranges::copy(place.interfaces, interfaces);
  type.interfaces = std::span(interfaces, place.interfaces.size());
  if (place.super != nullptr) {
    type.display = place.super->display;
    type.flags = place.super->flags & Class::kHasFinalizer;
    bool is_primary = !type.is_interface() && name[0] != '[';
    type.depth =
        is_primary ? std::min(place.super->depth + 1, Class::kDisplaySize) : Class::kDisplaySize;
  }
  if (type.depth < Class::kDisplaySize) type.display[type.depth] = type.id;
  return &type;
}

Class* BuildClass(JavaThread& thread, const ClassPlace& place, const ClassFile& file,
                  std::span<const uint8_t> bytes, const ClassFileView& shared, uint16_t flags) {
  const NoSafepointScope no_safepoint(thread);
  const classfile::ConstantPool pool(bytes.data(), file.constant_offsets);
  std::string_view name = pool.Text(file.this_class);
  size_t instance_methods = std::ranges::count_if(file.methods, [](const MemberInfo& method) {
    return (method.access & (classfile::kAccStatic | classfile::kAccPrivate)) == 0;
  });
  Class* type =
      NewClass(thread, place, (flags & Class::kHidden) != 0 ? HiddenName(thread, name) : name,
               file.access, instance_methods);
  if (type == nullptr) return nullptr;

  Metaspace& space = thread.vm().metaspace();
  Arena& arena = place.arena;
  size_t constants = file.constant_offsets.size();
  auto* resolved = space.New<std::atomic<uint32_t>>(arena, constants);
  const uint32_t* offsets = shared.constant_offsets.data();
  const uint8_t* copy = shared.bytes.data();
  if (shared.bytes.empty()) {
    offsets = space.Copy<uint32_t>(arena, file.constant_offsets, Metaspace::ChunkSide::kEnd);
    copy = space.Copy(arena, bytes, Metaspace::ChunkSide::kEnd);
  }
  if (resolved == nullptr || offsets == nullptr || copy == nullptr) return nullptr;
  type->bytes = std::span(copy, bytes.size());
  type->constant_offsets = std::span(offsets, constants);
  const auto bootstraps = classfile::FindBootstrapMethods(pool, bytes.data(), file.attributes);
  if (!bootstraps.empty()) {
    const uint32_t* kept = space.Copy<uint32_t>(arena, bootstraps);
    if (kept == nullptr) return nullptr;
    type->bootstrap_offsets = std::span(kept, bootstraps.size());
  }
  type->resolved = resolved;
  resolved[file.this_class] = type->id;
  type->flags |= flags;
  type->major_version = file.major_version;
  type->this_index = file.this_class;
  type->attributes_offset = file.attributes;
  if (!AddFields(thread, arena, *type, file) || !AddMethods(thread, arena, *type, file))
    return nullptr;
  if (type->loader->is_library()) thread.vm().linking().BindMembers(thread, *type);
  return FinishTables(thread, arena, *type) ? type : nullptr;
}

Class* BuildArrayClass(JavaThread& thread, Arena& arena, Class& component) {
  const Universe& universe = thread.universe();
  std::string name = component.is_primitive() ? Cat("[", classfile::DescriptorOf(component.type))
                     : component.is_array()   ? Cat("[", component.name())
                                              : Cat("[L", component.name(), ";");
  std::array<Class*, 2> interfaces = {universe.cloneable_class, universe.serializable_class};
  uint16_t access =
      classfile::kAccFinal | classfile::kAccAbstract | (component.access & classfile::kAccPublic);
  Class* type = NewClass(thread,
                         {*component.loader, *component.owner, arena, component.package,
                          universe.object_class, interfaces},
                         name, access, 0);
  if (type == nullptr) return nullptr;
  type->component = &component;
  type->state = Class::State::kInitialized;
  type->shape.kind =
      component.is_primitive() ? gc::ShapeKind::kPrimitiveArray : gc::ShapeKind::kReferenceArray;
  type->shape.element_shift =
      static_cast<uint8_t>(std::countr_zero(SizeOfType(thread, component.type)));
  return FinishTables(thread, arena, *type) ? type : nullptr;
}

}  // namespace gangway

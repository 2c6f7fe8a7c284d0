// The short cut that writes the class file of a java.lang.reflect.Proxy, which every kind of
// annotation also needs. 25 would write it with java.lang.classfile, whose first use loads hundreds
// of classes.
//
// The class follows the specification of Proxy. It has a static field with a Method for each
// method, and passes every call to its handler. The library still checks the interfaces and defines
// the class, and it also writes any class that is very large or ill-formed.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/text.h"
#include "runtime/jdk/boxing.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/natives/reflect/attributes.h"
#include "runtime/jdk/natives/replaced_body.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"

namespace gangway {
namespace {

using classfile::Bytecode;
using classfile::CodeBuilder;

constexpr BasicType kReference = BasicType::kReference;
// The last version of class file whose handlers need no stack maps.
constexpr uint16_t kVersion = classfile::kJava5;
// With no more methods, parameters and exceptions than this in all, a class stays within the limits
// on its constants and on the length of its initialiser.
constexpr size_t kMostParts = 2000;
constexpr int kStack = 8;
constexpr std::string_view kMethodDescriptor = "Ljava/lang/reflect/Method;";

jdk::RowId ClassOfPrimitive(BasicType type) {
  static constexpr jdk::RowId kFromBoolean[] = {
      jdk::kBooleanType.id, jdk::kByteType.id, jdk::kCharacterType.id, jdk::kShortType.id,
      jdk::kIntegerType.id, jdk::kLongType.id, jdk::kFloatType.id,     jdk::kDoubleType.id};
  return kFromBoolean[static_cast<size_t>(type) - static_cast<size_t>(BasicType::kBoolean)];
}

// The name that a class constant has for the reference type with this descriptor.
std::string_view NameIn(std::string_view descriptor) {
  return descriptor.front() == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor;
}

bool IsProxied(const Method* method) {
  return method != nullptr && method->Is(classfile::kAccPublic) && !method->is_static();
}

// Whether `interface` inherits another declaration of the method, which hides this one.
bool IsOverriddenIn(const Class& interface, const Method& method) {
  return std::ranges::any_of(interface.itable, [&](const ItableEntry& entry) {
    const Class& other = interface.Sibling(entry.interface_id);
    return &other != method.holder && other.IsSubtypeOf(*method.holder) &&
           IsProxied(other.FindMethodLike(method));
  });
}

using Classes = std::vector<const Class*>;

bool ExtendsAny(const Class* type, const Classes& classes) {
  return std::ranges::any_of(classes, [&](const Class* each) { return type->IsSubtypeOf(*each); });
}

// The exceptions that both lists allow.
Classes Intersect(const Classes& first, const Classes& second) {
  Classes both;
  for (const auto& [list, other] : {std::pair(&first, &second), {&second, &first}}) {
    for (const Class* type : *list) {
      if (ExtendsAny(type, *other) && std::ranges::count(both, type) == 0) both.push_back(type);
    }
  }
  return both;
}

struct ProxyMethod {
  const Method* declared;  // The first declaration that was met.
  const Class* found_in;   // The proxy's interface that has it, or Object.
  const Class* result;
  Classes exceptions;
};

// Each function that returns a bool gives false to leave the class to the library.
class ProxyClass {
 public:
  ProxyClass(JavaThread& thread, std::string name, uint16_t access)
      : thread_(thread), name_(std::move(name)), writer_(name_, jdk::kProxy, access, kVersion) {}

  bool AddMethodsOfObject();
  bool AddInterface(const Class& interface);
  Object* Finish();

 private:
  bool AddMethod(const Class& found_in, const Method& method);
  void WriteMethod(const ProxyMethod& method, uint16_t field);
  void WriteHandlers(CodeBuilder& code, const Classes& exceptions);
  void WriteLookUp(CodeBuilder& code, const ProxyMethod& method);
  void LoadClass(CodeBuilder& code, std::string_view name);
  void WriteConstructor();
  void WriteLookupAccessor();
  uint16_t Refer(jdk::AnyMethodBinding method) { return MethodConstant(writer_, method); }
  classfile::ClassWriter::Attribute ExceptionsAttribute(const std::vector<std::string_view>& names);

  JavaThread& thread_;
  std::string name_;
  classfile::ClassWriter writer_;
  // By name and parameters. The methods under one key differ in their results.
  std::map<std::string, std::vector<ProxyMethod>> methods_;
  size_t parts_ = 0;
};

bool ProxyClass::AddMethod(const Class& found_in, const Method& method) {
  const std::string_view descriptor = method.descriptor();
  const std::string_view result = classfile::ReturnDescriptor(descriptor);
  ProxyMethod added = {&method, &found_in, RequireType(thread_, *method.holder->loader, result)};
  if (added.result == nullptr) return false;
  for (const uint16_t constant : Attributes(method).Constants("Exceptions")) {
    added.exceptions.push_back(ResolveClass(thread_, *method.holder, constant));
    if (added.exceptions.back() == nullptr) return false;
  }
  parts_ += 1 + method.argument_slots + added.exceptions.size();
  if (parts_ > kMostParts) return false;
  auto& alike =
      methods_[Cat(method.name(), descriptor.substr(0, descriptor.size() - result.size()))];
  const auto same = std::ranges::find(alike, added.result, &ProxyMethod::result);
  if (same == alike.end()) {
    alike.push_back(std::move(added));
  } else {
    same->exceptions = Intersect(added.exceptions, same->exceptions);
  }
  return true;
}

// Those that can be overridden: hashCode, equals and toString.
bool ProxyClass::AddMethodsOfObject() {
  const Class& object = *thread_.universe().object_class;
  return std::ranges::all_of(object.methods, [&](const Method& method) {
    return !IsProxied(&method) || method.is_constructor() || method.Is(classfile::kAccFinal) ||
           AddMethod(object, method);
  });
}

bool ProxyClass::AddInterface(const Class& interface) {
  writer_.AddInterface(interface.name());
  if (++parts_ > kMostParts) return false;
  for (const ItableEntry& entry : interface.itable) {
    for (const Method& method : interface.Sibling(entry.interface_id).methods) {
      if (IsProxied(&method) && !IsOverriddenIn(interface, method) && !AddMethod(interface, method))
        return false;
    }
  }
  return true;
}

classfile::ClassWriter::Attribute ProxyClass::ExceptionsAttribute(
    const std::vector<std::string_view>& names) {
  std::vector<uint8_t> body;
  const auto add = [&](size_t number) {
    body.insert(body.end(), {static_cast<uint8_t>(number >> 8), static_cast<uint8_t>(number)});
  };
  add(names.size());
  for (const std::string_view name : names) add(writer_.Class(name));
  return {"Exceptions", body};
}

// An exception that the method may throw passes, and any other is wrapped. The handlers name no
// class that a wider one covers, since the proxy's class might have no access to it.
void ProxyClass::WriteHandlers(CodeBuilder& code, const Classes& exceptions) {
  const uint16_t end = code.bci();
  for (const jdk::ClassBinding unchecked : {jdk::kError, jdk::kRuntimeException})
    code.AddHandler({0, end, end, writer_.Class(unchecked)});
  for (const Class* type : exceptions) {
    const bool covered = IsSubtypeOf(*type, jdk::kError) ||
                         IsSubtypeOf(*type, jdk::kRuntimeException) ||
                         std::ranges::any_of(exceptions, [&](const Class* other) {
                           return other != type && type->IsSubtypeOf(*other);
                         });
    if (!covered && IsSubtypeOf(*type, jdk::kThrowable))
      code.AddHandler({0, end, end, writer_.Class(type->name())});
  }
  code.Op(Bytecode::kAthrow);
  code.AddHandler({0, end, code.bci(), 0});
  code.Op(Bytecode::kNew, writer_.Class(jdk::kUndeclaredThrowableException))
      .Op(Bytecode::kDupX1)
      .Op(Bytecode::kSwap);
  code.Op(Bytecode::kInvokespecial, Refer(jdk::kNewUndeclaredThrowableExceptionWithCause))
      .Op(Bytecode::kAthrow);
}

void ProxyClass::WriteMethod(const ProxyMethod& method, uint16_t field) {
  const Method& declared = *method.declared;
  CodeBuilder code(kStack, declared.argument_slots);
  code.Load(kReference, 0).Op(Bytecode::kGetfield, FieldConstant(writer_, jdk::kProxyHandler.id));
  code.Load(kReference, 0).Op(Bytecode::kGetstatic, field);
  if (const auto count = static_cast<uint16_t>(classfile::ParameterCount(declared.descriptor()))) {
    code.Op(Bytecode::kSipush, count).Op(Bytecode::kAnewarray, writer_.Class(jdk::kObject));
  } else {
    code.Op(Bytecode::kAconstNull);
  }
  int local = 1;
  for (uint16_t i = 0;
       const std::string_view parameter : classfile::Parameters(declared.descriptor())) {
    const BasicType type = classfile::TypeOf(parameter.front());
    code.Op(Bytecode::kDup).Op(Bytecode::kSipush, i++).Load(type, local);
    if (type != kReference) code.Op(Bytecode::kInvokestatic, Refer(BoxingOf(type).value_of));
    code.Op(Bytecode::kAastore);
    local += classfile::SlotCount(type);
  }
  const jdk::Row invoke = jdk::RowOf(jdk::kInvocationHandlerInvoke.id);
  code.InvokeInterface(writer_.MethodRef(jdk::kInvocationHandler, invoke.name, invoke.descriptor,
                                         /*is_interface=*/true),
                       invoke.descriptor);
  if (declared.type == kReference) {
    code.Op(Bytecode::kCheckcast, writer_.Class(method.result->name()));
  } else if (declared.type != BasicType::kVoid) {
    const Boxing& boxing = BoxingOf(declared.type);
    code.Op(Bytecode::kCheckcast, writer_.Class(boxing.box))
        .Op(Bytecode::kInvokevirtual, Refer(boxing.unbox));
  }
  WriteHandlers(code.Return(declared.type), method.exceptions);
  std::vector<std::string_view> thrown;
  thrown.reserve(method.exceptions.size());
  for (const Class* type : method.exceptions) thrown.push_back(type->name());
  writer_.AddMethod(
      classfile::kAccPublic | classfile::kAccFinal | (declared.access & classfile::kAccVarargs),
      declared.name(), declared.descriptor(), code, {ExceptionsAttribute(thrown)});
}

// A class constant would not do, since the proxy's class may have no access to the class. The
// loader is in local 0.
void ProxyClass::LoadClass(CodeBuilder& code, std::string_view name) {
  if (name == jdk::kObject.name) {
    code.Op(Bytecode::kLdc, writer_.Class(name));
    return;
  }
  code.Op(Bytecode::kLdc, writer_.String(classfile::BinaryName(name))).Op(Bytecode::kIconst0);
  code.Load(kReference, 0).Op(Bytecode::kInvokestatic, Refer(jdk::kClassForNameIn));
}

// Leaves on the stack the java.lang.reflect.Method that the handler is to be given.
void ProxyClass::WriteLookUp(CodeBuilder& code, const ProxyMethod& method) {
  const std::string_view descriptor = method.declared->descriptor();
  LoadClass(code, method.found_in->name());
  code.Op(Bytecode::kLdc, writer_.String(method.declared->name()));
  code.Op(Bytecode::kSipush, static_cast<uint16_t>(classfile::ParameterCount(descriptor)));
  code.Op(Bytecode::kAnewarray, writer_.Class(jdk::kClass));
  for (uint16_t i = 0; const std::string_view parameter : classfile::Parameters(descriptor)) {
    const BasicType type = classfile::TypeOf(parameter.front());
    code.Op(Bytecode::kDup).Op(Bytecode::kSipush, i++);
    if (type == kReference) {
      LoadClass(code, NameIn(parameter));
    } else {
      code.Op(Bytecode::kGetstatic, FieldConstant(writer_, ClassOfPrimitive(type)));
    }
    code.Op(Bytecode::kAastore);
  }
  code.Op(Bytecode::kInvokevirtual, Refer(jdk::kClassGetPublicMethod));
}

void ProxyClass::WriteConstructor() {
  CodeBuilder code(2, 2);
  code.Load(kReference, 0)
      .Load(kReference, 1)
      .Op(Bytecode::kInvokespecial, Refer(jdk::kNewProxyOf));
  const jdk::Row row = jdk::RowOf(jdk::kNewProxyOf.id);
  writer_.AddMethod(classfile::kAccPublic, row.name, row.descriptor, code.Return(BasicType::kVoid));
}

// Proxy calls default methods through the class's own Lookup. The class hands that over only to a
// caller who shows a Lookup with full access to Proxy.
void ProxyClass::WriteLookupAccessor() {
  CodeBuilder code(3, 1);
  code.Load(kReference, 0).Op(Bytecode::kInvokevirtual, Refer(jdk::kLookupClass));
  const auto other_class =
      code.Op(Bytecode::kLdc, writer_.Class(jdk::kProxy)).Branch(Bytecode::kIfAcmpne);
  code.Load(kReference, 0).Op(Bytecode::kInvokevirtual, Refer(jdk::kLookupHasFullAccess));
  const auto less_access = code.Branch(Bytecode::kIfeq);
  code.Op(Bytecode::kInvokestatic, Refer(jdk::kMethodHandlesLookup)).Return(kReference);
  code.Bind(other_class).Bind(less_access);
  code.Op(Bytecode::kNew, writer_.Class(jdk::kIllegalAccessException)).Op(Bytecode::kDup);
  code.Load(kReference, 0).Op(Bytecode::kInvokevirtual, Refer(jdk::kObjectToString));
  code.Op(Bytecode::kInvokespecial, Refer(jdk::kNewIllegalAccessExceptionWithMessage))
      .Op(Bytecode::kAthrow);
  writer_.AddMethod(classfile::kAccPrivate | classfile::kAccStatic, "proxyClassLookup",
                    Cat("(L", jdk::kLookup.name, ";)L", jdk::kLookup.name, ';'), code,
                    {ExceptionsAttribute({jdk::kIllegalAccessException})});
}

// Methods that differ only in their results need one whose result suits them all.
bool AreCompatible(const std::vector<ProxyMethod>& alike) {
  return alike.size() == 1 || std::ranges::any_of(alike, [&](const ProxyMethod& narrowest) {
           return std::ranges::all_of(alike, [&](const ProxyMethod& other) {
             return !other.result->is_primitive() && !narrowest.result->is_primitive() &&
                    narrowest.result->IsSubtypeOf(*other.result);
           });
         });
}

Object* ProxyClass::Finish() {
  WriteConstructor();
  CodeBuilder initializer(kStack + 1, 1);
  initializer.Op(Bytecode::kLdc, writer_.Class(name_))
      .Op(Bytecode::kInvokevirtual, Refer(jdk::kClassGetLoader))
      .Store(kReference, 0);
  int count = 0;
  for (const auto& [signature, alike] : methods_) {
    if (!AreCompatible(alike)) return nullptr;
    for (const ProxyMethod& method : alike) {
      const std::string field_name = Cat('m', count++);
      writer_.AddField(classfile::kAccPrivate | classfile::kAccStatic | classfile::kAccFinal,
                       field_name, kMethodDescriptor);
      const uint16_t field = writer_.FieldRef(name_, field_name, kMethodDescriptor);
      WriteMethod(method, field);
      WriteLookUp(initializer, method);
      initializer.Op(Bytecode::kPutstatic, field);
    }
  }
  writer_.AddMethod(classfile::kAccStatic, "<clinit>", "()V", initializer.Return(BasicType::kVoid));
  WriteLookupAccessor();
  return NewByteArray(thread_, writer_.Finish());
}

// Only the library can save the class files, for a user who wants to look at them.
bool MayWriteProxies(const Options& options) {
  return options.indy_short_cuts &&
         std::ranges::none_of(options.properties, [](const auto& property) {
           return property.first == "jdk.proxy.ProxyGenerator.saveGeneratedFiles";
         });
}

// Proxy has checked the interfaces, and that the loader finds every class that their methods name.
Object* GenerateClassFile(JavaThread& thread, Handle /*loader*/, Handle name, Handle interface_list,
                          int32_t access) {
  if (!MayWriteProxies(thread.vm().options())) return nullptr;
  std::string internal_name = ToModifiedUtf8(thread, *name);
  if (internal_name.size() > GeneratedClass::kLongestPart) return nullptr;
  std::ranges::replace(internal_name, '.', '/');
  ProxyClass proxy(thread, internal_name, static_cast<uint16_t>(access));
  const Local interfaces(thread, Call(thread, jdk::kListToArray, interface_list).reference);
  if (!interfaces || !proxy.AddMethodsOfObject()) return nullptr;
  for (int32_t i = 0; i < interfaces->length(); ++i) {
    if (!proxy.AddInterface(ClassOfMirror(thread, GetElement(thread, *interfaces, i))))
      return nullptr;
  }
  return proxy.Finish();
}

}  // namespace

NativeTable ProxyNatives() {
  static constexpr NativeEntry kEntries[] = {
      NativeOrJava<GenerateClassFile>(
          "java/lang/reflect/ProxyGenerator", "generateProxyClass",
          "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/util/List;I)[B", jdk::kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway

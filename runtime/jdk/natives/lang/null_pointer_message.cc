// Writes the helpful messages of NullPointerException (JEP 358), worded as on HotSpot:
//
//   Cannot read field "next" because "this.head" is null
//
// Nothing is recorded when the exception is thrown. If the message is asked for, the top frame of
// the backtrace gives the instruction that failed, and so the first half. For the second half,
// operand_origins.h finds the instruction that pushed the null, then those that pushed that one's
// operands, and so on, from which the source expression is rebuilt.
#include <optional>
#include <string>

#include "base/text.h"
#include "runtime/classfile/attributes.h"
#include "runtime/jdk/natives/lang/operand_origins.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/backtrace.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

using classfile::Bytecode;
using classfile::Instruction;

// How many fields and array elements deep an expression is spelt out.
constexpr int kMaxNesting = 5;

bool IsCall(Bytecode op) {
  return op >= Bytecode::kInvokevirtual && op <= Bytecode::kInvokeinterface;
}

// HotSpot leaves out the package of Object and String. For a parameter's type it tests only how the
// name begins (`by_prefix`), so that StringBuilder loses its package too.
std::string WithoutCommonPackage(std::string name, bool by_prefix) {
  constexpr std::string_view kPackage = "java.lang.";
  for (const std::string_view common : {"java.lang.Object", "java.lang.String"}) {
    if (by_prefix ? name.starts_with(common) : name == common) return name.substr(kPackage.size());
  }
  return name;
}

class NullExplainer {
 public:
  explicit NullExplainer(const Method& method) : method_(method), pool_(method.holder->pool()) {}

  // Empty unless the instruction can meet a null.
  std::string Explain(uint32_t bci) const {
    const Instruction failed = At(bci);
    std::string action = Action(failed);
    const std::optional<OperandOrigins> origins = FindOperandOrigins(method_, bci);
    if (action.empty() || !origins) return action;
    const size_t depth = SlotsPopped(pool_, failed) - 1;
    const std::string culprit = Expression(*origins, depth, kMaxNesting);
    if (culprit.empty()) return action;
    return Cat(action, " because ", IsCall(At(origins->At(depth)).op) ? "the return value of " : "",
               '"', culprit, "\" is null");
  }

 private:
  Instruction At(uint32_t bci) const { return classfile::Decode(method_.bytecode().code(), bci); }

  std::string Action(const Instruction& failed) const {
    const Bytecode op = failed.op;
    if (op >= Bytecode::kIaload && op <= Bytecode::kSaload) {
      return Cat("Cannot load from ", ArrayKind(op), " array");
    }
    if (op >= Bytecode::kIastore && op <= Bytecode::kSastore) {
      return Cat("Cannot store to ", ArrayKind(op), " array");
    }
    if (IsCall(op)) {
      if (op == Bytecode::kInvokestatic || pool_.Member(failed.index).name == "<init>") return {};
      return Cat("Cannot invoke \"", MethodName(failed.index), '"');
    }
    switch (op) {
      case Bytecode::kArraylength:
        return "Cannot read the array length";
      case Bytecode::kAthrow:
        return "Cannot throw exception";
      case Bytecode::kMonitorenter:
        return "Cannot enter synchronized block";
      case Bytecode::kMonitorexit:
        return "Cannot exit synchronized block";
      case Bytecode::kGetfield:
        return Cat("Cannot read field \"", pool_.Member(failed.index).name, '"');
      case Bytecode::kPutfield:
        return Cat("Cannot assign field \"", pool_.Member(failed.index).name, '"');
      default:
        return {};
    }
  }

  static std::string_view ArrayKind(Bytecode op) {
    const BasicType element = classfile::ArrayElementOf(op);
    if (element == BasicType::kByte) return "byte/boolean";
    return element == BasicType::kReference ? "object" : KeywordOf(element);
  }

  // The source text for the operand that has `depth` slots above it, or empty if that is unknown.
  // `nesting` is how many more levels of fields and arrays may be spelt out.
  std::string Expression(const OperandOrigins& origins, size_t depth, int nesting) const {
    if (nesting == 0 || origins.At(depth) == OperandOrigins::kAmbiguous) return {};
    const Instruction source = At(origins.At(depth));
    const auto operand = [&](size_t operand_depth, int allowed) {
      const std::optional<OperandOrigins> before = FindOperandOrigins(method_, source.bci);
      return before ? Expression(*before, operand_depth, allowed) : "";
    };
    const auto either = [](const std::string& text, const char* other) {
      return text.empty() ? other : text;
    };
    if (IsCall(source.op)) return MethodName(source.index);
    switch (source.op) {
      case Bytecode::kAconstNull:
        return "null";
      case Bytecode::kSipush:
        return std::to_string(source.value);
      case Bytecode::kIload:
      case Bytecode::kAload:
        return LocalName(source, !origins.MayBeWritten(source.index));
      case Bytecode::kIaload:
      case Bytecode::kAaload:
        // An index does not count as nesting, so the number of indices has a bound of its own.
        if (++subscripts_ > kMaxSubscripts) return {};
        return Cat(either(operand(1, nesting - 1), "<array>"), '[',
                   either(operand(0, nesting), "..."), ']');
      case Bytecode::kGetstatic:
        return QualifiedName(source.index);
      case Bytecode::kGetfield: {
        const std::string owner = operand(0, nesting - 1);
        return Cat(owner, owner.empty() ? "" : ".", pool_.Member(source.index).name);
      }
      default:
        return {};
    }
  }

  // Without debug information, a variable is known to hold `this` or a parameter only while it is
  // `untouched` by any store.
  std::string LocalName(const Instruction& load, bool untouched) const {
    const std::string_view name =
        LocalVariableName(pool_, method_.bytecode(), load.index, load.bci);
    if (!name.empty()) return std::string(name);
    if (untouched && load.index == 0 && !method_.is_static()) return "this";
    int slot = method_.is_static() ? 0 : 1;
    int number = 1;
    for (const std::string_view type : classfile::Parameters(method_.descriptor())) {
      if (untouched && slot == load.index) return Cat("<parameter", number, '>');
      slot += SlotCount(classfile::TypeOf(type[0]));
      ++number;
    }
    return Cat("<local", load.index, '>');
  }

  std::string QualifiedName(uint16_t member) const {
    return Cat(WithoutCommonPackage(classfile::BinaryName(pool_.Text(pool_.Owner(member))), false),
               '.', pool_.Member(member).name);
  }

  std::string MethodName(uint16_t member) const {
    std::string list;
    for (const std::string_view type : classfile::Parameters(pool_.Member(member).descriptor)) {
      list +=
          Cat(list.empty() ? "" : ", ", WithoutCommonPackage(classfile::JavaTypeName(type), true));
    }
    return Cat(QualifiedName(member), '(', list, ')');
  }

  static constexpr int kMaxSubscripts = 16;

  const Method& method_;
  const classfile::ConstantPool pool_;
  mutable int subscripts_ = 0;
};

// Empty if there is nothing to say.
std::string ExplainFailure(JavaThread& thread, Object* exception) {
  const NoSafepointScope no_safepoint(thread);
  Object* backtrace = GetField(thread, exception, jdk::kThrowableBacktrace);
  const std::span<const StackFrame> frames = FramesOfBacktrace(thread, backtrace);
  if (frames.empty() || LacksTopFrame(thread, backtrace)) return {};
  const Method& method = thread.Metadata<Method>(frames[0].method);
  return method.has_bytecode() ? NullExplainer(method).Explain(frames[0].bci) : "";
}

Object* ExtendedMessage(JavaThread& thread, Handle self) {
  const std::string message = ExplainFailure(thread, *self);
  return message.empty() ? nullptr : NewString(thread, message);
}

}  // namespace

NativeTable NullPointerNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<ExtendedMessage>(jdk::kNullPointerException, "getExtendedNPEMessage",
                              "()Ljava/lang/String;"),
  };
  return kEntries;
}

}  // namespace gangway

// The instruction set of register code, declared once. The opcodes, the sizes of instructions,
// liveness analysis, disassembly and the table of handlers are all derived from this list. A row is
//
//   V(name, (operands), (traits and relations), semantics)
//
// The operands are declared in the terms of operands.h. Registers come first, and are the
// instruction's a, b and c in that order. Out(type) is the result, In(type) is an input, and
// kPosition marks a place in the frame. The keys of the op's immediates follow, in any order.
//
// Traits, such as kPure, and relations to other ops, such as Negation, are explained in op.h. The
// order of the rows has no meaning.
//
// The semantics is a type in interp/exec, in which P stands for the collector's barrier policy.
#ifndef GANGWAY_INTERP_ISA_OP_LIST_H_
#define GANGWAY_INTERP_ISA_OP_LIST_H_

// clang-format off

// Each arithmetic op has a second form, ending in K, whose right input is an immediate.
#define GW_BINARY(V, name, T, Right, constant, type, operation, ...)                               \
  V(name, (Out(T), In(T), In(Right)), (ConstantForm{Op::k##name##K}, __VA_ARGS__),                 \
    Binary<type, operation>)                                                                       \
  V(name##K, (Out(T), In(T), constant), (kPure), BinaryConstant<type, operation>)

// The constant form cannot throw, since the translator never gives it 0 or -1.
#define GW_DIVISION(V, name, T, constant, type, operation)                                         \
  V(name, (Out(T), In(T), In(T)), (ConstantForm{Op::k##name##K}, kNeedsSite),                      \
    CheckedDivision<type, operation>)                                                              \
  V(name##K, (Out(T), In(T), constant), (kPure), BinaryConstant<type, operation>)

#define GW_INTEGER_OPS(V, X, T, constant, type)                                                    \
  GW_BINARY(V, Add##X, T, T, constant, type, Add, kPure, kCommutes)                                \
  GW_BINARY(V, Sub##X, T, T, constant, type, Subtract, kPure)                                      \
  GW_BINARY(V, Mul##X, T, T, constant, type, Multiply, kPure, kCommutes)                           \
  GW_BINARY(V, And##X, T, T, constant, type, And, kPure, kCommutes)                                \
  GW_BINARY(V, Or##X, T, T, constant, type, Or, kPure, kCommutes)                                  \
  GW_BINARY(V, Xor##X, T, T, constant, type, Xor, kPure, kCommutes)                                \
  GW_BINARY(V, Shl##X, T, kInt, constant, type, ShiftLeft, kPure)                                  \
  GW_BINARY(V, Shr##X, T, kInt, constant, type, ShiftRight, kPure)                                 \
  GW_BINARY(V, Ushr##X, T, kInt, constant, type, ShiftRightUnsigned, kPure)                        \
  GW_BINARY(V, Min##X, T, T, constant, type, Minimum, kPure, kCommutes)                            \
  GW_BINARY(V, Max##X, T, T, constant, type, Maximum, kPure, kCommutes)                            \
  GW_DIVISION(V, Div##X, T, constant, type, Divide)                                                \
  GW_DIVISION(V, Rem##X, T, constant, type, Remainder)                                             \
  V(Neg##X, (Out(T), In(T)), (kPure), Unary<type, Negate>)

// The two comparisons differ in what they give for NaN.
#define GW_FLOAT_OPS(V, X, T, constant, type)                                                      \
  GW_BINARY(V, Add##X, T, T, constant, type, Add, kPure, kCommutes)                                \
  GW_BINARY(V, Sub##X, T, T, constant, type, Subtract, kPure)                                      \
  GW_BINARY(V, Mul##X, T, T, constant, type, Multiply, kPure, kCommutes)                           \
  GW_BINARY(V, Div##X, T, T, constant, type, Divide, kPure)                                        \
  GW_BINARY(V, Rem##X, T, T, constant, type, Remainder, kPure)                                     \
  V(Neg##X, (Out(T), In(T)), (kPure), Unary<type, Negate>)                                         \
  V(CompareLow##X, (Out(kInt), In(T), In(T)), (kPure), Binary<type, Compare<-1>>)                  \
  V(CompareHigh##X, (Out(kInt), In(T), In(T)), (kPure), Binary<type, Compare<1>>)

// The three places that can be accessed. Each macro takes the operand that holds the value.
#define GW_FIELD_OPERANDS(value) (value, In(kRef), kFieldOffset)
#define GW_STATIC_OPERANDS(value) (value, kFieldOffset, kRoot)
#define GW_ELEMENT_OPERANDS(value) (value, In(kRef), In(kInt))
#define GW_FIELD_SEMANTICS(action) OnField<action>
#define GW_STATIC_SEMANTICS(action) OnStatic<P, action>
#define GW_ELEMENT_SEMANTICS(action) OnElement<action>

// Declares the op of one Access for one Storage.
#define GW_ACCESS_OP(V, storage, T, type, name, place, Direction, action, ...)                     \
  V(name##storage, GW_##place##_OPERANDS(Direction(T)),                                            \
    (Accesses{Access::k##name, Storage::k##storage} __VA_OPT__(,) __VA_ARGS__),                    \
    GW_##place##_SEMANTICS(action<type>))

#define GW_ACCESS_OPS(V, ...)                                                                      \
  GW_ACCESS_OP(V, Boolean, kInt, Boolean, __VA_ARGS__)                                             \
  GW_ACCESS_OP(V, Byte, kInt, Primitive<int8_t>, __VA_ARGS__)                                      \
  GW_ACCESS_OP(V, Char, kInt, Primitive<char16_t>, __VA_ARGS__)                                    \
  GW_ACCESS_OP(V, Short, kInt, Primitive<int16_t>, __VA_ARGS__)                                    \
  GW_ACCESS_OP(V, 32, kIntOrFloat, Primitive<int32_t>, __VA_ARGS__)                                \
  GW_ACCESS_OP(V, 64, kLongOrDouble, Primitive<int64_t>, __VA_ARGS__)                              \
  GW_ACCESS_OP(V, Ref, kRef, Reference<P>, __VA_ARGS__)

// Declares four ops: a branch, its negation, and each of those as the back edge of a loop.
#define GW_BRANCH(V, name, negation, operands, ...)                                                \
  V(name, operands, (Negation{Op::k##negation}, PollingForm{Op::kLoop##name}),                     \
    Branch<__VA_ARGS__, true>)                                                                     \
  V(negation, operands, (Negation{Op::k##name}, PollingForm{Op::kLoop##negation}),                 \
    Branch<__VA_ARGS__, false>)                                                                    \
  V(Loop##name, operands, (Negation{Op::kLoop##negation}, kNeedsSite), Loop<__VA_ARGS__, true>)    \
  V(Loop##negation, operands, (Negation{Op::kLoop##name}, kNeedsSite), Loop<__VA_ARGS__, false>)

// The branches that a first translation can have. They have room for a profile.
#define GW_COUNTED(...) (__VA_ARGS__, kTarget, kTakenCount, kPassedCount)
#define GW_COMPARISON(V, name, negation, inputs, ...)                                              \
  GW_BRANCH(V, name, negation, GW_COUNTED inputs, __VA_ARGS__)

// Declares one way to test an object's type as a cast, as an instanceof and as a branch. All ways
// have the same operands, since linking picks one for an instruction that is already laid out.
#define GW_TYPE_TEST(V, cast, test, branch, negation)                                              \
  V(cast, (kNoResult, In(kRef), kClassId, kClassDepth), (kNeedsSite), CheckCast<test>)             \
  V(test, (Out(kInt), In(kRef), kClassId, kClassDepth), (kPure, BranchForm{Op::k##branch}),        \
    InstanceOf<test>)                                                                              \
  GW_BRANCH(V, branch, negation, (In(kRef), kClassId, kClassDepth, kTarget), TestObject<test>)

// The operands of a call are its result, the place where the callee's frame begins, the place of
// its first argument, and then immediates.
#define GW_CALL_OPERANDS(...) (Out(kAny), kPosition, __VA_ARGS__)
#define GW_CACHED_CALL_OPERANDS                                                                    \
  GW_CALL_OPERANDS(kReceiver, kCallee, kInlineCache, kCacheMisses, kCacheTable)

#define GW_OPS(V)                                                                                  \
  GW_COMPARISON(V, IfEq, IfNe, (In(kInt), In(kInt)), Test<int32_t, Equal>)                         \
  GW_COMPARISON(V, IfLt, IfGe, (In(kInt), In(kInt)), Test<int32_t, Less>)                          \
  GW_COMPARISON(V, IfEqK, IfNeK, (In(kInt), kConstant32), TestConstant<int32_t, Equal>)            \
  GW_COMPARISON(V, IfLtK, IfGeK, (In(kInt), kConstant32), TestConstant<int32_t, Less>)             \
  GW_COMPARISON(V, IfEqL, IfNeL, (In(kLong), In(kLong)), Test<int64_t, Equal>)                     \
  GW_COMPARISON(V, IfLtL, IfGeL, (In(kLong), In(kLong)), Test<int64_t, Less>)                      \
  /* These two extend their constant by its sign. */                                               \
  GW_COMPARISON(V, IfEqLK, IfNeLK, (In(kLong), kConstant32), TestConstant<int64_t, Equal>)         \
  GW_COMPARISON(V, IfLtLK, IfGeLK, (In(kLong), kConstant32), TestConstant<int64_t, Less>)          \
  GW_COMPARISON(V, IfEqF, IfNeF, (In(kFloat), In(kFloat)), Test<float, Equal>)                     \
  GW_COMPARISON(V, IfLtF, IfNotLtF, (In(kFloat), In(kFloat)), Test<float, Less>)                   \
  GW_COMPARISON(V, IfLeF, IfNotLeF, (In(kFloat), In(kFloat)), Test<float, LessOrEqual>)            \
  GW_COMPARISON(V, IfEqD, IfNeD, (In(kDouble), In(kDouble)), Test<double, Equal>)                  \
  GW_COMPARISON(V, IfLtD, IfNotLtD, (In(kDouble), In(kDouble)), Test<double, Less>)                \
  GW_COMPARISON(V, IfLeD, IfNotLeD, (In(kDouble), In(kDouble)), Test<double, LessOrEqual>)         \
  GW_COMPARISON(V, IfSame, IfNotSame, (In(kRef), In(kRef)), Test<int64_t, Equal>)                  \
  GW_COMPARISON(V, IfNull, IfNotNull, (In(kRef)), IsNull)                                          \
  /* The guards of inlined calls. Null has no class and selects no method. */                      \
  GW_BRANCH(V, IfClass, IfNotClass, (In(kRef), kExpectedClass, kTarget), TestObject<IsOfClass>)    \
  GW_BRANCH(V, IfSelects, IfNotSelects, (In(kRef), kExpectedMethod, kVtableIndex, kTarget),        \
            TestObject<Selects>)                                                                   \
  V(Jump, (kTarget), (kNoFallThrough, PollingForm{Op::kLoop}), Branch<Always, true>)               \
  V(Loop, (kTarget), (kNoFallThrough, kNeedsSite), Loop<Always, true>)                             \
  V(TableSwitch, (In(kInt), kFirstKey, kCaseCount, kTarget), (kNoFallThrough, kSwitches),          \
    TableSwitch)                                                                                   \
  V(LookupSwitch, (In(kInt), kCaseCount, kTarget), (kNoFallThrough, kSwitches), LookupSwitch)      \
                                                                                                   \
  V(Nop, (), (), Nop)                                                                              \
  /* Its only effect is that its input stays in the reference maps up to here. */                  \
  V(KeepAlive, (In(kRef)), (), Nop)                                                                \
  V(Move, (Out(kAny), In(kAny)), (kPure), Move)                                                    \
  /* It extends its constant with zeros, and so also makes null and small longs. */                \
  V(Const, (Out(kAny), kConstant32), (kPure), Constant<uint32_t>)                                  \
  V(ConstWide, (Out(kPrimitive), kConstant64), (kPure), Constant<uint64_t>)                        \
  V(LoadRoot, (Out(kRef), kRoot), (kPure), LoadRoot<P>)                                            \
                                                                                                   \
  GW_INTEGER_OPS(V, I, kInt, kConstant32, int32_t)                                                 \
  GW_INTEGER_OPS(V, L, kLong, kConstant64, int64_t)                                                \
  GW_FLOAT_OPS(V, F, kFloat, kConstant32, float)                                                   \
  GW_FLOAT_OPS(V, D, kDouble, kConstant64, double)                                                 \
  V(CompareL, (Out(kInt), In(kLong), In(kLong)), (kPure), Binary<int64_t, Compare<0>>)             \
  V(SqrtD, (Out(kDouble), In(kDouble)), (kPure), Unary<double, SquareRoot>)                        \
  V(IToL, (Out(kLong), In(kInt)), (kPure), Unary<int32_t, Convert<int64_t>>)                       \
  V(LToI, (Out(kInt), In(kLong)), (kPure), Unary<int64_t, Convert<int32_t>>)                       \
  V(IToF, (Out(kFloat), In(kInt)), (kPure), Unary<int32_t, Convert<float>>)                        \
  V(IToD, (Out(kDouble), In(kInt)), (kPure), Unary<int32_t, Convert<double>>)                      \
  V(LToF, (Out(kFloat), In(kLong)), (kPure), Unary<int64_t, Convert<float>>)                       \
  V(LToD, (Out(kDouble), In(kLong)), (kPure), Unary<int64_t, Convert<double>>)                     \
  V(FToI, (Out(kInt), In(kFloat)), (kPure), Unary<float, Convert<int32_t>>)                        \
  V(FToL, (Out(kLong), In(kFloat)), (kPure), Unary<float, Convert<int64_t>>)                       \
  V(FToD, (Out(kDouble), In(kFloat)), (kPure), Unary<float, Convert<double>>)                      \
  V(DToI, (Out(kInt), In(kDouble)), (kPure), Unary<double, Convert<int32_t>>)                      \
  V(DToL, (Out(kLong), In(kDouble)), (kPure), Unary<double, Convert<int64_t>>)                     \
  V(DToF, (Out(kFloat), In(kDouble)), (kPure), Unary<double, Convert<float>>)                      \
  V(IToByte, (Out(kInt), In(kInt)), (kPure), Unary<int32_t, Convert<int8_t>>)                      \
  V(IToChar, (Out(kInt), In(kInt)), (kPure), Unary<int32_t, Convert<char16_t>>)                    \
  V(IToShort, (Out(kInt), In(kInt)), (kPure), Unary<int32_t, Convert<int16_t>>)                    \
                                                                                                   \
  GW_ACCESS_OPS(V, GetField, FIELD, Out, Load, kNeedsSite)                                         \
  GW_ACCESS_OPS(V, PutField, FIELD, In, Store, kNeedsSite)                                         \
  GW_ACCESS_OPS(V, PutVolatile, FIELD, In, StoreVolatile, kNeedsSite)                              \
  GW_ACCESS_OPS(V, GetStatic, STATIC, Out, Load, kPure)                                            \
  GW_ACCESS_OPS(V, PutStatic, STATIC, In, Store)                                                   \
  GW_ACCESS_OPS(V, PutVolatileStatic, STATIC, In, StoreVolatile)                                   \
  GW_ACCESS_OPS(V, GetElement, ELEMENT, Out, Load, kNeedsSite)                                     \
  GW_ACCESS_OPS(V, PutElement, ELEMENT, In, StoreElement, kNeedsSite)                              \
  V(ArrayLength, (Out(kInt), In(kRef)), (kNeedsSite), ArrayLength)                                 \
  V(NullCheck, (kNoResult, In(kRef)), (kNeedsSite), NullCheck)                                     \
  GW_TYPE_TEST(V, CastToClass, IsSubclass, IfSubclass, IfNotSubclass)                              \
  GW_TYPE_TEST(V, CastToInterface, Implements, IfImplements, IfNotImplements)                      \
  GW_TYPE_TEST(V, CastToType, IsSubtype, IfSubtype, IfNotSubtype)                                  \
  V(New, (Out(kRef), kClassId, kObjectSize), (kNeedsSite), New)                                    \
  V(NewArray, (Out(kRef), In(kInt), kClassId), (kNeedsSite), NewArray)                             \
  /* The lengths lie as the arguments of a call do. */                                             \
  V(NewMultiArray, (Out(kRef), kPosition, kPosition, kMultiArrayClass), (kNeedsSite),              \
    Cold<NewMultiArraySlowly>)                                                                     \
  V(MonitorEnter, (kNoResult, In(kRef)), (kNeedsSite),                                             \
    Monitor<TryEnterMonitor, EnterMonitorSlowly>)                                                  \
  V(MonitorExit, (kNoResult, In(kRef)), (kNeedsSite), Monitor<TryExitMonitor, ExitMonitorSlowly>)  \
  V(Throw, (kNoResult, In(kRef)), (kNeedsSite, kNoFallThrough), ThrowObject)                       \
  /* Begins every exception handler, by taking the pending exception. */                           \
  V(Catch, (Out(kRef)), (), Catch)                                                                 \
                                                                                                   \
  /* A call whose name ends in Checked first tests its receiver for null. */                       \
  V(Call, GW_CALL_OPERANDS(kPosition, kCallee, kCalleeCode), (kCalls, kDirect, kNeedsSite),        \
    CallDirect<false>)                                                                             \
  V(CallChecked, GW_CALL_OPERANDS(kReceiver, kCallee, kCalleeCode), (kCalls, kDirect, kNeedsSite), \
    CallDirect<true>)                                                                              \
  V(CallLeaf, GW_CALL_OPERANDS(kPosition, kCallee, kLeafFunction), (kCalls, kDirect, kNeedsSite),  \
    CallLeaf<false>)                                                                               \
  V(CallLeafChecked, GW_CALL_OPERANDS(kReceiver, kCallee, kLeafFunction),                          \
    (kCalls, kDirect, kNeedsSite), CallLeaf<true>)                                                 \
  V(CallNative, GW_CALL_OPERANDS(kPosition, kCallee, kCalleeCode), (kCalls, kDirect, kNeedsSite),  \
    CallNative)                                                                                    \
  V(CallVirtual, GW_CACHED_CALL_OPERANDS, (kCalls, kNeedsSite), CallDispatched)                    \
  V(CallInterface, GW_CACHED_CALL_OPERANDS, (kCalls, kNeedsSite), CallDispatched)                  \
  V(CallWithAppendix, GW_CALL_OPERANDS(kPosition, kCalleeCode, kAppendix),                         \
    (kCalls, kNeedsSite), CallWithAppendix<P>)                                                     \
  V(CallHandle, GW_CALL_OPERANDS(kReceiver), (kCalls, kNeedsSite), CallHandle<P>)                  \
  V(CallMember, GW_CALL_OPERANDS(kPosition), (kCalls, kNeedsSite), CallMember<false>)              \
  V(CallVirtualMember, GW_CALL_OPERANDS(kPosition), (kCalls, kNeedsSite), CallMember<true>)        \
  /* These two pass the running method's own arguments to C++. */                                  \
  V(Native, GW_CALL_OPERANDS(kPosition, kNativeFunction, kNativeData), (kNeedsSite), Native)       \
  V(TryLeaf, (kNoResult, kPosition, kPosition, kLeafFunction), (), TryLeaf)                        \
  V(Return, (In(kPrimitive)), (kReturns, kNoFallThrough), Return<FromRegister>)                    \
  V(ReturnRef, (In(kRef)), (kReturns, kNoFallThrough), Return<FromRegister>)                       \
  V(ReturnBoolean, (In(kInt)), (kReturns, kNoFallThrough), Return<FromLowBit>)                     \
  V(ReturnK, (kConstant32), (kReturns, kNoFallThrough), Return<FromConstant>)                      \
  V(ReturnVoid, (), (kReturns, kNoFallThrough), Return<void>)                                      \
                                                                                                   \
  V(CountHold, (In(kPrimitive), In(kPrimitive), kHoldEffect), (), CountHold)                       \
  /* The position is the end of the frame. */                                                      \
  V(CheckStack, (kPosition), (kNeedsSite), CheckStack)                                             \
  V(Count, (kCountdown), (), Count)                                                                \
  /* It takes the place of Count in code that gathers a profile for the upper tier. */             \
  V(Heat, (kHeatCount, kNextReport), (kNeedsSite), Heat)                                           \
  /* The handlers of these two are put in the place of other instructions' handlers. */            \
  V(Link, (), (kNeedsSite), Cold<LinkAndRun>)                                                      \
  V(Migrate, (), (kNeedsSite), Cold<MoveToNewerCode>)                                              \
  V(Exit, (), (kNoFallThrough), Exit)
// clang-format on

#endif  // GANGWAY_INTERP_ISA_OP_LIST_H_

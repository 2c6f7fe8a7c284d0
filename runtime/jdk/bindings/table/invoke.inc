// java.lang.invoke, and what the code that runtime/jdk/invoke generates refers to.

// The signature-polymorphic methods are listed with the descriptor that they are declared with.
#define GW_POLYMORPHIC "([Ljava/lang/Object;)Ljava/lang/Object;"
GW_CLASS(MethodHandle, "java/lang/invoke/MethodHandle")
GW_FIELD(MethodHandle, Form, "form", "Ljava/lang/invoke/LambdaForm;")
GW_FIELD(MethodHandle, Type, "type", "Ljava/lang/invoke/MethodType;")
GW_METHOD(MethodHandle, Invoke, "invoke", GW_POLYMORPHIC)
GW_METHOD(MethodHandle, InvokeExact, "invokeExact", GW_POLYMORPHIC)
GW_METHOD(MethodHandle, InvokeBasic, "invokeBasic", GW_POLYMORPHIC)
GW_STATIC_METHOD(MethodHandle, LinkToStatic, "linkToStatic", GW_POLYMORPHIC)
GW_STATIC_METHOD(MethodHandle, LinkToSpecial, "linkToSpecial", GW_POLYMORPHIC)
GW_STATIC_METHOD(MethodHandle, LinkToVirtual, "linkToVirtual", GW_POLYMORPHIC)
GW_STATIC_METHOD(MethodHandle, LinkToInterface, "linkToInterface", GW_POLYMORPHIC)
#undef GW_POLYMORPHIC
GW_CLASS(DirectMethodHandle, "java/lang/invoke/DirectMethodHandle")
GW_FIELD(DirectMethodHandle, Member, "member", "Ljava/lang/invoke/MemberName;")
GW_CLASS(LambdaForm, "java/lang/invoke/LambdaForm")
GW_FIELD(LambdaForm, Entry, "vmentry", "Ljava/lang/invoke/MemberName;")
GW_CLASS(MemberName, "java/lang/invoke/MemberName")
GW_FIELD(MemberName, Class, "clazz", "Ljava/lang/Class;")
GW_FIELD(MemberName, Name, "name", "Ljava/lang/String;")
GW_FIELD(MemberName, Type, "type", "Ljava/lang/Object;")
GW_FIELD(MemberName, Flags, "flags", "I")
GW_INJECTED_FIELD(MemberName, Target, "vmTarget", "I")
GW_CLASS(MethodType, "java/lang/invoke/MethodType")
GW_FIELD(MethodType, Parameters, "ptypes", "[Ljava/lang/Class;")
GW_FIELD(MethodType, Result, "rtype", "Ljava/lang/Class;")
GW_CLASS(CallSite, "java/lang/invoke/CallSite")
GW_FIELD(CallSite, Target, "target", "Ljava/lang/invoke/MethodHandle;")

// The upcalls, by which the VM asks the library to link.
GW_CLASS(MethodHandleNatives, "java/lang/invoke/MethodHandleNatives")
GW_STATIC_METHOD(MethodHandleNatives, FindMethodType, "findMethodHandleType",
                 "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;")
GW_STATIC_METHOD(MethodHandleNatives, LinkHandleConstant, "linkMethodHandleConstant",
                 "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
                 "Ljava/lang/invoke/MethodHandle;")
GW_STATIC_METHOD(MethodHandleNatives, LinkDynamicConstant, "linkDynamicConstant",
                 "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                 "Ljava/lang/Object;)Ljava/lang/Object;", kOnlyIn25)
GW_STATIC_METHOD(MethodHandleNatives, LinkDynamicConstantAt, "linkDynamicConstant",
                 "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                 "Ljava/lang/Object;)Ljava/lang/Object;", kOnlyIn17)
GW_STATIC_METHOD(MethodHandleNatives, LinkCallSite, "linkCallSite",
                 "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                 "Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;", kOnlyIn25)
GW_STATIC_METHOD(MethodHandleNatives, LinkCallSiteAt, "linkCallSite",
                 "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                 "Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;", kOnlyIn17)
GW_STATIC_METHOD(MethodHandleNatives, LinkMethod, "linkMethod",
                 "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
                 "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;")

// The bootstrap methods that have a short cut.
#define GW_LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
GW_CLASS(LambdaMetafactory, "java/lang/invoke/LambdaMetafactory")
GW_STATIC_METHOD(LambdaMetafactory, Metafactory, "metafactory",
                 GW_LOOKUP_AND_NAME "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;"
                 "Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)"
                 "Ljava/lang/invoke/CallSite;")
GW_STATIC_METHOD(LambdaMetafactory, AltMetafactory, "altMetafactory",
                 GW_LOOKUP_AND_NAME "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)"
                 "Ljava/lang/invoke/CallSite;")
GW_CLASS(StringConcatFactory, "java/lang/invoke/StringConcatFactory")
GW_STATIC_METHOD(StringConcatFactory, WithConstants, "makeConcatWithConstants",
                 GW_LOOKUP_AND_NAME "Ljava/lang/invoke/MethodType;Ljava/lang/String;"
                 "[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;")
GW_CLASS(ObjectMethods, "java/lang/runtime/ObjectMethods")
GW_STATIC_METHOD(ObjectMethods, Bootstrap, "bootstrap",
                 GW_LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;"
                 "Ljava/lang/String;[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;")
GW_CLASS(SwitchBootstraps, "java/lang/runtime/SwitchBootstraps")
#define GW_SWITCH GW_LOOKUP_AND_NAME "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)" \
                  "Ljava/lang/invoke/CallSite;"
GW_STATIC_METHOD(SwitchBootstraps, TypeSwitch, "typeSwitch", GW_SWITCH)
GW_STATIC_METHOD(SwitchBootstraps, EnumSwitch, "enumSwitch", GW_SWITCH)
#undef GW_SWITCH

// How a switch's label names a constant of an enum, and how that constant is recognised.
GW_CLASS(ConstantBootstraps, "java/lang/invoke/ConstantBootstraps")
GW_STATIC_METHOD(ConstantBootstraps, Invoke, "invoke",
                 GW_LOOKUP_AND_NAME "Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;"
                 "[Ljava/lang/Object;)Ljava/lang/Object;")
GW_CLASS(ClassDesc, "java/lang/constant/ClassDesc")
GW_STATIC_METHOD(ClassDesc, Of, "of", "(Ljava/lang/String;)Ljava/lang/constant/ClassDesc;")
GW_CLASS(EnumDesc, "java/lang/Enum$EnumDesc")
GW_STATIC_METHOD(EnumDesc, Of, "of",
                 "(Ljava/lang/constant/ClassDesc;Ljava/lang/String;)Ljava/lang/Enum$EnumDesc;")
GW_CLASS(Enum, "java/lang/Enum")
GW_FIELD(Enum, Name, "name", "Ljava/lang/String;")
GW_FIELD(Enum, Ordinal, "ordinal", "I")
#undef GW_LOOKUP_AND_NAME

// VarHandle and its access modes.
GW_CLASS(VarHandle, "java/lang/invoke/VarHandle")
GW_FIELD(VarHandle, Exact, "exact", "Z")
#define GW_ACCESS_MODE(Mode, name, result) \
  GW_METHOD(VarHandle, Mode, name, "([Ljava/lang/Object;)" result)
#define GW_UPDATE_MODES(Mode, name)                                   \
  GW_ACCESS_MODE(Mode, name, "Ljava/lang/Object;")                    \
  GW_ACCESS_MODE(Mode##Acquire, name "Acquire", "Ljava/lang/Object;") \
  GW_ACCESS_MODE(Mode##Release, name "Release", "Ljava/lang/Object;")
GW_ACCESS_MODE(Get, "get", "Ljava/lang/Object;")
GW_ACCESS_MODE(GetVolatile, "getVolatile", "Ljava/lang/Object;")
GW_ACCESS_MODE(GetAcquire, "getAcquire", "Ljava/lang/Object;")
GW_ACCESS_MODE(GetOpaque, "getOpaque", "Ljava/lang/Object;")
GW_ACCESS_MODE(Set, "set", "V")
GW_ACCESS_MODE(SetVolatile, "setVolatile", "V")
GW_ACCESS_MODE(SetRelease, "setRelease", "V")
GW_ACCESS_MODE(SetOpaque, "setOpaque", "V")
GW_ACCESS_MODE(CompareAndSet, "compareAndSet", "Z")
GW_ACCESS_MODE(WeakCompareAndSet, "weakCompareAndSet", "Z")
GW_ACCESS_MODE(WeakCompareAndSetPlain, "weakCompareAndSetPlain", "Z")
GW_ACCESS_MODE(WeakCompareAndSetAcquire, "weakCompareAndSetAcquire", "Z")
GW_ACCESS_MODE(WeakCompareAndSetRelease, "weakCompareAndSetRelease", "Z")
GW_UPDATE_MODES(CompareAndExchange, "compareAndExchange")
GW_UPDATE_MODES(GetAndSet, "getAndSet")
GW_UPDATE_MODES(GetAndAdd, "getAndAdd")
GW_UPDATE_MODES(GetAndBitwiseOr, "getAndBitwiseOr")
GW_UPDATE_MODES(GetAndBitwiseAnd, "getAndBitwiseAnd")
GW_UPDATE_MODES(GetAndBitwiseXor, "getAndBitwiseXor")
#undef GW_UPDATE_MODES
#undef GW_ACCESS_MODE

// The classes of the handles that have a short cut. A writable one extends the read-only one.
#define GW_VAR_HANDLES(Type)                                                                     \
  GW_CLASS(ReadOnly##Type##Handle, "java/lang/invoke/VarHandle" #Type "s$FieldInstanceReadOnly") \
  GW_FIELD(ReadOnly##Type##Handle, Offset, "fieldOffset", "J")                                   \
  GW_FIELD(ReadOnly##Type##Handle, ReceiverType, "receiverType", "Ljava/lang/Class;")            \
  GW_CLASS(Type##FieldHandle, "java/lang/invoke/VarHandle" #Type "s$FieldInstanceReadWrite")     \
  GW_CLASS(Type##ArrayHandle, "java/lang/invoke/VarHandle" #Type "s$Array")
GW_VAR_HANDLES(Int)
GW_VAR_HANDLES(Long)
GW_VAR_HANDLES(Reference)
#undef GW_VAR_HANDLES
GW_FIELD(ReadOnlyReferenceHandle, FieldType, "fieldType", "Ljava/lang/Class;")
GW_FIELD(ReferenceArrayHandle, ArrayType, "arrayType", "Ljava/lang/Class;")

// What a lambda's class refers to.
GW_CLASS(SerializedLambda, "java/lang/invoke/SerializedLambda")
GW_CONSTRUCTOR(SerializedLambda, Of,
               "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I"
               "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
               "[Ljava/lang/Object;)V")
GW_CLASS(NotSerializableException, "java/io/NotSerializableException")
GW_CONSTRUCTOR(NotSerializableException, WithMessage, "(Ljava/lang/String;)V")
GW_VIRTUAL_METHOD(Boolean, Unbox, "booleanValue", "()Z")
GW_VIRTUAL_METHOD(Character, Unbox, "charValue", "()C")
GW_CLASS(Number, "java/lang/Number")
#define GW_UNBOX_NUMBER(Box, name, descriptor)    \
  GW_VIRTUAL_METHOD(Box, Unbox, name, descriptor) \
  GW_VIRTUAL_METHOD(Number, To##Box, name, descriptor)
GW_UNBOX_NUMBER(Byte, "byteValue", "()B")
GW_UNBOX_NUMBER(Short, "shortValue", "()S")
GW_UNBOX_NUMBER(Integer, "intValue", "()I")
GW_UNBOX_NUMBER(Long, "longValue", "()J")
GW_UNBOX_NUMBER(Float, "floatValue", "()F")
GW_UNBOX_NUMBER(Double, "doubleValue", "()D")
#undef GW_UNBOX_NUMBER

// What concatenation calls.
GW_CLASS(StringConcatHelper, "java/lang/StringConcatHelper")
GW_STATIC_METHOD(StringConcatHelper, StringOf, "stringOf", "(Ljava/lang/Object;)Ljava/lang/String;")
GW_STATIC_METHOD(Float, ToString, "toString", "(F)Ljava/lang/String;")
GW_STATIC_METHOD(Double, ToString, "toString", "(D)Ljava/lang/String;")

// What a record's equals, hashCode and toString refer to.
GW_CLASS(Objects, "java/util/Objects")
GW_STATIC_METHOD(Objects, Equals, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z")
GW_STATIC_METHOD(Objects, HashCode, "hashCode", "(Ljava/lang/Object;)I")
GW_STATIC_METHOD(Float, Compare, "compare", "(FF)I")
GW_STATIC_METHOD(Double, Compare, "compare", "(DD)I")
GW_STATIC_METHOD(Boolean, HashCode, "hashCode", "(Z)I")
GW_STATIC_METHOD(Long, HashCode, "hashCode", "(J)I")
GW_STATIC_METHOD(Float, HashCode, "hashCode", "(F)I")
GW_STATIC_METHOD(Double, HashCode, "hashCode", "(D)I")
GW_METHOD(Class, GetSimpleName, "getSimpleName", "()Ljava/lang/String;")
GW_CLASS(StringBuilder, "java/lang/StringBuilder")
GW_CONSTRUCTOR(StringBuilder, Empty, "()V")
GW_VIRTUAL_METHOD(StringBuilder, ToString, "toString", "()Ljava/lang/String;")
#define GW_APPEND(Type, descriptor)                        \
  GW_VIRTUAL_METHOD(StringBuilder, Append##Type, "append", \
                    "(" descriptor ")Ljava/lang/StringBuilder;")
GW_APPEND(Boolean, "Z")
GW_APPEND(Char, "C")
GW_APPEND(Int, "I")
GW_APPEND(Long, "J")
GW_APPEND(Float, "F")
GW_APPEND(Double, "D")
GW_APPEND(Object, "Ljava/lang/Object;")
GW_APPEND(String, "Ljava/lang/String;")
#undef GW_APPEND

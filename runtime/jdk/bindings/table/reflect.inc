// Reflection, and the natives that ask who is calling.

// Field, Method and Constructor each declare these fields for themselves.
#define GW_REFLECTED(Type)                                     \
  GW_CLASS(Type, "java/lang/reflect/" #Type)                   \
  GW_FIELD(Type, Class, "clazz", "Ljava/lang/Class;")          \
  GW_FIELD(Type, Slot, "slot", "I")                            \
  GW_FIELD(Type, Modifiers, "modifiers", "I")                  \
  GW_FIELD(Type, Signature, "signature", "Ljava/lang/String;") \
  GW_FIELD(Type, Annotations, "annotations", "[B")
#define GW_EXECUTABLE(Type)                                          \
  GW_REFLECTED(Type)                                                 \
  GW_FIELD(Type, Parameters, "parameterTypes", "[Ljava/lang/Class;") \
  GW_FIELD(Type, Exceptions, "exceptionTypes", "[Ljava/lang/Class;") \
  GW_FIELD(Type, ParameterAnnotations, "parameterAnnotations", "[B")
GW_REFLECTED(Field)
GW_FIELD(Field, Name, "name", "Ljava/lang/String;")
GW_FIELD(Field, Type, "type", "Ljava/lang/Class;")
GW_FIELD(Field, TrustedFinal, "trustedFinal", "Z")
GW_EXECUTABLE(Method)
GW_FIELD(Method, Name, "name", "Ljava/lang/String;")
GW_FIELD(Method, ReturnType, "returnType", "Ljava/lang/Class;")
GW_FIELD(Method, AnnotationDefault, "annotationDefault", "[B")
GW_METHOD(Method, Invoke, "invoke", "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;")
GW_EXECUTABLE(Constructor)
#undef GW_EXECUTABLE
#undef GW_REFLECTED

GW_CLASS(Parameter, "java/lang/reflect/Parameter")
GW_CONSTRUCTOR(Parameter, Named, "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V")
GW_CLASS(Record, "java/lang/Record")
GW_CLASS(RecordComponent, "java/lang/reflect/RecordComponent")
GW_FIELD(RecordComponent, Class, "clazz", "Ljava/lang/Class;")
GW_FIELD(RecordComponent, Name, "name", "Ljava/lang/String;")
GW_FIELD(RecordComponent, Type, "type", "Ljava/lang/Class;")
GW_FIELD(RecordComponent, Accessor, "accessor", "Ljava/lang/reflect/Method;")
GW_FIELD(RecordComponent, Signature, "signature", "Ljava/lang/String;")
GW_FIELD(RecordComponent, Annotations, "annotations", "[B")
GW_FIELD(RecordComponent, TypeAnnotations, "typeAnnotations", "[B")
GW_CLASS(ConstantPool, "jdk/internal/reflect/ConstantPool")
GW_FIELD(ConstantPool, Owner, "constantPoolOop", "Ljava/lang/Object;")
GW_CLASS(InvocationTargetException, "java/lang/reflect/InvocationTargetException")
GW_CONSTRUCTOR(InvocationTargetException, WithCause, "(Ljava/lang/Throwable;)V")
GW_CLASS(MethodAccessorImpl, "jdk/internal/reflect/MethodAccessorImpl")
GW_CLASS(ConstructorAccessorImpl, "jdk/internal/reflect/ConstructorAccessorImpl")

// The accessors that reach a member through method handles, and what the code of those refers to.
#define GW_HANDLE "Ljava/lang/invoke/MethodHandle;"
GW_CLASS(HandleMethodAccessor, "jdk/internal/reflect/DirectMethodHandleAccessor", kOnlyIn25)
GW_CLASS(HandleConstructorAccessor, "jdk/internal/reflect/DirectConstructorHandleAccessor",
         kOnlyIn25)
GW_CONSTRUCTOR(HandleConstructorAccessor, Of, "(Ljava/lang/reflect/Constructor;" GW_HANDLE ")V")
GW_CLASS(HandleFieldAccessor, "jdk/internal/reflect/MethodHandleFieldAccessorImpl", kOnlyIn25)
GW_CONSTRUCTOR(HandleFieldAccessor, Of, "(Ljava/lang/reflect/Field;" GW_HANDLE GW_HANDLE "ZZ)V")
#undef GW_HANDLE
GW_CLASS(ObjectFieldAccessor, "jdk/internal/reflect/MethodHandleObjectFieldAccessorImpl", kOnlyIn25)
GW_CLASS(ValueConversions, "sun/invoke/util/ValueConversions")
#define GW_PRIMITIVE(Box, descriptor)                                                         \
  GW_CLASS(Box##FieldAccessor, "jdk/internal/reflect/MethodHandle" #Box "FieldAccessorImpl",  \
           kOnlyIn25)                                                                         \
  GW_STATIC_METHOD(ValueConversions, To##Box, "unbox" #Box, "(Ljava/lang/Object;Z)" descriptor) \
  GW_STATIC_FIELD(Box, Type, "TYPE", "Ljava/lang/Class;")
GW_PRIMITIVE(Boolean, "Z")
GW_PRIMITIVE(Byte, "B")
GW_PRIMITIVE(Character, "C")
GW_PRIMITIVE(Short, "S")
GW_PRIMITIVE(Integer, "I")
GW_PRIMITIVE(Long, "J")
GW_PRIMITIVE(Float, "F")
GW_PRIMITIVE(Double, "D")
#undef GW_PRIMITIVE
GW_METHOD(Class, Cast, "cast", "(Ljava/lang/Object;)Ljava/lang/Object;")
GW_CLASS(InternalUnsafe, "jdk/internal/misc/Unsafe")
GW_STATIC_METHOD(InternalUnsafe, Get, "getUnsafe", "()Ljdk/internal/misc/Unsafe;")
GW_METHOD(InternalUnsafe, Allocate, "allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;")

// What a proxy's class is made from, and refers to.
GW_CLASS(List, "java/util/List")
GW_VIRTUAL_METHOD(List, ToArray, "toArray", "()[Ljava/lang/Object;")
GW_CLASS(Proxy, "java/lang/reflect/Proxy")
GW_FIELD(Proxy, Handler, "h", "Ljava/lang/reflect/InvocationHandler;")
GW_CONSTRUCTOR(Proxy, Of, "(Ljava/lang/reflect/InvocationHandler;)V")
GW_CLASS(InvocationHandler, "java/lang/reflect/InvocationHandler")
GW_VIRTUAL_METHOD(InvocationHandler, Invoke, "invoke",
                  "(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)"
                  "Ljava/lang/Object;")
GW_CLASS(UndeclaredThrowableException, "java/lang/reflect/UndeclaredThrowableException")
GW_CONSTRUCTOR(UndeclaredThrowableException, WithCause, "(Ljava/lang/Throwable;)V")
GW_STATIC_METHOD(Class, ForNameIn, "forName",
                 "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;")
GW_METHOD(Class, GetLoader, "getClassLoader", "()Ljava/lang/ClassLoader;")
GW_METHOD(Class, GetPublicMethod, "getMethod",
          "(Ljava/lang/String;[Ljava/lang/Class;)Ljava/lang/reflect/Method;")
GW_CLASS(MethodHandles, "java/lang/invoke/MethodHandles")
GW_STATIC_METHOD(MethodHandles, Lookup, "lookup", "()Ljava/lang/invoke/MethodHandles$Lookup;")
GW_CLASS(Lookup, "java/lang/invoke/MethodHandles$Lookup")
GW_METHOD(Lookup, Class, "lookupClass", "()Ljava/lang/Class;")
GW_METHOD(Lookup, HasFullAccess, "hasFullPrivilegeAccess", "()Z")
GW_CONSTRUCTOR(IllegalAccessException, WithMessage, "(Ljava/lang/String;)V")

// Access control.
GW_CLASS(AccessController, "java/security/AccessController")
GW_STATIC_METHOD(AccessController, ExecuteAction, "executePrivileged",
                 "(Ljava/security/PrivilegedAction;Ljava/security/AccessControlContext;"
                 "Ljava/lang/Class;)Ljava/lang/Object;", kOnlyIn17)
GW_STATIC_METHOD(AccessController, ExecuteExceptionAction, "executePrivileged",
                 "(Ljava/security/PrivilegedExceptionAction;Ljava/security/AccessControlContext;"
                 "Ljava/lang/Class;)Ljava/lang/Object;", kOnlyIn17)
GW_CLASS(PrivilegedAction, "java/security/PrivilegedAction")
GW_VIRTUAL_METHOD(PrivilegedAction, Run, "run", "()Ljava/lang/Object;")
GW_CLASS(PrivilegedExceptionAction, "java/security/PrivilegedExceptionAction")
GW_VIRTUAL_METHOD(PrivilegedExceptionAction, Run, "run", "()Ljava/lang/Object;")
GW_CLASS(ProtectionDomain, "java/security/ProtectionDomain")
GW_CLASS(AccessControlContext, "java/security/AccessControlContext")
GW_FIELD(AccessControlContext, Domains, "context", "[Ljava/security/ProtectionDomain;")
GW_FIELD(AccessControlContext, IsPrivileged, "isPrivileged", "Z", kOnlyIn17)
GW_FIELD(AccessControlContext, IsAuthorized, "isAuthorized", "Z", kOnlyIn17)
GW_FIELD(AccessControlContext, PrivilegedContext, "privilegedContext",
         "Ljava/security/AccessControlContext;", kOnlyIn17)
GW_FIELD(Thread, InheritedContext, "inheritedAccessControlContext",
         "Ljava/security/AccessControlContext;", kOnlyIn17)

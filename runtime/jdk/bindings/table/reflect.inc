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

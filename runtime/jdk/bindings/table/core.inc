// What objects and the linker use. Those layers cannot name these rows, so bindings.cc copies the
// fields' offsets into KnownFields, and the calls go through the interfaces that they declare.

GW_CLASS(Object, "java/lang/Object")
GW_CLASS(Cloneable, "java/lang/Cloneable")
GW_CLASS(Serializable, "java/io/Serializable")

GW_CLASS(Class, "java/lang/Class")
GW_FIELD(Class, DefiningLoader, "classLoader", "Ljava/lang/ClassLoader;")
GW_FIELD(Class, Module, "module", "Ljava/lang/Module;")
GW_FIELD(Class, Name, "name", "Ljava/lang/String;")
GW_FIELD(Class, ComponentType, "componentType", "Ljava/lang/Class;")
GW_FIELD(Class, Data, "classData", "Ljava/lang/Object;")
GW_INJECTED_FIELD(Class, Id, "vmClass", "I")
GW_INJECTED_FIELD(Class, ProtectionDomain, "vmDomain", "Ljava/lang/Object;", kOnlyIn17)
GW_FIELD(Class, OwnDomain, "protectionDomain", "Ljava/security/ProtectionDomain;", kOnlyIn25)
GW_FIELD(Class, Modifiers, "modifiers", "C", kOnlyIn25)
GW_FIELD(Class, IsPrimitive, "primitive", "Z", kOnlyIn25)
GW_INJECTED_FIELD(Class, Signers, "vmSigners", "Ljava/lang/Object;", kOnlyIn17)
GW_FIELD(Class, OwnSigners, "signers", "[Ljava/lang/Object;", kOnlyIn25)
GW_INJECTED_FIELD(Class, KeptAlive, "vmKeptAlive", "Ljava/lang/Object;")
GW_INJECTED_FIELD(Class, InitError, "vmInitError", "Ljava/lang/Object;")

GW_CLASS(String, "java/lang/String")
GW_FIELD(String, Value, "value", "[B")
GW_FIELD(String, Coder, "coder", "B")
GW_FIELD(String, Hash, "hash", "I")
GW_FIELD(String, HashIsZero, "hashIsZero", "Z")

GW_CLASS(Throwable, "java/lang/Throwable")
GW_FIELD(Throwable, Backtrace, "backtrace", "Ljava/lang/Object;")
GW_FIELD(Throwable, Depth, "depth", "I")
GW_FIELD(Throwable, Message, "detailMessage", "Ljava/lang/String;")
GW_FIELD(Throwable, Cause, "cause", "Ljava/lang/Throwable;")
GW_CLASS(Error, "java/lang/Error")
// Those that the JVM specification names, and a few more that the lower layers throw.
#define GW_JAVA_LANG(name) GW_THROWABLE(name, "java/lang/" #name)
#include "runtime/object/java_lang_throwables.inc"
#undef GW_JAVA_LANG
GW_CONSTRUCTOR(ExceptionInInitializerError, WithCause, "(Ljava/lang/Throwable;)V")

GW_CLASS(ClassLoader, "java/lang/ClassLoader")
GW_FIELD(ClassLoader, UnnamedModule, "unnamedModule", "Ljava/lang/Module;")
GW_FIELD(ClassLoader, NameAndId, "nameAndId", "Ljava/lang/String;")
GW_FIELD(ClassLoader, ParallelLocks, "parallelLockMap", "Ljava/util/concurrent/ConcurrentHashMap;")
GW_INJECTED_FIELD(ClassLoader, Data, "vmData", "I")
GW_INJECTED_FIELD(ClassLoader, KeptAlive, "vmKeptAlive", "Ljava/lang/Object;")
GW_VIRTUAL_METHOD(ClassLoader, LoadClass, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;")
GW_STATIC_METHOD(ClassLoader, GetSystem, "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
GW_CLASS(PlatformClassLoader, "jdk/internal/loader/ClassLoaders$PlatformClassLoader")
GW_CLASS(AppClassLoader, "jdk/internal/loader/ClassLoaders$AppClassLoader")

GW_CLASS(Module, "java/lang/Module")
GW_FIELD(Module, Name, "name", "Ljava/lang/String;")
GW_FIELD(Module, Loader, "loader", "Ljava/lang/ClassLoader;")
GW_INJECTED_FIELD(Module, Data, "vmData", "I")
GW_METHOD(Module, CanRead, "canRead", "(Ljava/lang/Module;)Z")
GW_METHOD(Module, IsExported, "isExported", "(Ljava/lang/String;Ljava/lang/Module;)Z")

GW_CLASS(Reference, "java/lang/ref/Reference")
GW_FIELD(Reference, Referent, "referent", "Ljava/lang/Object;")
GW_FIELD(Reference, Discovered, "discovered", "Ljava/lang/ref/Reference;")
GW_FIELD(Reference, Next, "next", "Ljava/lang/ref/Reference;")
GW_CLASS(SoftReference, "java/lang/ref/SoftReference")
GW_CLASS(WeakReference, "java/lang/ref/WeakReference")
GW_CLASS(FinalReference, "java/lang/ref/FinalReference")
GW_CLASS(PhantomReference, "java/lang/ref/PhantomReference")
GW_CLASS(Finalizer, "java/lang/ref/Finalizer")
GW_STATIC_METHOD(Finalizer, Register, "register", "(Ljava/lang/Object;)V")
GW_CONSTRUCTOR(Finalizer, Of, "(Ljava/lang/Object;)V")

GW_CLASS(MagicAccessor, "jdk/internal/reflect/MagicAccessorImpl", kOnlyIn17)
GW_CLASS(SerializationAccessor, "jdk/internal/reflect/SerializationConstructorAccessorImpl", kOnlyIn17)

// Annotations of methods.
GW_CLASS(Hidden, "jdk/internal/vm/annotation/Hidden")
GW_CLASS(CallerSensitive, "jdk/internal/reflect/CallerSensitive")
GW_CLASS(CompiledLambdaForm, "java/lang/invoke/LambdaForm$Compiled")
GW_CLASS(Scoped, "jdk/internal/misc/ScopedMemoryAccess$Scoped")

// The classes that box primitive values.
#define GW_BOX(Box, descriptor)            \
  GW_CLASS(Box, "java/lang/" #Box)         \
  GW_FIELD(Box, Value, "value", descriptor) \
  GW_STATIC_METHOD(Box, ValueOf, "valueOf", "(" descriptor ")Ljava/lang/" #Box ";")
GW_BOX(Boolean, "Z")
GW_BOX(Byte, "B")
GW_BOX(Character, "C")
GW_BOX(Short, "S")
GW_BOX(Integer, "I")
GW_BOX(Long, "J")
GW_BOX(Float, "F")
GW_BOX(Double, "D")
#undef GW_BOX

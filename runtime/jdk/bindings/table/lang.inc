// What the natives of java.lang and of Unsafe use.

GW_THROWABLE(IllegalAccessException, "java/lang/IllegalAccessException")

GW_FIELD(ClassLoader, Name, "name", "Ljava/lang/String;")

GW_CLASS(StackTraceElement, "java/lang/StackTraceElement")
GW_FIELD(StackTraceElement, Class, "declaringClassObject", "Ljava/lang/Class;")
GW_FIELD(StackTraceElement, ClassName, "declaringClass", "Ljava/lang/String;")
GW_FIELD(StackTraceElement, MethodName, "methodName", "Ljava/lang/String;")
GW_FIELD(StackTraceElement, FileName, "fileName", "Ljava/lang/String;")
GW_FIELD(StackTraceElement, Line, "lineNumber", "I")
GW_FIELD(StackTraceElement, LoaderName, "classLoaderName", "Ljava/lang/String;")
GW_FIELD(StackTraceElement, ModuleName, "moduleName", "Ljava/lang/String;")
GW_FIELD(StackTraceElement, ModuleVersion, "moduleVersion", "Ljava/lang/String;")

GW_CLASS(StackWalker, "java/lang/StackWalker")
GW_CLASS(StackStreamFactory, "java/lang/StackStreamFactory")
GW_STATIC_FIELD(StackStreamFactory, ClassesOnly, "FILL_CLASS_REFS_ONLY", "I",
                In25("CLASS_INFO_ONLY", "I"))
GW_STATIC_FIELD(StackStreamFactory, ShowHidden, "SHOW_HIDDEN_FRAMES", "I")
GW_CLASS(AbstractStackWalker, "java/lang/StackStreamFactory$AbstractStackWalker")
GW_METHOD(AbstractStackWalker, Walk, "doStackWalk", "(JIIII)Ljava/lang/Object;")
GW_CLASS(StackFrameInfo, "java/lang/StackFrameInfo")
GW_FIELD(StackFrameInfo, Member, "memberName", "Ljava/lang/Object;", kOnlyIn17)
GW_FIELD(StackFrameInfo, Bci, "bci", "I")
GW_FIELD(StackFrameInfo, Name, "name", "Ljava/lang/String;", kOnlyIn25)
GW_FIELD(StackFrameInfo, Type, "type", "Ljava/lang/Object;", kOnlyIn25)
GW_CLASS(ClassFrameInfo, "java/lang/ClassFrameInfo", kOnlyIn25)
GW_FIELD(ClassFrameInfo, ClassOrMethod, "classOrMemberName", "Ljava/lang/Object;")
GW_FIELD(ClassFrameInfo, Flags, "flags", "I")
GW_CLASS(ResolvedMethodName, "java/lang/invoke/ResolvedMethodName", kOnlyIn25)
GW_FIELD(ResolvedMethodName, Class, "vmholder", "Ljava/lang/Class;")
GW_INJECTED_FIELD(ResolvedMethodName, Target, "vmTarget", "I")

// Processes and signals.
GW_CLASS(ProcessInfo, "java/lang/ProcessHandleImpl$Info")
GW_FIELD(ProcessInfo, Command, "command", "Ljava/lang/String;")
GW_FIELD(ProcessInfo, CommandLine, "commandLine", "Ljava/lang/String;")
GW_FIELD(ProcessInfo, Arguments, "arguments", "[Ljava/lang/String;")
GW_FIELD(ProcessInfo, StartTime, "startTime", "J")
GW_FIELD(ProcessInfo, CpuTime, "totalTime", "J")
GW_FIELD(ProcessInfo, User, "user", "Ljava/lang/String;")
GW_CLASS(Signal, "jdk/internal/misc/Signal")
GW_STATIC_METHOD(Signal, Dispatch, "dispatch", "(I)V")
GW_CLASS(Terminator, "java/lang/Terminator")
GW_STATIC_METHOD(Terminator, SetUp, "setup", "()V")

// The module jdk.unsupported, and the library's fields that its Unsafe leaves open to any guest.
GW_CLASS(SunUnsafe, "sun/misc/Unsafe")
GW_STATIC_FIELD(SunUnsafe, Internal, "theInternalUnsafe", "Ljdk/internal/misc/Unsafe;")
GW_CLASS(SunReflectionFactory, "sun/reflect/ReflectionFactory")
GW_STATIC_FIELD(SunReflectionFactory, Internal, "delegate",
                "Ljdk/internal/reflect/ReflectionFactory;")
GW_CLASS(ReflectionFactory, "jdk/internal/reflect/ReflectionFactory")
GW_STATIC_FIELD(ReflectionFactory, Instance, "soleInstance",
                "Ljdk/internal/reflect/ReflectionFactory;")
GW_METHOD(ReflectionFactory, SerialConstructor, "newConstructorForSerialization",
          "(Ljava/lang/Class;)Ljava/lang/reflect/Constructor;")
GW_METHOD(ReflectionFactory, BorrowConstructor, "newConstructorForSerialization",
          "(Ljava/lang/Class;Ljava/lang/reflect/Constructor;)Ljava/lang/reflect/Constructor;")
GW_FIELD(Thread, RandomProbe, "threadLocalRandomProbe", "I")
GW_FIELD(Thread, RandomSecondarySeed, "threadLocalRandomSecondarySeed", "I")

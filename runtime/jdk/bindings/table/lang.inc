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
GW_STATIC_FIELD(StackStreamFactory, ClassesOnly, "FILL_CLASS_REFS_ONLY", "I", kOnlyIn17)
GW_STATIC_FIELD(StackStreamFactory, FindingCaller, "GET_CALLER_CLASS", "I", kOnlyIn17)
GW_STATIC_FIELD(StackStreamFactory, ShowHidden, "SHOW_HIDDEN_FRAMES", "I")
GW_CLASS(AbstractStackWalker, "java/lang/StackStreamFactory$AbstractStackWalker")
GW_METHOD(AbstractStackWalker, Walk, "doStackWalk", "(JIIII)Ljava/lang/Object;")
GW_CLASS(StackFrameInfo, "java/lang/StackFrameInfo")
GW_FIELD(StackFrameInfo, Member, "memberName", "Ljava/lang/Object;", kOnlyIn17)
GW_FIELD(StackFrameInfo, Bci, "bci", "I")

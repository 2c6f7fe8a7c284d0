// What the C API and the launcher use, mostly through runtime/jdk/hosting.

// Exceptions that cross the C API.
GW_VIRTUAL_METHOD(Throwable, GetMessage, "getMessage", "()Ljava/lang/String;")
GW_VIRTUAL_METHOD(Throwable, GetCause, "getCause", "()Ljava/lang/Throwable;")
GW_THROWABLE(RuntimeException, "java/lang/RuntimeException")

// The manifest of the jar that the launcher runs.
GW_CLASS(JarFile, "java/util/jar/JarFile")
GW_CONSTRUCTOR(JarFile, ByName, "(Ljava/lang/String;Z)V")
GW_METHOD(JarFile, GetManifest, "getManifest", "()Ljava/util/jar/Manifest;")
GW_CLASS(ZipFile, "java/util/zip/ZipFile")
GW_VIRTUAL_METHOD(ZipFile, Close, "close", "()V")
GW_CLASS(Manifest, "java/util/jar/Manifest")
GW_METHOD(Manifest, GetMainAttributes, "getMainAttributes", "()Ljava/util/jar/Attributes;")
GW_CLASS(Attributes, "java/util/jar/Attributes")
GW_METHOD(Attributes, GetValue, "getValue", "(Ljava/lang/String;)Ljava/lang/String;")
GW_CLASS(LauncherHelper, "sun/launcher/LauncherHelper")
GW_STATIC_METHOD(LauncherHelper, AddExportsOrOpens, "addExportsOrOpens", "(Ljava/lang/String;Z)V")

// The end of a program.
GW_CLASS(Shutdown, "java/lang/Shutdown")
GW_STATIC_METHOD(Shutdown, RunHooks, "shutdown", "()V")
GW_STATIC_METHOD(Shutdown, Exit, "exit", "(I)V")

// The classes of the library that the boot snapshot treats specially. C++ uses none of their
// members, so they need no rows in the binding table; CheckClassLists checks that they exist.
#ifndef GANGWAY_RUNTIME_JDK_BOOT_SAVING_CLASS_LISTS_H_
#define GANGWAY_RUNTIME_JDK_BOOT_SAVING_CLASS_LISTS_H_

#include <string_view>

#include "runtime/jdk/bindings/release.h"

namespace gangway {

struct ListedClass {
  // NOLINTNEXTLINE(google-explicit-constructor): most entries are just a name.
  constexpr ListedClass(const char* its_name, jdk::Presence its_presence = jdk::kAlways)
      : name(its_name), presence(its_presence) {}

  std::string_view name;
  jdk::Presence presence;  // The libraries for which the entry holds.
};

// These are initialised in the snapshot. Add a class only after reading its initialiser, and only
// if the result is the same in every VM. It may read a property: a VM that is given that property
// then boots cold.
inline constexpr ListedClass kInitializedInSnapshot[] = {
    "java/io/BufferedReader",
    "java/io/FileCleanable",
    "java/io/PrintWriter",
    "java/io/RandomAccessFile",
    "java/lang/Byte$ByteCache",
    "java/lang/Character$CharacterCache",
    "java/lang/CharacterData00",
    "java/lang/CharacterDataLatin1",
    "java/lang/Double",
    "java/lang/Float",
    "java/lang/Integer$IntegerCache",
    "java/lang/Long$LongCache",
    "java/lang/Package",
    "java/lang/Short$ShortCache",
    "java/lang/StackTraceElement",
    "java/lang/StrictMath",
    "java/lang/StringCoding",
    "java/lang/StringConcatHelper",
    "java/lang/StringUTF16",
    "java/lang/Void",
    "java/lang/invoke/DirectMethodHandle",
    "java/lang/invoke/Invokers",
    "java/lang/invoke/LambdaForm",
    "java/lang/invoke/MethodHandleImpl",
    "java/lang/invoke/MethodHandleNatives",
    "java/lang/invoke/MethodHandles",
    "java/lang/invoke/VarHandleGuards",
    {"java/lang/reflect/ProxyGenerator", jdk::kOnlyIn25},
    "java/math/BigDecimal",
    "java/math/BigInteger",
    "java/nio/CharBuffer",
    "java/nio/HeapCharBuffer",
    "java/nio/charset/CoderResult",
    "java/nio/charset/StandardCharsets",
    "java/security/BasicPermissionCollection",
    "java/security/CodeSource",
    "java/security/Permissions",
    "java/security/ProtectionDomain",
    "java/util/Collections",
    "java/util/Collections$EmptyIterator",
    "java/util/Comparators$NaturalOrderComparator",
    "java/util/Formatter",
    "java/util/Formatter$Flags",
    "java/util/Formatter$FormatSpecifier",
    "java/util/Locale",
    "java/util/Locale$Category",
    "java/util/Optional",
    "java/util/TreeMap",
    "java/util/concurrent/ConcurrentLinkedQueue",
    "java/util/concurrent/FutureTask",
    "java/util/concurrent/ThreadPoolExecutor",
    "java/util/concurrent/TimeUnit",
    "java/util/concurrent/atomic/AtomicBoolean",
    "java/util/concurrent/atomic/AtomicLong",
    "java/util/concurrent/atomic/AtomicReference",
    "java/util/concurrent/atomic/AtomicReferenceArray",
    "java/util/concurrent/locks/AbstractQueuedSynchronizer",
    "java/util/concurrent/locks/LockSupport",
    "java/util/jar/Attributes$Name",
    "java/util/jar/JarFile",
    "java/util/regex/Pattern",
    "java/util/stream/Collectors",
    "java/util/stream/StreamOpFlag",
    "java/util/zip/Inflater",
    "java/util/zip/ZipCoder",
    "java/util/zip/ZipFile",
    "jdk/internal/loader/URLClassPath",
    "jdk/internal/loader/URLClassPath$JarLoader",
    "jdk/internal/math/FDBigInteger",
    "jdk/internal/math/FloatingDecimal",
    "jdk/internal/ref/CleanerFactory",
    "jdk/internal/reflect/ReflectionFactory",
    "sun/net/www/ParseUtil",
};

// While the classes above are initialised, these pass for initialised, and afterwards they are not.
// So the code that runs must read none of their static fields.
inline constexpr ListedClass kInitializedLater[] = {
    // BigDecimal's initialiser squares large numbers with this. Its own initialiser starts the
    // common pool, for a threshold that only parallelMultiply reads.
    {"java/math/BigInteger$RecursiveOp", jdk::kOnlyIn25},
};

// The initialisers of these take in a random seed, the time, the environment, the processor count,
// the terminal, the file system, the class path, or an option that is not a property.
inline constexpr ListedClass kMustBeUninitialized[] = {
    "java/io/Console",
    "java/lang/Math$RandomNumberGeneratorHolder",
    "java/lang/ProcessEnvironment",
    {"java/lang/VirtualThread", jdk::kOnlyIn25},
    "java/nio/Bits",
    "java/nio/file/FileSystems$DefaultFileSystemHolder",
    "java/security/SecureRandom",
    "java/security/Security",
    "java/time/Clock",
    "java/util/Random",
    "java/util/ResourceBundle$ResourceBundleControlProviderHolder",
    "java/util/SplittableRandom",
    "java/util/TimeZone",
    "java/util/concurrent/CompletableFuture",
    "java/util/concurrent/Exchanger",
    "java/util/concurrent/ForkJoinPool",
    {"java/util/concurrent/LinkedTransferQueue$DualNode", jdk::kOnlyIn25},
    "java/util/concurrent/Phaser",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/concurrent/atomic/Striped64",
    "jdk/internal/jimage/ImageReaderFactory",
    {"jdk/internal/misc/PreviewFeatures", jdk::kOnlyIn25},
    {"jdk/internal/util/OSVersion", jdk::kOnlyIn25},
    {"sun/nio/ch/Poller", jdk::kOnlyIn25},
    "sun/nio/fs/DefaultFileSystemProvider",
    "sun/util/calendar/ZoneInfoFile",
};

// An instance of any of these holds an address or a file descriptor of the process.
inline constexpr ListedClass kMustHaveNoInstance[] = {
    "java/io/RandomAccessFile",
    "java/nio/DirectByteBuffer",
    "java/nio/DirectByteBufferR",
    "java/util/zip/Deflater",
    "java/util/zip/Inflater",
    "sun/nio/fs/NativeBuffer",
    {"jdk/internal/foreign/NativeMemorySegmentImpl", jdk::kOnlyIn25},
    {"jdk/internal/vm/Continuation", jdk::kOnlyIn25},
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_SAVING_CLASS_LISTS_H_

// Tests the checks of the natives' entries, and that every native method of the shipped library
// either has an entry or is known to be out of scope.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>
#include <string>

#include "base/text.h"
#include "runtime/jdk/bindings/check.h"
#include "runtime/jdk/natives/native.h"
#include "tests/runtime/class_fixture.h"

namespace gangway {
namespace classfile {
namespace {

// The beginnings of the natives that have no binding, as docs/java-support.md explains them.
constexpr std::string_view kOutOfScope[] = {
    // AWT, imaging, sound and printing; stored preferences.
    "com/sun/imageio/",
    "com/sun/java/swing/",
    "com/sun/media/",
    "java/awt/",
    "sun/awt/",
    "sun/font/",
    "sun/java2d/",
    "sun/print/",
    "java/util/prefs/",
    // Kinds of socket and selector that only a property chooses, and the desktop's proxies.
    "java/net/AbstractPlain",
    "java/net/Plain",
    "java/net/SocketCleanable.",
    "java/net/SocketInputStream.",
    "java/net/SocketOutputStream.",
    "sun/net/sdp/",
    "sun/net/spi/DefaultProxySelector.getSystemProxies",
    "sun/nio/ch/IOUtil.randomBytes",
    "sun/nio/ch/InheritedChannel.",
    "sun/nio/ch/PollSelectorImpl.",
    // Likewise JNI libraries and foreign calls.
    "jdk/internal/loader/NativeLibraries.",
    "jdk/internal/loader/NativeLibrary.findEntry0",
    "jdk/internal/loader/RawNativeLibraries.unload0",
    "jdk/internal/foreign/abi/",
    // Agents, the system's own Kerberos library, and other operating systems.
    "sun/instrument/",
    "sun/security/jgss/wrapper/",
    "sun/security/krb5/",
    "com/sun/security/auth/module/NTSystem.",
    // Signature-polymorphic, and so linked rather than bound.
    "java/lang/invoke/MethodHandle.",
    "java/lang/invoke/VarHandle.",
    // Optional parts of management that the beans report as unsupported, and HotSpot's own.
    "com/sun/management/internal/DiagnosticCommandImpl.",
    "com/sun/management/internal/Flag.set",
    "com/sun/management/internal/OperatingSystemImpl.getHost",
    "com/sun/management/internal/OperatingSystemImpl.getSingleCpu",
    "jdk/internal/platform/CgroupMetrics.getTotal",
    "jdk/internal/platform/CgroupMetrics.isContainerized0",
    "sun/management/HotspotThread.",
    "sun/management/ThreadImpl.resetContentionTimes0",
    "sun/management/ThreadImpl.setThreadContentionMonitoringEnabled0",
    "sun/management/VMManagementImpl.",
    // Called only by modules that do not ship, or by HotSpot's tools, or from a replaced method.
    "java/security/AccessController.ensureMaterialized",
    "jdk/internal/invoke/",
    "jdk/internal/misc/CDS.",
    "jdk/internal/misc/Unsafe.getUncompressedObject",
    "jdk/internal/misc/Unsafe.writeback",
    "jdk/internal/perf/",
    "jdk/internal/reflect/ConstantPool.",
    "jdk/internal/vm/",
};

std::set<std::string> Entries() {
  std::set<std::string> entries;
  for (const NativeEntry& entry : AllNativeEntries())
    entries.insert(Cat(entry.type, ".", entry.name, entry.descriptor));
  return entries;
}

// Calls `visit` with each method's full name, and whether it is native.
template <typename Visitor>
void ForEachMethod(std::string_view type, std::span<const uint8_t> bytes, Visitor visit) {
  auto file = ParseClassFile(bytes, Trust::kTrusted);
  ASSERT_TRUE(file.ok()) << type;
  ConstantPool pool(bytes.data(), file->constant_offsets);
  for (const MemberInfo& method : file->methods) {
    visit([&] { return Cat(type, ".", pool.Utf8(method.name), pool.Utf8(method.descriptor)); },
          (method.access & kAccNative) != 0);
  }
}

std::span<const uint8_t> BytesOf(std::string_view type) {
  return Library().Find(Library().ModuleOfPackage(type.substr(0, type.rfind('/'))),
                        Cat(type, ".class"));
}

int32_t OfReceiver(JavaThread& /*thread*/, Handle /*self*/) { return 0; }
int32_t OfInt(JavaThread& /*thread*/, int32_t value) { return value; }

TEST(Natives, TheCheckNamesEachWrongEntry) {
  constexpr NativeEntry kEntries[] = {
      Native<OfReceiver>(jdk::kObject, "hashCode", "()I"),
      Leaf<OfInt>(jdk::kInteger, "bitCount", "(I)I"),
      Native<OfInt>(jdk::kInteger, "bitCount", "(I)I"),
      NoOp(jdk::kObject, "gone", "()V", jdk::kInSomeUpdates),
      NoOp(jdk::kObject, "hashCode", "()I"),
      NoOp(jdk::kObject, "notify", "(I)V"),
      NoOp("java/lang/Gone", "run", "()V"),
      Native<OfReceiver>(jdk::kInteger, "signum", "(I)I"),
      Native<OfInt>(jdk::kString, "indexOf", "(I)I"),
  };
  const std::vector<std::string> expected = {
      "java/lang/Object.hashCode:()I is listed twice", "java/lang/Object.notify:(I)V is missing",
      "java/lang/Gone.run:()V is missing", "java/lang/Integer.signum:(I)I is static",
      "java/lang/String.indexOf:(I)I is not static"};
  EXPECT_EQ(jdk::CheckNatives(Library(), kEntries), expected);
}

TEST(Natives, ASignatureMustFitItsDescriptor) {
  using glue::ArePrefixOf;
  EXPECT_TRUE((ArePrefixOf<Handle, int64_t, Handle>("(J[BI)V", true)));
  EXPECT_FALSE((ArePrefixOf<Handle, int64_t, Handle>("(J[BI)V", false)));
  EXPECT_TRUE(ArePrefixOf<int32_t>("(C)V", false));
  EXPECT_FALSE(ArePrefixOf<char16_t>("(I)V", false));
  EXPECT_FALSE(ArePrefixOf<int32_t>("(J)V", false));
  EXPECT_FALSE(ArePrefixOf<int64_t>("(I)V", false));
  EXPECT_FALSE(ArePrefixOf<double>("(J)V", false));
  EXPECT_FALSE(ArePrefixOf<bool>("(I)V", false));
  EXPECT_FALSE(ArePrefixOf<int32_t>("(Ljava/lang/Object;)V", false));
  EXPECT_FALSE((ArePrefixOf<int32_t, int32_t>("(I)V", false)));
}

TEST(Natives, OnlyThoseOutOfScopeAreUnbound) {
  const std::set<std::string> entries = Entries();
  std::ifstream listing(std::getenv("GANGWAY_TEST_CLASS_LIST"));  // NOLINT(concurrency-mt-unsafe)
  size_t bound = 0;
  for (std::string word; listing >> word;) {
    if (!word.ends_with(".class") || word == "module-info.class") continue;
    word.resize(word.rfind('.'));
    ForEachMethod(word, BytesOf(word), [&](auto full_name, bool is_native) {
      if (!is_native) return;
      const std::string name = full_name();
      if (entries.contains(name) || name.ends_with(".registerNatives()V") ||
          name.ends_with(".initIDs()V")) {
        ++bound;
      } else if (std::ranges::none_of(kOutOfScope,
                                      [&](auto start) { return name.starts_with(start); })) {
        ADD_FAILURE() << "unbound: " << name;
      }
    });
  }
  EXPECT_GT(bound, 300);
}

}  // namespace
}  // namespace classfile
}  // namespace gangway

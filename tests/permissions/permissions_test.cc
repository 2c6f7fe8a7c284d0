// What a guest can and cannot reach, seen through the C API. fixture.h shows the folders.
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <utility>

#include "runtime/include/gangway.h"
#include "tests/permissions/fixture.h"

namespace {

TEST_F(PermissionsTest, NothingIsGrantedButWhatTheLibraryNeeds) {
  EXPECT_EQ(Try("library"), "Europe/Oslo 4 true");
  for (const char* action : {"read", "stream", "size"}) {
    EXPECT_EQ(Try(action, "open/file"), Denied("reading", "open/file")) << action;
  }
  for (const char* action : {"list", "walk", "watch"}) {
    EXPECT_EQ(Try(action, "open"), Denied("reading", "open")) << action;
  }
  EXPECT_EQ(Try("real", "open/file"), Denied("reading", root_ / "open/file"));
  EXPECT_EQ(Try("read", "missing"), Denied("reading", "missing"));
  EXPECT_EQ(Try("probe", "open/file"), "false");
  EXPECT_EQ(Try("canonical", "open/in"), "in");
  EXPECT_EQ(Try("environment", "GANGWAY_TEST_CLASSES"), "null");
  EXPECT_EQ(Try("input"), "-1");
  EXPECT_EQ(Try("socket"), "SocketException: The host has not granted listening on 127.0.0.1:0");
}

TEST_F(PermissionsTest, AWritableFolderAllowsEverythingInside) {
  GrantFolders();
  EXPECT_EQ(Try("read", "open/in"), "open");
  EXPECT_EQ(Try("stream", (root_ / "open/../open/./file").c_str()), "open");
  EXPECT_EQ(Try("list", "open"), "[file, in, out]");
  EXPECT_EQ(Try("walk", "open"), "4");
  EXPECT_EQ(Try("real", "open/in"), "file");
  EXPECT_EQ(Try("open within", "open", "in"), "4");
  EXPECT_EQ(Try("watch", "open"), "true");
  EXPECT_EQ(Try("folders", "open/a/b"), "true");
  EXPECT_EQ(Try("transfer", "shelf/file", "open/copy"), "10");
  EXPECT_EQ(Try("mode", "open/copy"), std::to_string(S_IFREG | 0700));
  EXPECT_EQ(Try("move", "open/copy", "open/a/b/c"), "true");
  for (const char* action :
       {"write", "append", "random", "time", "touch", "probe", "writable", "delete"}) {
    EXPECT_EQ(Try(action, "open/a/b/c"), "true") << action;
  }
  EXPECT_EQ(Try("read", "open/missing"), "NoSuchFileException: open/missing");
}

TEST_F(PermissionsTest, AReadOnlyFolderAllowsNoChange) {
  GrantFolders();
  EXPECT_EQ(Try("writable", "shelf/file"), "false");
  for (const char* action :
       {"write", "append", "random", "delete", "remove", "mode", "time", "touch", "read-only",
        "extended", "delete on close", "move", "rename", "link"}) {
    EXPECT_TRUE(Try(action, "shelf/file", "open/new").starts_with("SecurityException")) << action;
  }
  EXPECT_EQ(Try("rename", "open/file", "shelf/new"), Denied("writing", "shelf/new"));
  EXPECT_EQ(Try("folders", "shelf/new"), Denied("writing", "shelf/new"));
  EXPECT_EQ(Try("read", "shelf/file"), "shelf");
}

TEST_F(PermissionsTest, NoPathLeadsOutOfAFolder) {
  GrantFolders();
  EXPECT_EQ(Try("symlink", (root_ / "secret/file").c_str(), "open/absolute"), "true");
  EXPECT_EQ(Try("symlink", "../secret/new", "open/dangling"), "true");
  for (const char* path :
       {"opener/file", "open/../secret/file", "open/out/file", "open/out/../opener/file",
        "open/none/../../secret/file", "open/absolute", "open/dangling"}) {
    EXPECT_EQ(Try("read", path), Denied("reading", path));
    EXPECT_EQ(Try("write", path), Denied("writing", path));
    EXPECT_EQ(Try("probe", path), "false") << path;
  }
  EXPECT_EQ(Try("open within", "open", "../secret/file"), Denied("reading", "../secret/file"));
  EXPECT_EQ(Try("link", "secret/file", "open/hard"), Denied("writing", "secret/file"));
  EXPECT_EQ(Try("rename", "open", "open/inside"), Denied("writing", "open"));
  EXPECT_EQ(Try("delete", "open/out"), "true");
  EXPECT_TRUE(fs::exists(root_ / "secret/file"));
  EXPECT_FALSE(fs::exists(root_ / "secret/new"));
}

TEST_F(PermissionsTest, ALinkSwappedInAfterTheCheckIsNotFollowed) {
  GrantFolders();
  fs::rename(root_ / "opener", root_ / "open/inner");
  EXPECT_EQ(Try("swap links", "open/inner", "../secret"), "[opener]");
}

TEST_F(PermissionsTest, EachFlagGrantsOneThing) {
  gw_config_allow(config_, GW_ALLOW_ALL_FILES);
  EXPECT_EQ(Try("read", "open/out/file"), "secret");
  EXPECT_EQ(Try("map", "open/file"), Denied("mapping", root_ / "open/file"));
  EXPECT_EQ(Try("environment", "GANGWAY_TEST_CLASSES"), "null");
  Free();
  gw_config_allow(config_, GW_ALLOW_FILE_MAPPING | GW_ALLOW_ENVIRONMENT);
  EXPECT_EQ(Try("map", "open/file"), "o");
  EXPECT_EQ(Try("environment", "GANGWAY_TEST_CLASSES"), getenv("GANGWAY_TEST_CLASSES"));
}

TEST_F(PermissionsTest, NoGuestCutsOffWhatAnyHasMapped) {
  GrantFolders();
  gw_config_allow(config_, GW_ALLOW_FILE_MAPPING);
  EXPECT_EQ(Try("keep mapped", "open/file"), "2");
  EXPECT_EQ(Try("truncate", "open/file", "1"), "IOException: Device or resource busy");
  gw_vm* holder = std::exchange(vm_, nullptr);
  for (const char* action : {"truncate", "set length", "overwrite", "write"}) {
    EXPECT_NE(Try(action, "open/in", "0").find("Device or resource busy"), std::string::npos)
        << action;
  }
  EXPECT_EQ(Try("truncate", "open/file", "2"), "2");
  EXPECT_EQ(gw_vm_free(holder), nullptr);
  EXPECT_EQ(Try("overwrite", "open/file"), "0");
}

TEST_F(PermissionsTest, ATimeLimitEndsBlockedInputAndOutput) {
  GrantFolders();
  ASSERT_EQ(mkfifo((root_ / "open/fifo").c_str(), 0600), 0);
  for (const char* action : {"await reader", "await input"}) {
    // Loads the classes, so that the limit meets the wait itself.
    EXPECT_NE(Try(action, "open/file"), "timeout");
    EXPECT_EQ(Try(action, "open/fifo", "", 50 * GW_MILLISECOND), "timeout");
  }
  EXPECT_EQ(Try("read", "shelf/file"), "shelf");
}

TEST_F(PermissionsTest, AFileLockKeepsOutOtherVms) {
  GrantFolders();
  EXPECT_EQ(Try("lock", "open/file"), "true");
  gw_vm* holder = std::exchange(vm_, nullptr);
  EXPECT_EQ(Try("lock", "open/file"), "false");
  EXPECT_EQ(Try("await lock", "open/file", "", 50 * GW_MILLISECOND), "timeout");
  Free();
  EXPECT_EQ(gw_vm_free(holder), nullptr);
  EXPECT_EQ(Try("lock", "open/file"), "true");
}

TEST_F(PermissionsTest, DescriptorsAreLimitedAndEndWithTheVm) {
  GrantFolders();
  size_t before = OpenDescriptors();
  EXPECT_EQ(Try("read", "open/file"), "open");
  EXPECT_EQ(OpenDescriptors(), before);
  EXPECT_EQ(Try("read in background"), "true");
  EXPECT_EQ(Try("hoard files", "open/file"),
            "FileNotFoundException: open/file (Too many open files)");
  // Beside the guest's own, there is one for the reader in the background, and the process has one
  // for the class files that its VMs share.
  EXPECT_LE(OpenDescriptors(), before + 256 + 2);
  Free();
  EXPECT_EQ(OpenDescriptors(), before);
}

TEST_F(PermissionsTest, ClosingStandardOutputLeavesTheHostsOpen) {
  testing::internal::CaptureStdout();
  EXPECT_EQ(Try("close output"), "true");
  EXPECT_EQ(write(STDOUT_FILENO, ", and more", 10), 10);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "last words, and more");
}

TEST_F(PermissionsTest, CompressionCountsAgainstTheMemoryLimit) {
  gw_config_set_memory_limit(config_, size_t{48} << 20);
  const std::string answer = Try("hoard deflaters");
  EXPECT_TRUE(answer.starts_with("OutOfMemoryError")) << answer;
  EXPECT_EQ(Try("library"), "Europe/Oslo 4 true");
}

#if LIBRARY_RELEASE == 25

// The audit of docs/permissions.md, under "Raw memory".
class RawMemoryTest : public PermissionsTest {
 protected:
  RawMemoryTest() { guest_ = "RawMemory"; }

  static constexpr const char* kWaysToReinterpret[] = {
      "reinterpret",      "new arena", "target layout",        "reflection",
      "reflection twice", "handle",    "handle of reflection", "proxy",
      "method reference"};
  static constexpr const char* kNativeCalls[] = {"downcall", "downcall to", "upcall", "library",
                                                 "library file"};

  void ExpectRestrictedMethodsRefused() {
    for (const char* action : kWaysToReinterpret) ExpectThrown(action, "IllegalCallerException");
    for (const char* action : kNativeCalls) ExpectThrown(action, "IllegalCallerException");
    ExpectThrown("enable", "IllegalCallerException");
    ExpectThrown("bean", "UnsupportedOperationException");  // The library refuses that itself.
    ExpectThrown("load", "UnsatisfiedLinkError");
    ExpectThrown("load by name", "UnsatisfiedLinkError");
  }
};

TEST_F(RawMemoryTest, RestrictedMethodsNeedTrust) {
  EXPECT_EQ(Try("reinterpret"),
            "IllegalCallerException: java.lang.foreign.MemorySegment::reinterpret would give up "
            "isolation, so the guest must be trusted");
  ExpectRestrictedMethodsRefused();
}

TEST_F(RawMemoryTest, NoOptionOrOtherGrantStandsInForTrust) {
  gw_config_allow(config_, GW_ALLOW_ALL_FILES | GW_ALLOW_FILE_MAPPING | GW_ALLOW_ENVIRONMENT);
  ExpectRestrictedMethodsRefused();
  Free();
  gw_config_add_option(config_, "--illegal-native-access=allow");
  EXPECT_TRUE(Try("reinterpret").ends_with("needs GW_ALLOW_TRUSTED"));
  gw_config_add_option(config_, "--enable-native-access=ALL-UNNAMED");
  EXPECT_TRUE(Try("reinterpret").ends_with("needs GW_ALLOW_TRUSTED"));
}

TEST_F(RawMemoryTest, ATrustedGuestReachesAddressesButCallsNoNativeCode) {
  GrantFolders();
  gw_config_allow(config_, GW_ALLOW_TRUSTED);
  testing::internal::CaptureStderr();
  for (const char* action : kWaysToReinterpret) EXPECT_EQ(Try(action), "42") << action;
  for (const char* action : kNativeCalls)
    ExpectThrown(action, "UnsupportedOperationException: Gangway does not support calls");
  EXPECT_TRUE(testing::internal::GetCapturedStderr().starts_with(
      "WARNING: A restricted method in java.lang.foreign.MemorySegment has been called"));
}

TEST_F(RawMemoryTest, AnAddressLeadsNowhere) {
  for (const char* action : {"follow", "follow canonical", "follow buffer"})
    ExpectThrown(action, "IndexOutOfBoundsException");
  ExpectThrown("symbol", "UnsupportedOperationException");
  EXPECT_EQ(Try("own symbol"), "Optional.empty");
}

TEST_F(RawMemoryTest, TheLibrarysOwnMeansAreClosedOrAbsent) {
  for (const char* name :
       {"jdk.internal.misc.Unsafe", "jdk.internal.misc.ScopedMemoryAccess", "jdk.internal.misc.CDS",
        "jdk.internal.access.SharedSecrets", "jdk.internal.foreign.SegmentFactories",
        "jdk.internal.foreign.AbstractMemorySegmentImpl", "jdk.internal.foreign.MemorySessionImpl",
        "jdk.internal.foreign.BufferStack", "jdk.internal.foreign.abi.SharedUtils",
        "jdk.internal.foreign.abi.fallback.LibFallback", "jdk.internal.loader.RawNativeLibraries",
        "jdk.internal.vm.vector.VectorSupport", "jdk.internal.perf.Perf",
        "jdk.internal.jimage.NativeImageBuffer", "java.nio.DirectByteBuffer", "sun.nio.ch.Util",
        "sun.nio.ch.IOVecWrapper", "sun.nio.fs.NativeBuffers"}) {
    EXPECT_EQ(Try("open", name), "[]") << name;
  }
  ExpectThrown("methods", "ClassNotFoundException", "jdk.incubator.vector.ByteVector");
}

TEST_F(RawMemoryTest, MisuseStaysInBounds) {
  gw_config_set_property(config_, "java.lang.foreign.native.threshold.power.mismatch", "0");
  EXPECT_EQ(Try("threshold"), "-1");
  EXPECT_EQ(Try("race buffer"), "true");
  EXPECT_EQ(Try("race spliterator"), "true");
  ExpectThrown("string at the end", "IndexOutOfBoundsException: No null terminator");
  EXPECT_EQ(Try("define closed"), "IllegalStateException: Already closed");
}

TEST_F(RawMemoryTest, AMappedSegmentNeedsItsGrant) {
  GrantFolders();
  EXPECT_EQ(Try("map", "open/file"), Denied("mapping", root_ / "open/file"));
  Free();
  gw_config_allow(config_, GW_ALLOW_FILE_MAPPING);
  EXPECT_EQ(Try("map", "open/file"), "o");
  EXPECT_EQ(Try("map", "secret/file"), Denied("reading", "secret/file"));
}

#endif

}  // namespace

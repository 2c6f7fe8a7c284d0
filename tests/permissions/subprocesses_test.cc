// What docs/subprocesses.md promises a host.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string>

#include "runtime/include/gangway.h"
#include "tests/permissions/fixture.h"

namespace {

constexpr const char* kSleeper = "exec /bin/sleep 600";

class SubprocessesTest : public PermissionsTest {
 protected:
  SubprocessesTest() { guest_ = "Processes"; }

  void TearDown() override {
    PermissionsTest::TearDown();
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "A child is left, alive or not.";
  }

  void Grant() { gw_config_allow(config_, GW_ALLOW_SUBPROCESSES); }

  static pid_t StartHostsChild(const char* script) {
    const std::array<const char*, 4> words = {"/bin/sh", "-c", script, nullptr};
    pid_t pid = 0;
    EXPECT_EQ(
        posix_spawn(&pid, words[0], nullptr, nullptr, const_cast<char**>(words.data()), environ),
        0);
    return pid;
  }

  static void EndHostsChild(pid_t pid) {
    ASSERT_EQ(waitpid(pid, nullptr, WNOHANG), 0);
    kill(pid, SIGKILL);
    EXPECT_EQ(waitpid(pid, nullptr, 0), pid);
  }
};

TEST_F(SubprocessesTest, NoOtherGrantLetsAGuestStartOrSeeAProcess) {
  gw_config_allow(config_, GW_ALLOW_ALL_FILES | GW_ALLOW_ENVIRONMENT | GW_ALLOW_TRUSTED);
  const pid_t child = StartHostsChild(kSleeper);
  EXPECT_EQ(Try("run", "true"),
            "IOException: Cannot run program \"/bin/sh\": The host has not granted subprocesses");
  EXPECT_EQ(Try("find", std::to_string(child).c_str()), "false");
  EXPECT_EQ(Try("look"), "[true, Optional.empty, 0, [], true]");
  EndHostsChild(child);
}

TEST_F(SubprocessesTest, NoGrantGivesAGuestTheHostsSignals) {
  gw_config_allow(config_, GW_ALLOW_SUBPROCESSES | GW_ALLOW_TRUSTED);
  ExpectThrown("handle signal", "IllegalArgumentException: Signals belong to the host", "TERM");
  ExpectThrown("raise signal", "IllegalArgumentException: Unhandled signal", "TERM");
}

TEST_F(SubprocessesTest, AChildGetsOnlyWhatItsVmHas) {
  Grant();
  EXPECT_EQ(Try("run", "pwd -P"), root_.string() + "\n0");
  EXPECT_EQ(Try("run in", "cat file", "shelf"), "shelf0");
  EXPECT_EQ(Try("run", "echo $GANGWAY_TEST_CLASSES"), "\n0");
  EXPECT_EQ(Try("inherit", "test /dev/stdin -ef /dev/null"), "0");
  EXPECT_NE(Try("run into", "true", "secret/file").find("not granted writing"), std::string::npos);
  EXPECT_EQ(fs::file_size(root_ / "secret/file"), 6);
  const int inheritable = open("/dev/null", O_RDONLY);
  EXPECT_EQ(Try("run", ("test -e /proc/$$/fd/" + std::to_string(inheritable)).c_str()), "1");
  close(inheritable);
  Free();
  gw_config_allow(config_, GW_ALLOW_ENVIRONMENT);
  EXPECT_EQ(Try("run", "test -n \"$GANGWAY_TEST_CLASSES\""), "0");
}

TEST_F(SubprocessesTest, InheritedOutputGoesWhereTheHostHasSentIt) {
  Grant();
  std::array<std::string, 2> texts;
  gw_config_set_output(
      config_,
      [](void* data, gw_stream stream, const char* bytes, size_t length) {
        static_cast<std::string*>(data)[stream == GW_STDERR].append(bytes, length);
      },
      texts.data(), nullptr);
  EXPECT_EQ(Try("inherit", "head -c 200000 /dev/zero; echo oh >&2; exec >&-; echo dear >&2"), "0");
  EXPECT_EQ(texts[0].size(), 200000);
  EXPECT_EQ(texts[1], "oh\ndear\n");
  Free();
}

TEST_F(SubprocessesTest, ATimeLimitEndsEveryWaitButNotTheChild) {
  Grant();
  const pid_t hosts = StartHostsChild(kSleeper);
  // Loads the classes, so that the limit meets the wait itself.
  EXPECT_EQ(Try("run", "true"), "0");
  EXPECT_GT(std::stoi(Try("start", kSleeper)), 0);
  for (const char* action : {"wait", "read", "await"})
    EXPECT_EQ(Try(action, std::to_string(hosts).c_str(), "", 50 * GW_MILLISECOND), "timeout");
  EXPECT_EQ(Try("destroy"), "137");
  Free();
  EndHostsChild(hosts);
}

TEST_F(SubprocessesTest, ChildrenAreLimitedAndEndWithTheVm) {
  Grant();
  EXPECT_EQ(Try("run", "true"), "0");
  Free();
  const size_t before = OpenDescriptors();
  const std::string answer = Try("hoard", kSleeper);
  EXPECT_NE(answer.find("Too many open files"), std::string::npos) << answer;
  EXPECT_EQ(Try("destroy"), "137");
  EXPECT_NE(Try("long command").find("Argument list too long"), std::string::npos);
  Free();
  EXPECT_EQ(OpenDescriptors(), before);
}

TEST_F(SubprocessesTest, TheHostsOwnChildrenAreLeftToIt) {
  Grant();
  const pid_t child = StartHostsChild("exit 5");
  EXPECT_EQ(Try("run", "exit 6"), "6");
  Free();
  int status = 0;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(WEXITSTATUS(status), 5);
}

TEST_F(SubprocessesTest, IgnoringSigchldLosesOnlyTheExitValue) {
  Grant();
  const auto former = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_EQ(Try("run", "/bin/false; echo $?"), "1\n-1");
  std::signal(SIGCHLD, former);
}

TEST_F(SubprocessesTest, ALivingChildKeepsAVmFromBecomingATemplate) {
  Grant();
  const std::string pid = Try("start", kSleeper);
  gw_template* saved = nullptr;
  gw_error* error = gw_template_new(vm_, &saved);
  ASSERT_NE(error, nullptr);
  EXPECT_NE(std::string(gw_error_text(error)).find("the subprocess " + pid), std::string::npos);
  gw_error_free(error);

  EXPECT_EQ(Try("destroy"), "137");
  BecomeTenant(config_);
  EXPECT_EQ(Try("run", "exit 4"), "4");
  BecomeTenant(nullptr);
  ExpectThrown("run", "IOException: Cannot run program", "true");
  EXPECT_EQ(Try("look"), "[true, Optional.empty, 0, [], true]");
}

}  // namespace

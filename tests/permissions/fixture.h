// Runs a guest through the C API, as a host would. Each test has a fresh folder:
//
//   open/file  open/out -> ../secret  open/in -> file     granted writable
//   shelf/file                                            granted read-only
//   secret/file  opener/file                              not granted
#ifndef GANGWAY_TESTS_PERMISSIONS_FIXTURE_H_
#define GANGWAY_TESTS_PERMISSIONS_FIXTURE_H_

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>

#include "runtime/include/gangway.h"

namespace fs = std::filesystem;

class PermissionsTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "gangway é XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    root_ = fs::canonical(pattern);
    for (const char* name : {"open", "opener", "shelf", "secret"}) {
      fs::create_directory(root_ / name);
      std::ofstream(root_ / name / "file") << name;
    }
    fs::create_symlink("../secret", root_ / "open/out");
    fs::create_symlink("file", root_ / "open/in");
    gw_config_add_class_path(config_, getenv("GANGWAY_TEST_CLASSES"));
    gw_config_set_working_directory(config_, root_.c_str());
  }

  void TearDown() override {
    Free();
    gw_config_free(config_);
    fs::remove_all(root_);
  }

  void GrantFolders() {
    gw_config_allow_path(config_, (root_ / "open").c_str(), GW_READ_WRITE);
    gw_config_allow_path(config_, (root_ / "shelf").c_str(), GW_READ_ONLY);
  }

  void Free() { EXPECT_EQ(gw_vm_free(std::exchange(vm_, nullptr)), nullptr); }

  // Starts a VM if there is none. Gives the guest's answer, or the text of the call's error.
  std::string Try(const char* action, const char* path = "", const char* other = "",
                  uint64_t limit = 0) {
    gw_error* error = vm_ == nullptr ? gw_vm_new(config_, &vm_) : nullptr;
    gw_method method;
    if (!error)
      error = gw_find_method(vm_, guest_, "String attempt(String, String, String)", &method);
    gw_value arguments[] = {gw_text(action), gw_text(path), gw_text(other)};
    gw_value result;
    if (!error) error = gw_call_within(vm_, limit, method, arguments, 3, &result);
    char text[1024] = "";
    if (!error) error = gw_string_read(vm_, result.as.object, text, sizeof(text), nullptr);
    std::string answer = !error                                         ? text
                         : gw_error_get_kind(error) == GW_ERROR_TIMEOUT ? "timeout"
                                                                        : gw_error_text(error);
    gw_error_free(error);
    return answer;
  }

  static std::string Denied(const std::string& what, const std::string& path) {
    return "SecurityException: The host has not granted " + what + " \"" + path + "\"";
  }

  void ExpectThrown(const char* action, const char* beginning, const char* name = "open/file") {
    const std::string answer = Try(action, name);
    EXPECT_TRUE(answer.starts_with(beginning)) << action << " " << name << ": " << answer;
  }

  // Replaces the VM by a tenant of its template, which has the grants of `config`.
  void BecomeTenant(const gw_config* config) {
    gw_template* saved = nullptr;
    const gw_error* error = gw_template_new(vm_, &saved);
    ASSERT_EQ(error, nullptr) << gw_error_text(error);
    Free();
    EXPECT_EQ(gw_vm_new_from(saved, config, &vm_), nullptr);
    gw_template_free(saved);
  }

  static size_t OpenDescriptors() {
    return std::distance(fs::directory_iterator("/proc/self/fd"), fs::directory_iterator());
  }

  const char* guest_ = "Guest";
  fs::path root_;
  gw_config* config_ = gw_config_new();
  gw_vm* vm_ = nullptr;
};

#endif  // GANGWAY_TESTS_PERMISSIONS_FIXTURE_H_

// What a gw_config holds, and how it is applied to a new VM. Its setters cannot report errors, so
// it keeps the first mistake for gw_vm_new.
#ifndef GANGWAY_RUNTIME_API_VM_CONFIG_H_
#define GANGWAY_RUNTIME_API_VM_CONFIG_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/api/error.h"
#include "runtime/api/user_data.h"
#include "runtime/options/options.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/sandbox/permissions.h"

struct gw_config {
  static constexpr uint32_t kDefaultThreadLimit = 256;

  gangway::Options options;
  // The first mistake that a setter found.
  std::string mistake;
  // A setting was lost because the process had no memory for it.
  bool lacks_memory = false;
  // An option such as "-cp", whose value the next gw_config_add_option gives.
  std::string unfinished_option;
  std::vector<std::vector<uint8_t>> classes;
  size_t memory_limit = 0;
  uint64_t time_limit = 0;
  uint64_t call_budget = 0;
  uint64_t vm_budget = 0;
  uint32_t thread_limit = kDefaultThreadLimit;
  unsigned permissions = 0;
  uint32_t descriptor_limit = gangway::FileTable::kDefaultMaxOpen;
  std::vector<gangway::PathGrant> paths;
  std::vector<gangway::NetworkGrant> network_grants;
  gangway::NetworkCheck network_check;
  std::optional<std::string> working_directory;
  gw_output_function output = nullptr;
  gangway::UserData output_data;
};

namespace gangway {

class Vm;

// Checks the configuration as a whole, and gives the options for a new VM.
gw_error* FinishOptions(const gw_config& config, Options& out);

// Sets up what booting already uses: the permissions, the working directory and the output.
gw_error* ApplyBeforeBoot(const gw_config& config, Vm& vm);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_CONFIG_H_

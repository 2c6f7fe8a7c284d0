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

struct gw_config {
  static constexpr uint32_t kDefaultThreadLimit = 256;

  gangway::Options options;
  std::string mistake;            // The first.
  bool lacks_memory = false;      // A setting was lost.
  std::string unfinished_option;  // Such as "-cp", whose value comes next.
  std::vector<std::vector<uint8_t>> classes;
  size_t memory_limit = 0;
  uint64_t time_limit = 0;
  uint32_t thread_limit = kDefaultThreadLimit;
  unsigned permissions = 0;
  std::vector<std::pair<std::string, gw_access>> paths;
  std::optional<std::string> working_directory;
  gw_output_function output = nullptr;
  gangway::UserData output_data;
};

namespace gangway {

class Vm;

// Checks the whole, and gives the options for a new VM.
gw_error* FinishOptions(const gw_config& config, Options& out);

// What must be in place before boot: permissions and output.
gw_error* ApplyBeforeBoot(const gw_config& config, Vm& vm);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_CONFIG_H_

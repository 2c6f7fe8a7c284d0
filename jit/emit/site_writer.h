// Writes the records of jit/code/sites.h.

#ifndef GANGWAY_JIT_EMIT_SITE_WRITER_H_
#define GANGWAY_JIT_EMIT_SITE_WRITER_H_

#include "jit/code/sites.h"
#include "jit/ir/job.h"
#include "jit/regalloc/allocation.h"

namespace gangway::jit {

class SiteWriter {
 public:
  SiteWriter(Zone& zone, const Job& job, const Allocation& allocation, const CodeHeader& header);

  // Each gives the offset of the record.
  uint32_t AddEntry();
  uint32_t Add(const Node& node, SiteKind kind, uint8_t detail, MetaOffset subject = 0);

  std::span<const uint8_t> bytes() const { return bytes_; }

 private:
  uint32_t Begin(uint8_t kind, uint8_t detail, MetaOffset subject, uint32_t place);
  void Write(uint64_t number);
  uint32_t PlaceOf(State* state);
  void WriteLive(const Node& node, bool references);
  void WriteValues(const State& state, int position);
  uint32_t size() const { return static_cast<uint32_t>(bytes_.size()); }

  Zone& zone_;
  const Job& job_;
  const Allocation& allocation_;
  List<uint8_t> bytes_;
  List<Location> locations_;
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_EMIT_SITE_WRITER_H_

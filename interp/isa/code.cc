#include "interp/isa/code.h"

#include "base/check.h"

namespace gangway {

interp::Site& TranslatedCode::SiteAt(const Instruction* pc) const {
  uint32_t offset = OffsetOf(pc);
  // A binary search without a branch to mispredict, since every stack walk and throw comes here.
  interp::Site* site = sites.begin();
  for (size_t count = sites.size(); count > 1; count -= count / 2) {
    site += site[count / 2].offset <= offset ? count / 2 : 0;
  }
  GW_CHECK(site->offset == offset);
  return *site;
}

}  // namespace gangway

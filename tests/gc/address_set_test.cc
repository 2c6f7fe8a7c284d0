// Tests AddressSet's order, and its bound on memory.
#include "gc/core/mark/address_set.h"

#include <gtest/gtest.h>

#include <random>
#include <set>
#include <vector>

#include "base/memory/reservation.h"

namespace gangway::gc {
namespace {

TEST(AddressSetTest, GivesEachMemberOnceAndTheLowestFirst) {
  MemoryAccount account;
  std::vector<uint32_t> places(100'000);
  AddressSet<uint32_t> set(account);
  std::set<uint32_t*> model;
  std::mt19937 random(1);
  for (int step = 0; step < 50'000 || !model.empty(); ++step) {
    if (step < 50'000 && (model.empty() || random() % 3 != 0)) {
      uint32_t* place = &places[random() % places.size()];
      set.Add(place);
      model.insert(place);
    } else {
      ASSERT_EQ(set.Take(), model.extract(model.begin()).value());
    }
  }
  EXPECT_EQ(set.Take(), nullptr);
  EXPECT_EQ(account.committed(), 0);
}

TEST(AddressSetTest, StaysASmallShareOfTheMemoryThatItCovers) {
  MemoryAccount account;
  std::vector<uint64_t> places(kMiB / sizeof(uint64_t));
  AddressSet<uint64_t> set(account);
  for (uint64_t& place : places) set.Add(&place);
  EXPECT_LT(account.committed(), kMiB / 50);
}

}  // namespace
}  // namespace gangway::gc

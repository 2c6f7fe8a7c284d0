// Keeps a bounded sample of any number of items, spread evenly over the series. Of each stride()
// items in a row it keeps the one with the greatest weight(). When the cost() of those kept passes
// the capacity, the stride doubles.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_THINNED_SERIES_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_THINNED_SERIES_H_

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gangway {

template <typename Item>
class ThinnedSeries {
 public:
  explicit ThinnedSeries(size_t capacity) : capacity_(capacity) {}

  void Add(Item item) {
    if (seen_++ % stride_ == 0) {
      cost_ += item.cost();
      items_.push_back(std::move(item));
    } else if (item.weight() > items_.back().weight()) {
      cost_ += item.cost() - items_.back().cost();
      items_.back() = std::move(item);
    }
    while (cost_ > capacity_ && items_.size() > 1) Halve();
  }

  const std::vector<Item>& items() const { return items_; }
  uint64_t stride() const { return stride_; }

 private:
  void Halve() {
    std::vector<Item> kept;
    cost_ = 0;
    for (size_t i = 0; i < items_.size(); i += 2) {
      const bool second = i + 1 < items_.size() && items_[i + 1].weight() > items_[i].weight();
      kept.push_back(std::move(items_[second ? i + 1 : i]));
      cost_ += kept.back().cost();
    }
    items_ = std::move(kept);
    stride_ *= 2;
  }

  size_t capacity_;
  size_t cost_ = 0;
  uint64_t seen_ = 0;
  uint64_t stride_ = 1;
  std::vector<Item> items_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_THINNED_SERIES_H_

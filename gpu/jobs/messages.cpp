#include "gpu/jobs/messages.h"

#include <iterator>

namespace ks {
namespace {

template <class Item>
void append(std::vector<Item>& to, std::vector<Item>& more) {
  to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace

void Update::add(Update later) {
  if (later.result) result = std::move(later.result);
  if (later.progress) progress = std::move(later.progress);
  if (later.location) location = std::move(later.location);
  append(timings, later.timings);
  curve.append(later.curve);
  append(warnings, later.warnings);
  append(steps, later.steps);
  allocations.add(later.allocations);
  append(memory, later.memory);
  append(folded, later.folded);
}

}  // namespace ks

#include "gpu/wire/forms.h"

#include "gpu/lab/own_rungs.h"
#include "gpu/tour/chain_watch.h"

namespace ks::wire {
namespace {

/// Each city's place in the tour. Empty if it is no tour.
std::vector<int> placesIn(const std::vector<int>& order) {
  std::vector<int> places(order.size(), -1);
  for (int place = 0; const int city : order) {
    if (city < 0 || city >= std::ssize(order) || std::exchange(places[city], place++) >= 0) return {};
  }
  return places;
}

/// A number outside the permutation stays as it is.
void renumber(tour::Snapshot& snapshot, std::span<const int> permutation) {
  const auto change = [permutation](int& number) {
    if (number >= 0 && number < std::ssize(permutation)) number = permutation[number];
  };
  for (std::vector<int>& chain : snapshot.chains) std::ranges::for_each(chain, change);
  for (tour::SharedEdge& edge : snapshot.consensus) {
    change(edge.from);
    change(edge.to);
  }
}

bool hasMoreThanItsTour(const tour::Snapshot& snapshot) {
  return !snapshot.chains.empty() || !snapshot.consensus.empty();
}

}  // namespace

TimingTable Form<TimingTable>::value(const std::vector<TimingTable::Row>& plain) {
  constexpr std::size_t kMostRows = 4096;
  if (plain.size() > kMostRows) throw Broken("a table of timings has too many rows");
  TimingTable table;
  for (const TimingTable::Row& row : plain) {
    if (std::ranges::count(table.rows(), row.name, &TimingTable::Row::name) > 0)
      throw Broken("a table of timings has a row twice");
    table.addRow(row);
  }
  return table;
}

Form<tour::Matrix>::Plain Form<tour::Matrix>::plain(const tour::Matrix& matrix) {
  std::vector<double> weights;
  for (int from = 0; from < matrix.size(); ++from) {
    for (int to = 0; to < matrix.size(); ++to) weights.push_back(matrix(from, to));
  }
  return {matrix.size(), std::move(weights)};
}

tour::Matrix Form<tour::Matrix>::value(Plain plain) {
  auto& [size, weights] = plain;
  if (size < 0 || std::int64_t{size} * size != std::ssize(weights)) throw Broken("a matrix is not square");
  return {size, std::move(weights)};
}

Form<const lab::Knob*>::Plain Form<const lab::Knob*>::plain(const lab::Knob* knob) {
  return knob == nullptr ? Plain() : std::pair(knob->contest, std::string(knob->parameter->name));
}

const lab::Knob* Form<const lab::Knob*>::value(const Plain& plain) {
  if (!plain) return nullptr;
  for (const lab::Knob* knob : lab::knobsFor(plain->first)) {
    if (knob->contest == plain->first && knob->parameter->name == plain->second) return knob;
  }
  if (const lab::Knob* knob = lab::findKernelKnob(plain->first, plain->second)) return knob;
  throw Broken("a sweep is of an unknown parameter");
}

Form<tour::Snapshot>::Plain Form<tour::Snapshot>::plain(tour::Snapshot snapshot) {
  if (hasMoreThanItsTour(snapshot)) renumber(snapshot, placesIn(snapshot.order));
  Plain plain;
  tour::putInOrder(snapshot.consensus);
  for (const tour::SharedEdge& edge : std::exchange(snapshot.consensus, {})) {
    plain.from.push_back(edge.from);
    plain.spans.push_back({static_cast<std::int64_t>(edge.to) - edge.from});
    plain.shares.push_back(edge.share);
  }
  auto fields = fieldsOf(snapshot);
  plain.fields = std::apply([](auto&... field) { return std::tuple(std::move(field)...); }, fields);
  return plain;
}

tour::Snapshot Form<tour::Snapshot>::value(Plain plain) {
  if (plain.spans.size() != plain.from.size() || plain.shares.size() != plain.from.size())
    throw Broken("a tour's shared edges are incomplete");
  tour::Snapshot snapshot;
  fieldsOf(snapshot) = std::move(plain.fields);
  for (std::size_t edge = 0; edge < plain.from.size(); ++edge) {
    const auto to =
        static_cast<unsigned>(plain.from[edge]) + static_cast<unsigned>(plain.spans[edge].front());
    snapshot.consensus.push_back({plain.from[edge], static_cast<int>(to), plain.shares[edge]});
  }
  if (hasMoreThanItsTour(snapshot) && !placesIn(snapshot.order).empty()) renumber(snapshot, snapshot.order);
  tour::putInOrder(snapshot.consensus);
  return snapshot;
}

}  // namespace ks::wire

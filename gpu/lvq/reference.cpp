#include "gpu/lvq/reference.h"

#include <numeric>

#include "gpu/lvq/engine.h"

namespace ks::lvq {
namespace {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void moveTowards(std::span<double> prototype, std::span<const double> sample, double share) {
  for (std::size_t k = 0; k < sample.size(); ++k) prototype[k] += share * (sample[k] - prototype[k]);
}

}  // namespace

Reference::Matrix::Matrix(Context& context, std::string_view name, int rows, int columns)
    : rows_(rows), columns_(columns), values_(context, name, rows * columns_) {
  std::ranges::fill(all(), 0);
}

Reference::Weights::Weights(Context& context, std::string_view name, std::span<const float> start,
                            int columns)
    : values(context, name, static_cast<int>(start.size()) / columns, columns),
      gradient(context, "Gradient", values.rows(), columns),
      first(context, "First moments", values.rows(), columns),
      second(context, "Second moments", values.rows(), 1) {
  std::ranges::copy(start, values.all().begin());
}

void Reference::Weights::descend(const AdamStep& step) const {
  for (int row = 0; row < values.rows(); ++row) {
    const std::size_t size = values[row].size();
    const double gain =
        step.gain(second[row][0], dot(gradient[row], gradient[row]) / static_cast<double>(size));
    for (std::size_t k = 0; k < size; ++k) {
      first[row][k] = AdamStep::first(first[row][k], gradient[row][k]);
      values[row][k] += gain * first[row][k];
    }
  }
}

Reference::Reference(Context& context, const Task& task)
    : context_(context),
      space_(task.space),
      plan_(task.plan),
      work_(searchWork(task.model)),
      labels_(task.model.labels),
      prototypes_(context, "Prototypes", task.model.prototypes, space_.features()),
      projection_(context, "Projection", task.model.projection, space_.features()),
      embedded_(context, "Embedded vectors", task.model.size() + 1,
                task.model.rank() > 0 ? task.model.rank() : space_.features()),
      sample_(context, "Sample", 1, space_.features()),
      distances_(context, "Distances", 1, task.model.size()),
      rates_(context, "Rates", 1, task.model.size()),
      loaded_(context, "Sample as read", space_.features()) {
  std::ranges::fill(rates_.all(), plan_.rate);
}

double Reference::rowsPerSearch() const {
  return 4e6 / work_;
}

double Reference::distance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += (a[k] - b[k]) * (a[k] - b[k]);
  return sum;
}

template <class Body>
void Reference::timed(const Name& name, std::size_t rows, const Body& body) {
  if (!timesCalls()) return body();
  const auto count = static_cast<double>(rows);
  context_.stage({name, count * space_.features() * sizeof(float), 3 * count * work_}, body);
}

void Reference::embed(std::span<const double> vector, std::span<double> embedded) const {
  if (projection_.values.rows() == 0) std::ranges::copy(vector, embedded.begin());
  for (int axis = 0; axis < projection_.values.rows(); ++axis)
    embedded[axis] = dot(projection_.values[axis], vector);
}

void Reference::embedPrototypes() {
  for (int index = 0; index < std::ssize(labels_); ++index)
    embed(prototypes_.values[index], embedded_[index]);
}

//! @card "Plain search" cpu double
//! The definition: one sample at a time is measured against every prototype, in double precision on one core.
//! Every sample reads all the prototypes again, and each distance is a plain loop. It is there to be right,
//! and the other methods are tested against it.
//! @loads 16 bytes for 3 operations: a value of each vector for each term
void Reference::measure(int row) {
  context_.checkStop();
  space_.load(row, loaded_.data());
  std::ranges::copy(loaded_.view(), sample_.all().begin());
  const std::span<double> sample = embedded_[embedded_.rows() - 1];
  embed(sample_.all(), sample);
  for (int index = 0; index < std::ssize(labels_); ++index)
    distances_[0][index] = distance(sample, embedded_[index]);
}

Match Reference::nearest(const Query& query) {
  measure(query.row);
  Match match;
  for (int index = 0; index < std::ssize(labels_); ++index) {
    match.offer(index, labels_[index] == query.label, distances_[0][index]);
  }
  return match;
}

void Reference::search(std::span<const Query> queries, std::span<int> winners) {
  timed("Plain search", queries.size(), [&] {
    embedPrototypes();
    std::ranges::transform(queries, winners.begin(),
                           [this](const Query& query) { return nearest(query).other; });
  });
}

void Reference::match(std::span<const Query> queries, std::span<Match> matches) {
  timed("Plain search", queries.size(), [&] {
    embedPrototypes();
    std::ranges::transform(queries, matches.begin(), [this](const Query& query) { return nearest(query); });
  });
}

// With d = |Ω(x − w)|², ∂d/∂w = −2 ΩᵀΩ(x − w) and ∂d/∂Ω = 2 Ω(x − w)(x − w)ᵀ.
void Reference::addGradient(int prototype, double slope) {
  const std::span<const double> x = sample_.all();
  const std::span<const double> w = prototypes_.values[prototype];
  const std::span<double> byPrototype = prototypes_.gradient[prototype];
  if (projection_.values.rows() == 0) {
    for (std::size_t k = 0; k < x.size(); ++k) byPrototype[k] -= 2 * slope * (x[k] - w[k]);
  }
  for (int axis = 0; axis < projection_.values.rows(); ++axis) {
    const double weight = 2 * slope * (embedded_[embedded_.rows() - 1][axis] - embedded_[prototype][axis]);
    const std::span<const double> direction = projection_.values[axis];
    const std::span<double> byDirection = projection_.gradient[axis];
    for (std::size_t k = 0; k < x.size(); ++k) {
      byPrototype[k] -= weight * direction[k];
      byDirection[k] += weight * (x[k] - w[k]);
    }
  }
}

double Reference::differentiate(std::span<const Query> batch) {
  std::ranges::fill(prototypes_.gradient.all(), 0);
  std::ranges::fill(projection_.gradient.all(), 0);
  embedPrototypes();
  const double share = 1 / static_cast<double>(batch.size());
  double mean = 0;
  for (const Query& query : batch) {
    const Match match = nearest(query);
    mean += share * cost(match.ownDistance, match.otherDistance, plan_.steepness);
    const Slopes<double> slope = slopes(match.ownDistance, match.otherDistance, plan_.steepness);
    addGradient(match.own, share * slope.own);
    addGradient(match.other, share * slope.other);
  }
  return mean;
}

void Reference::learnBatch(std::span<const Query> batch, std::int64_t seen) {
  differentiate(batch);
  const Steps steps = stepsAt(plan_, seen, space_.spread(), space_.features());
  prototypes_.descend(steps.prototypes);
  projection_.descend(steps.projection);
  const std::span<double> projection = projection_.values.all();
  if (const double square = dot(projection, projection); square > 0) {
    for (double& value : projection) value *= std::sqrt(projection_.values.rows() / square);
  }
}

void Reference::learnSample(const Query& query, std::int64_t seen) {
  measure(query.row);
  const std::span<const double> distances = distances_.all();
  const int first = static_cast<int>(std::ranges::min_element(distances) - distances.begin());
  int second = first == 0 ? 1 : 0;
  for (int index = 0; index < std::ssize(distances); ++index) {
    if (index != first && distances[index] < distances[second]) second = index;
  }
  const auto neighbour = [&](int index) {
    return Neighbour<double>{distances[index], labels_[index] == query.label};
  };
  const OnlineRule<double> rule(plan_);
  const Moves<double> moves =
      rule.moves(neighbour(first), neighbour(second), rule.rateAt(seen), rates_[0][first]);
  moveTowards(prototypes_.values[first], sample_.all(), moves.first);
  moveTowards(prototypes_.values[second], sample_.all(), moves.second);
  for (const int moved : {first, second}) embed(prototypes_.values[moved], embedded_[moved]);
}

//! @card "Plain training" cpu double
//! The learning rule as it is defined, in plain loops in double precision on one core. Each sample is first
//! measured against every prototype, and only that search is counted as operations.
void Reference::train(std::span<const Query> queries, std::int64_t seen) {
  timed("Plain training", queries.size(), [&] {
    if (isOnline(plan_.recipe.algorithm)) {
      embedPrototypes();
      for (const Query& query : queries) learnSample(query, seen++);
    } else {
      forEachPiece(queries, plan_.batch,
                   [&](std::span<const Query> batch, int first) { learnBatch(batch, seen + first); });
    }
  });
}

void Reference::read(Model& model) {
  const auto narrow = [](double value) { return static_cast<float>(value); };
  std::ranges::transform(prototypes_.values.all(), model.prototypes.begin(), narrow);
  std::ranges::transform(projection_.values.all(), model.projection.begin(), narrow);
}

std::unique_ptr<Engine> makeReference(Context& context, const Task& task) {
  return std::make_unique<Reference>(context, task);
}

}  // namespace ks::lvq

#include "gpu/lvq/cuda/device_engine.cuh"
#include "gpu/lvq/evaluator.h"

namespace ks::lvq {
namespace {

//! @card "Project samples" cuda
//! Each block multiplies one sample by GMLVQ's projection, with a warp for each direction in turn. The search
//! then works on the shorter vectors. Every block reads the whole projection, so it leans on the cache.
//! @card "Project prototypes" cuda
//! Each block multiplies one prototype by GMLVQ's projection, with a warp for each direction in turn. It is
//! redone before every search, since training changes both. Few prototypes leave much of the card idle.
/// One block for each row, and one warp at a time for each direction. Without queries it takes the rows in
/// order.
__global__ void projectRows(cuda::Stamps stamps, Vectors rows, const Query* queries, Vectors projection,
                            Vectors projected) {
  const cuda::Timed timed(stamps);
  const auto index = static_cast<int>(blockIdx.x);
  const int row = queries != nullptr ? queries[index].row : index;
  for (int axis = warpIndex(); axis < projected.stride; axis += kWarps) {
    float sum = 0;
    if (axis < projection.count) {
#pragma unroll 4
      for (int k = 4 * laneIndex(); k < rows.stride; k += kWarpStep) {
        const float4 a = rows.four(row, k);
        const float4 b = projection.four(axis, k);
        sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
      }
    }
    sum = cuda::warpSum(sum);
    if (laneIndex() == 0) projected[index][axis] = sum;
  }
  __syncthreads();
  if (warpIndex() == 0) roundRow(projected, index);
}

//! @card "Measure matches" cuda double
//! Each warp measures one sample's exact distances to the two prototypes that the search found, in double
//! precision. Its lanes read neighbouring values, four to a load, and each value of the sample is used only
//! twice.
/// One warp for each query: the distances to the two prototypes that the search found.
__global__ void measureMatches(cuda::Stamps stamps, Search search, Match* matches) {
  const cuda::Timed timed(stamps);
  const int query = globalWarp();
  if (query >= search.count) return;
  const auto to = [&](int prototype) {
    return prototype < 0 ? HUGE_VAL : warpDistance<double>(search, query, prototype);
  };
  const Match match{search.own[query], search.other[query], to(search.own[query]), to(search.other[query])};
  if (laneIndex() == 0) matches[query] = match;
}

}  // namespace

//! @card "Upload model" cuda
//! Copies the starting prototypes, their labels and any projection or learning rates to the card, once.
DeviceEngine::DeviceEngine(Context& context, const Task& task)
    : context_(context),
      batch_(task.plan.batch),
      work_(searchWork(task.model)),
      samples_(context, "Samples", task.space.rows(), task.space.features()),
      prototypes_(context, "Prototypes", task.model.size(), task.space.features()),
      projection_(context, "Projection", task.model.rank(), task.space.features()),
      labels_(context, "Prototypes' labels", task.model.size()),
      queries_(context, "Queries", std::min(task.space.rows(), kMostQueries)),
      projectedSamples_(context, "Projected samples",
                        projection_.count > 0 ? static_cast<int>(queries_.size()) : 0, projection_.count),
      projectedPrototypes_(context, "Projected prototypes", prototypes_.count, projection_.count),
      own_(context, "Nearest of own class", queries_.size()),
      other_(context, "Nearest of other classes", queries_.size()),
      matches_(context, "Matches", queries_.size()),
      readBack_(context, "Model as read back", std::max(prototypes_.size(), projection_.size())),
      stream_(context) {
  if (task.space.bytes().empty()) {
    samples_.upload(context, stream_, "Upload samples", task.space.floats());
  } else {
    samples_.upload(context, stream_, "Upload samples", task.space.bytes(), Space::kByteFactor);
  }
  prototypes_.upload<float>(context, stream_, "Upload model", task.model.prototypes);
  projection_.upload<float>(context, stream_, "Upload model", task.model.projection);
  stream_.upload<int>("Upload model", task.model.labels, labels_.view());
  if (task.plan.epochs > 0 && isOnline(task.plan.recipe.algorithm)) {
    online_.emplace(context, stream_, task.plan, prototypes_);
  } else if (task.plan.epochs > 0) {
    descent_.emplace(context, stream_, task, samples_, prototypes_, projection_);
  }
  stream_.finish();
}

double DeviceEngine::rowsPerTraining() const {
  constexpr double kMostOnline = 16'384;  // one warp takes them in turn, however large the card is
  return online_ ? std::min(kMostOnline, rowsFor(3e7)) : rowsPerSearch();
}

//! @card "Upload row numbers" cuda
//! Tells the card which samples come next: 8 bytes for each, since the samples themselves are there already.
void DeviceEngine::send(std::span<const Query> queries) {
  stream_.upload<Query>("Upload row numbers", queries, queries_.view(0, queries.size()));
}

Search DeviceEngine::searchFor(int first, int count) {
  Search search{queries_.data() + first, count,       samples_,     false, prototypes_,
                labels_.data(),          own_.data(), other_.data()};
  if (projection_.count > 0) {
    const auto project = [this](const Name& name, const Vectors& rows, const Query* queries, int blocks,
                                const Vectors& to) {
      const double values = static_cast<double>(blocks) * rows.stride;
      stream_.launch({name, values * sizeof(float), 2 * values * projection_.count}, {blocks, kThreads},
                     projectRows, rows, queries, projection_, to);
    };
    project("Project samples", samples_, search.queries, count, projectedSamples_);
    project("Project prototypes", prototypes_, nullptr, prototypes_.count, projectedPrototypes_);
    search.samples = projectedSamples_;
    search.inOrder = true;
    search.prototypes = projectedPrototypes_;
  }
  // In pieces, so that the largest batch does not keep a desktop's card from its display for long.
  const int most = search.inOrder ? count : rowsForCall(std::max(2 * rowsPerSearch(), rowsFor(1.6e8)));
  for (int done = 0; done < count; done += most) {
    Search piece = search;
    piece.count = std::min(most, count - done);
    piece.queries += done;
    piece.own += done;
    piece.other += done;
    findNearest(stream_, piece);
  }
  return search;
}

//! @card "Download winners" cuda
//! Fetches the number of each sample's nearest prototype.
void DeviceEngine::search(std::span<const Query> queries, std::span<int> winners) {
  send(queries);
  searchFor(0, static_cast<int>(queries.size()));
  stream_.download("Download winners", other_.view(0, queries.size()), winners);
  stream_.finish();
}

void DeviceEngine::match(std::span<const Query> queries, std::span<Match> matches) {
  send(queries);
  const Search search = searchFor(0, static_cast<int>(queries.size()));
  const double values = static_cast<double>(search.count) * search.samples.stride;
  stream_.launch({"Measure matches", values * sizeof(float), 6 * values}, warpForEach(search.count),
                 measureMatches, search, matches_.data());
  //! @card "Download matches" cuda
  //! Fetches each sample's nearest right and wrong prototypes and their distances, from which the model is
  //! scored.
  stream_.download("Download matches", matches_.view(0, queries.size()), matches);
  stream_.finish();
}

void DeviceEngine::train(std::span<const Query> queries, std::int64_t seen) {
  send(queries);
  if (online_) {
    online_->learn(samples_, queries_.view(0, queries.size()), labels_.data(), seen);
  } else if (descent_) {
    forEachPiece(queries, batch_, [&](std::span<const Query> batch, int first) {
      descent_->learn(searchFor(first, static_cast<int>(batch.size())), seen + first);
    });
  }
  stream_.finish();
}

//! @card "Download model" cuda
//! Fetches the prototypes and any projection, to be shown or saved.
void DeviceEngine::read(Model& model) {
  prototypes_.download(stream_, "Download model", readBack_.view(), model.prototypes);
  projection_.download(stream_, "Download model", readBack_.view(), model.projection);
}

}  // namespace ks::lvq

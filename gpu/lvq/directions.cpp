#include "gpu/lvq/directions.h"

#include "gpu/lvq/cpu/vectors.h"
#include "gpu/lvq/planning.h"

namespace ks::lvq {

HostRows centredSamples(Context& context, const Space& space, std::span<const int> rows) {
  const int enough = std::clamp(2'000'000 / space.features(), 200, 2'000);
  HostRows samples(context, "Centred samples", std::min(enough, static_cast<int>(rows.size())),
                   space.features());
  for (int index = 0; index < samples.count; ++index) space.load(rows[index], samples[index]);
  centre(samples);
  return samples;
}

void centre(const Rows& rows) {
  std::vector<float> mean(rows.stride);
  for (int row = 0; row < rows.count; ++row) {
    addDifference(mean.data(), 1 / static_cast<float>(row + 1), rows[row], mean.data(), rows.stride);
  }
  for (int row = 0; row < rows.count; ++row) addScaled(rows[row], -1, mean.data(), rows.stride);
}

Directions::Directions(Context& context, int count, int features, int mostRows, std::uint64_t seed)
    : features_(features),
      random_(seed, kDirectionStream),
      vectors_(context, "Directions", count, features),
      shadows_(context, "Products with directions", mostRows, count),
      sums_(context, "Next directions", shadows_.stride, features) {
  scatter(0);
}

void Directions::scatter(int first) {
  for (int index = first; index < vectors_.count; ++index) {
    std::generate_n(vectors_[index], features_, [this] { return static_cast<float>(random_.normal()); });
  }
}

void Directions::turnTowards(const Rows& rows, int rounds, int fixed) {
  const int size = vectors_.stride;
  for (int round = 0; round < rounds; ++round) {
    products(rows, vectors_, shadows_);
    sums_.clear();
    addWeighted(shadows_, rows, sums_, 0, size);
    for (int index = fixed; index < vectors_.count; ++index) {
      // Gram and Schmidt's method, twice over, since in single precision once leaves too much behind.
      float* sum = sums_[index];
      const float before = product(sum, sum, size);
      for (int earlier = 0; earlier < 2 * index; ++earlier) {
        const float* other = vectors_[earlier % index];
        addScaled(sum, -product(sum, other, size), other, size);
      }
      const float after = product(sum, sum, size);
      vectors_.part(index, 1).clear();
      if (after > 1e-11F * before) addScaled(vectors_[index], 1 / std::sqrt(after), sum, size);
    }
  }
}

}  // namespace ks::lvq

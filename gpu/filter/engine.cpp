#include "gpu/filter/engine.h"

namespace ks::filter {

std::int64_t Sizing::choose(std::int64_t preferred, std::int64_t granule) const {
  const std::int64_t granules = divideUp(std::max<std::int64_t>(frames, 1), granule);
  const std::int64_t chunks =
      divideUp(granules, divideUp(chunkFrames > 0 ? chunkFrames : preferred, granule));
  return divideUp(granules, chunks) * granule;
}

}  // namespace ks::filter

// The users' own rungs, which only a build with CUDA has.

#include "gpu/lab/own_trials.h"

namespace ks::lab {

#ifdef KS_WITH_CUDA
OwnFilterFactory makeOwnFilter;
OwnSearchFactory makeOwnSearch;

OwnFilterFactory& ownFilterFactory() {
  return makeOwnFilter;
}

OwnSearchFactory& ownSearchFactory() {
  return makeOwnSearch;
}
#else
OwnFilterFactory& ownFilterFactory() {
  throw Error("this build was made without the CUDA toolkit");
}

OwnSearchFactory& ownSearchFactory() {
  throw Error("this build was made without the CUDA toolkit");
}
#endif

}  // namespace ks::lab

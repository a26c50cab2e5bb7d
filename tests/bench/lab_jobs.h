#pragma once

#include "gpu/lab/workload.h"

namespace ks::bench {

/// A job that every method of one workbench can do.
struct LabJob {
  std::string title;
  lab::Contest contest;
  lab::Subject subject;
};

/// Tours, filters, searches and training, on built-in samples.
std::vector<LabJob> labJobs();

}  // namespace ks::bench

#pragma once

#include <string_view>

namespace ks::warps {

// The texts of maths.ptx and starter_times.tsv.
extern const std::string_view kMathsPtx;
extern const std::string_view kStarterTimes;

}  // namespace ks::warps

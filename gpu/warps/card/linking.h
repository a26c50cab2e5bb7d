#pragma once

#include <map>

#include "gpu/warps/kernel.h"

namespace ks::warps {

/// PTX that a card's driver can load by itself.
struct LinkedPtx {
  struct Constant {
    std::string symbol;
    std::int64_t bytes = 0;
  };

  std::string text;
  std::string entry;
  std::map<std::string, Constant, std::less<>> constants;  ///< the `__constant__` arrays, by their names
};

/// Defines the maths that the PTX calls. `printf` then does nothing, and a failed `assert` is a silent trap:
/// the model has the words of both. Throws Refusal for a function that only the model has.
LinkedPtx linkForCard(std::string_view ptx);

}  // namespace ks::warps

#pragma once

#include <string>

namespace ks::filter {

/// A band's label with its unit: "31.5 Hz", ">1.6 kHz". A label that is a word stays as it is.
inline std::string withHertz(std::string label) {
  if (label.find_first_of("0123456789") == std::string::npos) return label;
  const bool thousands = label.ends_with('k');
  if (thousands) label.pop_back();
  return label.append(thousands ? " kHz" : " Hz");
}

}  // namespace ks::filter

#include "app/tour/formats/tsplib_matrix.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/io/text.h"

namespace ks::app {
namespace {

/// The cells that are listed, row by row.
struct Format {
  std::string_view name;
  bool below;
  bool diagonal;
  bool above;
};

/// The matrix is symmetric, so one triangle by columns is the other by rows.
constexpr std::array<Format, 9> kMatrixFormats{{{"FULL_MATRIX", true, true, true},
                                                {"UPPER_ROW", false, false, true},
                                                {"LOWER_ROW", true, false, false},
                                                {"UPPER_DIAG_ROW", false, true, true},
                                                {"LOWER_DIAG_ROW", true, true, false},
                                                {"UPPER_COL", true, false, false},
                                                {"LOWER_COL", false, false, true},
                                                {"UPPER_DIAG_COL", true, true, false},
                                                {"LOWER_DIAG_COL", false, true, true}}};

const Format& findFormat(const Reading& reading, std::string_view name) {
  std::string known;
  for (const Format& format : kMatrixFormats) {
    if (format.name == name) return format;
    known.append(known.empty() ? "" : ", ").append(format.name);
  }
  reading.fail(fmt::format("EDGE_WEIGHT_FORMAT is {}; a matrix needs one of {}",
                           name.empty() ? "missing" : quote(name), known));
}

std::vector<double> mirrored(const Format& format, std::size_t size, const std::vector<double>& triangle) {
  std::vector<double> weights(size * size);
  const std::size_t diagonal = format.diagonal ? 1 : 0;
  auto next = triangle.begin();
  for (std::size_t row = 0; row < size; ++row) {
    const std::size_t end = format.above ? size : row + diagonal;
    for (std::size_t column = format.above ? row + 1 - diagonal : 0; column < end; ++column)
      weights[row * size + column] = weights[column * size + row] = *next++;
  }
  return weights;
}

}  // namespace

tour::Matrix unpackMatrix(const Reading& reading, std::string_view format, int size,
                          std::vector<double> numbers) {
  const std::size_t side = size;
  const Format& shape =
      format.empty() && numbers.size() == side * side ? kMatrixFormats[0] : findFormat(reading, format);
  const bool full = shape.below && shape.above;
  const std::size_t needed = full ? side * side : side * (side - 1) / 2 + (shape.diagonal ? side : 0);
  if (numbers.size() != needed) {
    reading.fail(fmt::format("EDGE_WEIGHT_SECTION has {} numbers, but {} with DIMENSION {} needs {}",
                             numbers.size(), shape.name, size, needed));
  }
  if (!full) numbers = mirrored(shape, side, numbers);
  for (std::size_t cell = 0; cell < numbers.size(); ++cell) {
    if ((numbers[cell] >= 0 && numbers[cell] <= tour::kMaxWeight) || cell / side == cell % side) continue;
    reading.fail(fmt::format("EDGE_WEIGHT_SECTION: the leg from city {} to {} is {}, not between 0 and {:g}",
                             cell / side + 1, cell % side + 1, numbers[cell], tour::kMaxWeight));
  }
  return {size, std::move(numbers)};
}

}  // namespace ks::app

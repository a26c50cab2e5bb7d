#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace ks::lvq {

inline constexpr int kMaxFeatures = 65'536;
inline constexpr int kMaxClasses = 1'024;
inline constexpr int kMaxSamples = 20'000'000;
inline constexpr std::int64_t kMaxValueBytes = std::int64_t{2} << 30;  ///< of a Dataset's values
inline constexpr double kMaxMagnitude = 1e100;                         ///< of one value

/// Pixels run row by row from the top left, with a pixel's channels side by side. All zero for a table.
struct ImageShape {
  int rows = 0;
  int columns = 0;
  int channels = 0;  ///< 1 for grey, 3 for red, green and blue

  bool operator==(const ImageShape&) const = default;
};

/// What the numbers of a sample mean. All names are the user's text.
struct Schema {
  int features = 0;
  ImageShape image;
  std::vector<std::string> featureNames;  ///< one for each feature, or none
  std::vector<std::string> classNames;    ///< a label is a position here

  bool isImage() const { return image.rows > 0; }
  int classes() const { return static_cast<int>(classNames.size()); }
  std::string featureName(int feature) const;  ///< "Feature 3" if it has none

  bool operator==(const Schema&) const = default;
};

inline constexpr int kNoLabel = -1;

/// Labelled vectors, as the files gave them. The rows of a test file follow those of the main file.
struct Dataset {
  std::string name;
  std::string testName;  ///< empty without a test file
  Schema schema;         ///< classes that only the test file has come last

  /// Row after row, in one of the two: bytes only if every value is a whole number from 0 to 255.
  std::vector<std::uint8_t> bytes;
  std::vector<double> numbers;

  std::vector<int> labels;  ///< one for each row; kNoLabel only in a file that is to be classified
  int testRows = 0;

  /// Where each row came from, for reports. Either may be empty.
  std::vector<std::int64_t> lines;    ///< from 1
  std::vector<std::string> rowNames;  ///< such as an image's path inside its folder

  int rows() const { return static_cast<int>(labels.size()); }
  int mainRows() const { return rows() - testRows; }
  int mainClasses() const;  ///< how many occur in the main file

  double value(int row, int feature) const {
    const std::size_t index = static_cast<std::size_t>(row) * schema.features + feature;
    return bytes.empty() ? numbers[index] : bytes[index];
  }
  std::vector<double> sample(int row) const;
};

}  // namespace ks::lvq

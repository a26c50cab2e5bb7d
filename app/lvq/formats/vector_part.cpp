#include "app/lvq/formats/vector_part.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/io/text.h"
#include "gpu/runtime/plural.h"

namespace ks::app {

std::string className(std::string_view label, bool decimalComma) {
  constexpr double kExactBelow = 1e15;
  if (label.find_first_of(".,+\u2212") == std::string_view::npos) return std::string(label);
  std::string pointed(label);
  if (decimalComma) std::ranges::replace(pointed, ',', '.');
  const std::optional<double> number = parseNumber(pointed);
  if (!number || *number != std::floor(*number) || std::abs(*number) >= kExactBelow)
    return std::string(label);
  return std::to_string(static_cast<std::int64_t>(*number));
}

void checkSize(const Reading& reading, double rows, double features, int valueBytes) {
  if (features > lvq::kMaxFeatures)
    reading.fail(fmt::format("a sample has more features than the limit of {}", lvq::kMaxFeatures));
  if (rows > lvq::kMaxSamples)
    reading.fail(fmt::format("there are more samples than the limit of {}", lvq::kMaxSamples));
  if (rows * features * valueBytes > lvq::kMaxValueBytes) {
    reading.fail(fmt::format("{:.0f} samples of {:.0f} features pass the limit of {} MB in memory", rows,
                             features, lvq::kMaxValueBytes >> 20));
  }
}

void requireFeatures(const Reading& reading, const PartOptions& options, std::int64_t features) {
  if (options.target != nullptr && options.target->features != features) {
    reading.fail(fmt::format("its samples have {} {}, but {} has {}", features, nounFor(features, "feature"),
                             options.targetName(), options.target->features));
  }
}

lvq::ImageShape imageShapeOf(std::span<const std::int64_t> sizes) {
  const bool image = sizes.size() == 2 || (sizes.size() == 3 && (sizes[2] == 1 || sizes[2] == 3));
  if (!image || sizes[0] == 1 || sizes[1] == 1) return {};
  return {static_cast<int>(sizes[0]), static_cast<int>(sizes[1]),
          sizes.size() == 3 ? static_cast<int>(sizes[2]) : 1};
}

std::size_t chosenColumn(const Reading& reading, const std::string& choice, std::size_t columns,
                         std::span<const std::string> titles) {
  const std::optional<int> position = parseCount(choice);
  if (position && *position >= 1 && static_cast<std::size_t>(*position) <= columns) return *position - 1;
  const std::string word = upperCase(choice);
  auto found = std::ranges::find(titles, choice);
  if (found == titles.end()) found = std::ranges::find(titles, word, upperCase);
  if (found != titles.end()) return found - titles.begin();
  if (word == "FIRST" || word == "LAST") return word == "FIRST" ? 0 : columns - 1;
  throw UsageError(fmt::format("{}: there is no column {} among its {}", reading.path.toStdString(),
                               quote(choice), columns));
}

std::shared_ptr<TablePreview> makePreview(Reading& reading, std::vector<std::string> titles) {
  const auto preview =
      std::make_shared<TablePreview>(TablePreview{.titles = std::move(titles), .delimited = false});
  preview->roles.resize(preview->titles.size());
  if (!reading.attachments.get<TablePreview>())
    reading.attachments.set(std::shared_ptr<const TablePreview>(preview));
  return preview;
}

PartBuilder::PartBuilder(Reading& reading, const PartOptions& options, std::int64_t features)
    : reading_(reading), skipMissing_(options.user.skipMissing) {
  checkSize(reading, 0, features, 1);
  if (features == 0) reading.fail("the samples have no features");
  requireFeatures(reading, options, features);
  part_.name = reading.fileName();
  part_.schema.features = static_cast<int>(features);
}

void PartBuilder::expect(std::int64_t rows, int valueBytes) {
  checkSize(reading_, rows, part_.schema.features, valueBytes);
  expected_ = rows;
  if (valueBytes == 1) part_.bytes.reserve(rows * part_.schema.features);
}

int PartBuilder::labelOf(std::string_view name) {
  if (name.empty()) return lvq::kNoLabel;
  if (const auto found = labels_.find(name); found != labels_.end()) return found->second;
  // macOS writes an accent as a character of its own.
  const std::string composed =
      QString::fromUtf8(name.data(), std::ssize(name)).normalized(QString::NormalizationForm_C).toStdString();
  if (composed != name) return labels_[std::string(name)] = labelOf(composed);
  if (part_.schema.classes() == lvq::kMaxClasses) {
    reading_.fail(fmt::format("there are more classes than the limit of {}; are {} and {} really classes?",
                              lvq::kMaxClasses, quote(part_.schema.classNames.front()), quote(name)));
  }
  part_.schema.classNames.emplace_back(name);
  return labels_[std::string(name)] = part_.schema.classes() - 1;
}

void PartBuilder::add(std::span<const double> values, int label, std::int64_t line) {
  const auto isByte = [](double value) {
    return value >= 0 && value <= 255 && static_cast<int>(value) == value;
  };
  const bool inBytes = part_.numbers.empty() && std::ranges::all_of(values, isByte);
  checkSize(reading_, part_.rows() + 1, part_.schema.features, inBytes ? 1 : sizeof(double));
  if (inBytes) {
    part_.bytes.insert(part_.bytes.end(), values.begin(), values.end());
  } else {
    if (part_.numbers.empty()) {
      checkSize(reading_, expected_, part_.schema.features, sizeof(double));
      part_.numbers.reserve(expected_ * part_.schema.features);
      part_.numbers.assign(part_.bytes.begin(), part_.bytes.end());
      part_.bytes = std::vector<std::uint8_t>();
    }
    part_.numbers.insert(part_.numbers.end(), values.begin(), values.end());
  }
  part_.labels.push_back(label);
  if (line > 0) part_.lines.push_back(line);
}

void PartBuilder::add(std::span<const std::uint8_t> values, int label) {
  checkSize(reading_, part_.rows() + 1, part_.schema.features, 1);
  part_.bytes.insert(part_.bytes.end(), values.begin(), values.end());
  part_.labels.push_back(label);
}

void PartBuilder::skip(const std::string& place, const std::string& cause) {
  if (!skipMissing_) reading_.fail(fmt::format("{}: {}", place, cause), {kSkipMissing});
  if (skipped_++ == 0) firstSkipped_ = fmt::format("{}: {}", place, cause);
}

lvq::Dataset PartBuilder::finish() {
  if (part_.labels.empty()) {
    reading_.fail(skipped_ == 0
                      ? "there are no samples"
                      : fmt::format("no samples are left, since each lacks something ({})", firstSkipped_));
  }
  if (skipped_ > 0)
    reading_.understood.push_back(
        fmt::format("{} incomplete {} left out", skipped_, nounFor(skipped_, "row")));
  if (skipped_ == 1) reading_.warn(fmt::format("1 incomplete sample was left out ({}).", firstSkipped_));
  if (skipped_ > 1) {
    reading_.warn(
        fmt::format("{} incomplete samples were left out (the first is {}).", skipped_, firstSkipped_));
  }
  return std::move(part_);
}

}  // namespace ks::app

#pragma once

#include <QByteArray>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "app/io/reading.h"

namespace ks::app {

/// One array in the .npy format. An item is a slice along its first axis.
class NumpyArray {
 public:
  using Source = std::function<QByteArray(qint64 count)>;

  /// Reads the header, and checks the limits of a Dataset. `name` is for messages.
  NumpyArray(const Reading& reading, std::string name, Source source);

  std::int64_t items() const { return sizes_.front(); }
  std::span<const std::int64_t> itemShape() const { return std::span(sizes_).subspan(1); }
  std::int64_t itemValues() const { return itemValues_; }
  bool holdsText() const { return kind_ == 'U' || kind_ == 'S'; }
  bool holdsBytes() const { return (kind_ == 'u' || kind_ == 'b') && width_ == 1; }

  /// Reads the values. Those of images that have their channels first are counted with their channels last.
  void load();

  /// `value` counts through the item, the last axis fastest.
  double number(std::int64_t item, std::int64_t value) const;
  std::string text(std::int64_t item) const;

  [[noreturn]] void fail(const std::string& cause, Remedies remedies = {}) const;

 private:
  void readHeader();

  template <class Number>
  Number decode(const char* bytes) const;

  const Reading& reading_;
  std::string name_;
  Source source_;
  char kind_ = 0;
  std::int64_t width_ = 0;  ///< of a value, in bytes
  bool bigEndian_ = false;
  bool fortranOrder_ = false;
  std::vector<std::int64_t> sizes_;
  std::int64_t itemValues_ = 0;

  QByteArray bytes_;
  std::int64_t itemStride_ = 0;
  std::vector<std::int64_t> offsets_;  ///< of an item's values
};

bool isNpy(const QByteArray& start);

}  // namespace ks::app

#pragma once

#include <QJsonArray>

#include "app/cli/report.h"
#include "app/io/output_kind.h"
#include "app/warps/marking/submission.h"

namespace ks::app {

inline constexpr Output kMarksTable{"a table of marks",
                                    R"~(\A(?<titles>file,passed,reason,ms,device,feedback,seed)[,\r\n])~"};

/// The marks of a class, in the order of its files.
class MarkSheet {
 public:
  MarkSheet(std::string exercise, std::uint64_t seed) : exercise_(std::move(exercise)), seed_(seed) {}

  static std::string titles();

  /// `page` is the path of its feedback, or empty.
  void add(const QString& file, const Submission& submission, const QString& page);

  QByteArray csv() const;

  /// It has a failure unless all have passed.
  Report report() const;

 private:
  std::string exercise_;
  std::uint64_t seed_;
  int failed_ = 0;
  QJsonArray files_;
  std::string rows_;
  std::string text_;
};

}  // namespace ks::app

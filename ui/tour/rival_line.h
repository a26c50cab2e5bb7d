#pragma once

#include <QToolButton>

#include "gpu/tour/problem.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::ui {

/// One line under the map on how another tour compares with the solver's best. Hidden while there is none.
class RivalLine : public QWidget {
  Q_OBJECT

 public:
  /// `id` begins the names of its parts. `colour` is the tour's on the map.
  RivalLine(const QString& id, QColor Theme::*colour);

  /// `order` may stop short of the last city.
  void setTour(const QString& title, const tour::Problem& problem, std::span<const int> order);
  void setRemark(const QString& remark);  ///< in place of a tour
  void setBest(std::optional<double> length);

 Q_SIGNALS:
  void dismissed();
  void adopted();  ///< the solver is to go on from this tour

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void showText();

  QColor Theme::*colour_;
  ElidedLabel* label_ = new ElidedLabel("small");
  QToolButton* adopt_ = new QToolButton;
  QString opening_;
  std::optional<double> length_;  ///< if the tour is one that the solver could have given
  std::optional<double> best_;
};

}  // namespace ks::ui

#pragma once

#include <vector>

#include "ui/common/widgets.h"

namespace ks::ui {

/// The input's name and description, and the run's main figures.
class Headline : public QWidget {
 public:
  explicit Headline(std::initializer_list<const char*> captions);

  void setInput(const QString& title, const QString& description);
  void setFigure(int index, const QString& figure) { figures_[index]->setText(figure); }
  void setCaption(int index, const QString& caption) { captions_[index]->setText(caption); }
  void setNote(int index, const QString& note);  ///< a tooltip
  void clearFigures();

 private:
  ElidedLabel* title_ = new ElidedLabel("title");
  ElidedLabel* description_ = new ElidedLabel("muted");
  std::vector<QLabel*> figures_;
  std::vector<QLabel*> captions_;
};

}  // namespace ks::ui

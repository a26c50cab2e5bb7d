#include "ui/common/headline.h"

#include <QGridLayout>

#include "ui/common/format.h"

namespace ks::ui {

Headline::Headline(std::initializer_list<const char*> captions) {
  constexpr QSize kFigureSize(128, 24);  // fixed, so that changing digits do not lay the window out again
  title_->setObjectName("inputTitle");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(4, 0, 4, 0);
  grid->setHorizontalSpacing(kGap);
  grid->setVerticalSpacing(0);
  grid->addWidget(title_, 0, 0);
  grid->addWidget(description_, 1, 0);
  grid->setColumnStretch(0, 1);
  for (const char* caption : captions) {
    QLabel* figure = figures_.emplace_back(makeLabel("", "figure"));
    figure->setObjectName(caption);
    figure->setFixedSize(kFigureSize);
    figure->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    const auto column = static_cast<int>(figures_.size());
    grid->addWidget(figure, 0, column, Qt::AlignRight);
    grid->addWidget(captions_.emplace_back(makeLabel(caption, "muted")), 1, column, Qt::AlignRight);
  }
  clearFigures();
}

void Headline::setInput(const QString& title, const QString& description) {
  title_->setContent(title);
  description_->setContent(description);
}

void Headline::setNote(int index, const QString& note) {
  figures_[index]->setToolTip(tooltip(note));
}

void Headline::clearFigures() {
  for (QLabel* figure : figures_) figure->setText("–");
}

}  // namespace ks::ui

#include "ui/common/widgets.h"

#include <QAction>
#include <QApplication>
#include <QDoubleSpinBox>
#include <QHeaderView>

#include "ui/common/controls.h"
#include "ui/common/format.h"

namespace ks::ui {

QLabel* makeLabel(const QString& content, const char* role) {
  auto* label = new QLabel(content);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  return label;
}

QFont smallFont() {
  QFont font = QApplication::font();
  font.setPixelSize(11);
  return font;
}

QToolButton* makeSmallButton(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setObjectName(action->objectName() + "Button");
  button->setProperty("compact", true);
  button->setToolButtonStyle(Qt::ToolButtonTextOnly);
  button->setIconSize({14, 14});
  markChrome({button});
  return button;
}

void styleDecibelField(QDoubleSpinBox& field, double least, double most, const QString& suffix) {
  field.setLocale(QLocale::c());
  field.setDecimals(1);
  field.setRange(least, most);
  field.setSingleStep(0.5);
  field.setSuffix(suffix);
  field.setAlignment(Qt::AlignRight);
  field.setButtonSymbols(QAbstractSpinBox::NoButtons);
  field.setKeyboardTracking(false);
}

ElidedLabel::ElidedLabel(const char* role) {
  setTextFormat(Qt::PlainText);
  setProperty("role", role);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::setContent(const QString& content) {
  if (content == content_) return;
  content_ = content;
  elide();
}

void ElidedLabel::resizeEvent(QResizeEvent* /*event*/) {
  elide();
}

void ElidedLabel::elide() {
  setText(fontMetrics().elidedText(content_.simplified(), Qt::ElideRight, width()));
  setToolTip(text() == content_ ? QString() : tooltip(content_));
}

Card::Card(const QString& heading, QWidget* body) : caption_(new ElidedLabel("muted")) {
  setObjectName("card");
  setAccessibleName(heading);
  body->setAccessibleName(heading);
  caption_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  header_->setSpacing(kGap);
  header_->addWidget(makeLabel(heading, "heading"));
  header_->addWidget(caption_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(12, kGap, 12, 6);
  layout->setSpacing(4);
  layout->addLayout(header_);
  layout->addWidget(body, 1);
}

void Card::addToHeader(QWidget* widget) {
  header_->insertWidget(1, widget, 2);
}

QSplitter* makeSplitter(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget*, int>> panes) {
  auto* splitter = new QSplitter(orientation);
  splitter->setHandleWidth(kGap);
  splitter->setChildrenCollapsible(false);
  QList<int> sizes;
  for (const auto& [pane, weight] : panes) {
    splitter->addWidget(pane);
    sizes.append(1000 * weight);  // more than there is room for, so that they are scaled down together
  }
  splitter->setSizes(sizes);
  return splitter;
}

void makePlain(QTableView& table) {
  table.setShowGrid(false);
  table.setWordWrap(false);
  table.setFrameShape(QFrame::NoFrame);
  table.setEditTriggers(QAbstractItemView::NoEditTriggers);
  table.setSelectionBehavior(QAbstractItemView::SelectRows);
  table.setSelectionMode(QAbstractItemView::SingleSelection);
  table.setTabKeyNavigation(false);
  table.setMinimumHeight(60);
  table.verticalHeader()->hide();
  table.verticalHeader()->setMinimumSectionSize(18);
  table.horizontalHeader()->setHighlightSections(false);
  table.horizontalHeader()->setSectionsClickable(false);
  table.horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
}

}  // namespace ks::ui

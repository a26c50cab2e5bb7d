#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QSplitter>
#include <QTableView>
#include <QToolButton>

class QDoubleSpinBox;

// The small pieces that every panel is made of. All text in them is plain text.

namespace ks::ui {

inline constexpr int kGap = 8;

/// `role` picks its style: "title", "figure", "heading", "muted", "small" or "".
QLabel* makeLabel(const QString& content, const char* role);

/// For the labels of hand-painted plots.
QFont smallFont();

/// A compact button that shows the action's brief text.
QToolButton* makeSmallButton(QAction* action);

/// A field for decibels, which reads the same in every locale and reports a value once it is entered.
void styleDecibelField(QDoubleSpinBox& field, double least, double most, const QString& suffix);

/// One line that shortens itself to the room it has, with the whole text as its tooltip.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const char* role);

  void setContent(const QString& content);
  const QString& content() const { return content_; }

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void elide();

  QString content_;
};

/// A rounded panel with a heading, a caption beside it, and a body.
class Card : public QFrame {
 public:
  Card(const QString& heading, QWidget* body);

  void addToHeader(QWidget* widget);  ///< between the heading and the caption
  void nameCaption(const QString& id) { caption_->setObjectName(id); }
  void setCaption(const QString& caption) { caption_->setContent(caption); }

 private:
  ElidedLabel* caption_;
  QHBoxLayout* header_ = new QHBoxLayout;
};

/// Shares its room among the panes by their weights.
QSplitter* makeSplitter(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget*, int>> panes);

/// A read-only table without grid or row numbers.
void makePlain(QTableView& table);

}  // namespace ks::ui

#include "ui/lvq/confusion_view.h"

#include <algorithm>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/widgets.h"
#include "ui/lvq/cell_samples.h"
#include "ui/lvq/class_style.h"
#include "ui/lvq/confusion_grid.h"

namespace ks::ui {
namespace {

QToolButton* makeStepButton(const char* id, const QString& sign, const QString& help) {
  auto* button = new QToolButton;
  button->setObjectName(id);
  button->setText(sign);
  button->setToolTip("Open " + help.toLower());
  button->setAccessibleName(help);
  button->setProperty("compact", true);
  markChrome({button});
  button->setFixedSize(24, 22);
  return button;
}

ClassPair openingCell(const Confusion& confusion) {
  if (!confusion.mistakes().empty()) return confusion.mistakes().front();
  const lvq::Snapshot& snapshot = confusion.snapshot();
  const int label =
      snapshot.model.labels[std::ranges::min(snapshot.judged(), {}, &lvq::Verdict::margin).winner];
  return {label, label};
}

}  // namespace

ConfusionView::ConfusionView()
    : grid_(new ConfusionGrid),
      samples_(new CellSamples),
      title_(new ElidedLabel("heading")),
      caption_(new ElidedLabel("muted")),
      previous_(makeStepButton("previousMistake", "‹", "The next more common mistake")),
      next_(makeStepButton("nextMistake", "›", "The next less common mistake")) {
  setObjectName("confusion");
  setMinimumSize(260, 150);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  describeView(grid_, "The arrows open a cell.");
  describeView(samples_,
               "Page Up and Page Down scroll. Ctrl and the arrows move a pointer, which reads out a sample.");
  title_->setObjectName("openCell");
  auto* header = new QHBoxLayout;
  header->addWidget(title_, 1);
  header->addWidget(previous_);
  header->addWidget(next_);
  auto* column = new QVBoxLayout(detail_);
  column->setContentsMargins({});
  column->setSpacing(2);
  column->addLayout(header);
  column->addWidget(caption_);
  column->addSpacing(4);
  column->addWidget(samples_, 1);
  grid_->setParent(this);
  detail_->setParent(this);
  detail_->hide();

  connect(grid_, &ConfusionGrid::picked, this, &ConfusionView::pick);
  connect(previous_, &QToolButton::clicked, this, [this] { stepThroughMistakes(-1); });
  connect(next_, &QToolButton::clicked, this, [this] { stepThroughMistakes(1); });
}

void ConfusionView::setSnapshot(std::shared_ptr<const lvq::Snapshot> snapshot) {
  if (snapshot == snapshot_) return;
  if (!snapshot || !snapshot_ || snapshot->dataset != snapshot_->dataset) picked_.reset();
  snapshot_ = std::move(snapshot);
  confusion_.reset();
  present();
}

/// While hidden, the parts only let go of what they showed.
void ConfusionView::present() {
  if (!confusion_ && isVisible() && snapshot_ && !snapshot_->verdicts.empty())
    confusion_ = std::make_shared<const Confusion>(snapshot_);
  if (confusion_) open_ = picked_ ? *picked_ : openingCell(*confusion_);
  grid_->setConfusion(confusion_, open_);
  samples_->setCell(confusion_, open_);
  detail_->setVisible(confusion_ != nullptr);
  divide();
}

void ConfusionView::nameCell() {
  const bool stepping = detail_->width() >= 190;
  const QFontMetrics metrics(fontOf(13, true));
  const int room = detail_->width() - (stepping ? 2 * (next_->width() + kGap) : 0);
  const QString truth = className(confusion_->schema(), open_.truth);
  const QString answer = className(confusion_->schema(), open_.answer);
  const auto halved = [&](const QString& name) {
    return metrics.elidedText(name, Qt::ElideMiddle, room / 2 - 12);
  };
  const QString pair = firstThatFits(
      {truth + " taken for " + answer, truth + " → " + answer, halved(truth) + " → " + halved(answer)}, room,
      fontOf(13, true));
  title_->setContent(open_.isMistake() ? pair : truth + " recognised");

  const bool pooled = snapshot_->judgedByFolds();
  const QString count = formatCount(confusion_->count(open_)) + " of " +
                        formatCount(confusion_->total(open_.truth)) + (pooled ? " in all folds" : "");
  const QString order = count + (open_.isMistake() ? ", worst first" : ", least sure first");
  caption_->setContent(firstThatFits(
      {order + (pooled ? ", beside a prototype like the winner" : ", beside the prototype that won"),
       pooled ? order : order + ", beside the winner", order, count},
      detail_->width(), fontOf(12)));

  previous_->setVisible(stepping);
  next_->setVisible(stepping);
  const std::vector<ClassPair>& mistakes = confusion_->mistakes();
  previous_->setEnabled(!mistakes.empty() && open_ != mistakes.front());
  next_->setEnabled(!mistakes.empty() && open_ != mistakes.back());
}

void ConfusionView::pick(ClassPair cell) {
  picked_ = cell;
  present();
}

void ConfusionView::stepThroughMistakes(int by) {
  if (!confusion_ || confusion_->mistakes().empty()) return;
  const std::vector<ClassPair>& mistakes = confusion_->mistakes();
  const std::ptrdiff_t place = std::ranges::find(mistakes, open_) - mistakes.begin();
  const std::ptrdiff_t count = std::ssize(mistakes);
  pick(mistakes[place == count ? 0 : std::clamp<std::ptrdiff_t>(place + by, 0, count - 1)]);
}

void ConfusionView::divide() {
  constexpr int kBetween = 2 * kGap;
  if (!confusion_) return grid_->setGeometry(rect());
  if (width() >= 1.1 * height()) {
    const int left = std::min(grid_->widthFor(height()), width() * 55 / 100);
    grid_->setGeometry(0, 0, left, height());
    detail_->setGeometry(rect().adjusted(left + kBetween, 0, 0, 0));
  } else {
    const int top = std::min(width(), height() * 60 / 100);
    grid_->setGeometry(0, 0, width(), top);
    detail_->setGeometry(rect().adjusted(0, top + kGap, 0, 0));
  }
  nameCell();
}

void ConfusionView::showEvent(QShowEvent* /*event*/) {
  present();
}

void ConfusionView::resizeEvent(QResizeEvent* /*event*/) {
  divide();
}

}  // namespace ks::ui

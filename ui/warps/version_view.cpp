#include "ui/warps/version_view.h"

#include <QComboBox>
#include <QPainter>
#include <cmath>

#include "gpu/warps/annotations.h"
#include "ui/common/bar_table.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/widgets.h"
#include "ui/warps/count_wording.h"
#include "ui/warps/kernel_editor.h"

namespace ks::ui {
namespace {

struct CountChange {
  const char* title;
  double before;
  double after;

  double factor() const { return std::max(before, after) / std::min(before, after); }

  QString wording() const {
    if (before == after) return "the same";
    if (before == 0 || after == 0) return before == 0 ? "new" : "gone";
    const QString amount =
        factor() < 2 ? formatPercent(std::abs(after - before) / before) : formatFactor(factor());
    return amount + (after < before ? " fewer" : " more");
  }
};

/// The costs, with the greatest change first. One that only one version has counts as a middling change.
std::vector<CountChange> changesBetween(const warps::Counts& before, const warps::Counts& after) {
  using warps::Counts;
  constexpr std::array kYardsticks{&Counts::globalBytesUsed, &Counts::idealSectors, &Counts::idealWavefronts,
                                   &Counts::activeLanes};
  std::vector<CountChange> changes;
  for (const auto& [key, title, member] : warps::kCounters) {
    if (before.*member + after.*member > 0 && std::ranges::count(kYardsticks, member) == 0)
      changes.push_back({title, static_cast<double>(before.*member), static_cast<double>(after.*member)});
  }
  std::ranges::stable_sort(changes, std::greater(), [](const CountChange& change) {
    return change.before > 0 && change.after > 0 ? change.factor() : 1.5;
  });
  return changes;
}

bool sameInputs(const warps::Result& one, const warps::Result& other) {
  return one.exercise == other.exercise && std::ranges::equal(one.launch.sizes, other.launch.sizes, {},
                                                              &warps::Size::value, &warps::Size::value);
}

}  // namespace

VersionView::VersionView(std::span<const warps::Starter> starters, QAction* pin)
    : starters_(starters),
      picker_(makePicker("Against")),
      source_(new KernelEditor),
      changes_(new BarTable("changes", 5, [this](const BarTable& /*table*/) { return changes(); })),
      sourceCard_(new Card("Other version", source_)),
      changeCard_(new Card("Changes", changes_)) {
  source_->setObjectName("otherSource");
  source_->setReadOnly(true);
  source_->findChild<QWidget*>("gutter")->unsetCursor();
  describeView(source_, "The version that the kernel is compared with.");
  describeView(changes_, "The counts of the two versions.");
  sourceCard_->nameCaption("otherCaption");
  changeCard_->nameCaption("changeCaption");
  picker_->setToolTip(tooltip("What the kernel is compared with"));
  picker_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  picker_->setMinimumContentsLength(10);
  markChrome({picker_});
  connect(picker_, &QComboBox::activated, this, [this] { Q_EMIT chosen(picker_->currentData().toString()); });
  sourceCard_->addToHeader(picker_);
  auto* header = static_cast<QBoxLayout*>(sourceCard_->layout()->itemAt(0)->layout());
  header->setStretch(2, 3);
  header->addWidget(makeSmallButton(pin));

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(makeSplitter(Qt::Vertical, {{sourceCard_, 2}, {changeCard_, 1}}));
}

void VersionView::offer(std::string_view exercise, bool pinned, const QString& chosen) {
  picker_->clear();
  picker_->addItem("Before the last change", kPrevious);
  if (pinned) picker_->addItem("Pinned", kPinned);
  for (const warps::Starter& starter : starters_) {
    if (starter.exercise == exercise || text(starter.name) == chosen)
      picker_->addItem(text(starter.title), text(starter.name));
  }
  picker_->setCurrentIndex(std::max(0, picker_->findData(chosen)));
}

void VersionView::setVersions(const KernelVersion& other, const KernelVersion& run) {
  run_ = run;
  if (std::exchange(other_, other) != other) source_->open(other ? text(other.kernel->source) : "");
  source_->setPlaceholderText("Change the kernel or pin it, and the version before will stand here.");
  source_->setRun(other);
  source_->setLatest(other);
  source_->markChanges(run, &Theme::warm);
  changes_->refresh(-1);
  sourceCard_->setCaption(other ? text(other.kernel->name) : "");
  if (!other || !run) return changeCard_->setCaption("");

  const LineMatch lines(text(other.kernel->source), text(run.kernel->source));
  QString edits = lines.same()
                      ? "the same source"
                      : QString("%1 gone, %2 new").arg(countOf(lines.removed(), "line")).arg(lines.added());
  const std::vector<warps::Knob> before = warps::knobsOf(other.kernel->source, other.kernel->exercise.get());
  for (const warps::Knob& knob : warps::knobsOf(run.kernel->source, run.kernel->exercise.get())) {
    const auto old = std::ranges::find(before, knob.name, &warps::Knob::name);
    if (old != before.end() && old->value != knob.value)
      edits += QString("; %1 from %2 to %3").arg(text(knob.name)).arg(old->value).arg(knob.value);
  }
  changeCard_->setCaption(sameInputs(*other.result, *run.result) ? edits : edits + "; the inputs differ too");
}

TableContent VersionView::changes() const {
  TableContent content{.headerHeight = 20,
                       .rowHeight = 19,
                       .margin = 10,
                       .help = "The model's counts, with the greatest change first. They are not times.",
                       .columns = {{"Count", 160, 2},
                                   {"Other", 76},
                                   {"Yours", 76},
                                   {"Change", 90},
                                   {"Other, yours", TableContent::kRest, 16}}};
  content.describe = [](int /*row*/) {
    return QString("The model's counts, with the greatest change first. They are not times.");
  };
  if (!other_ || !run_) return content;

  const RunVerdict then = verdictOn(*other_.result);
  const RunVerdict now = verdictOn(*run_.result);
  const auto verdict = [](const RunVerdict& each) {
    return TableContent::Cell{each.figure, each.good ? theme().green : theme().rose, true};
  };
  if (!then.good || !now.good) content.rows.push_back({{"Verdict"}, verdict(then), verdict(now), {}, {}});

  const warps::Counts& before = other_.result->report.counts;
  const warps::Counts& after = run_.result->report.counts;
  const auto add = [&content](const CountChange& change, const QString& was, const QString& is,
                              const QString& wording, bool better) {
    const bool same = change.before == change.after;
    const QColor ink =
        same ? theme().muted : (better ? theme().green : blend(theme().warm, theme().text, 0.15));
    const auto bars = [change, ink](QPainter& painter, const QRectF& box) {
      const double scale = box.width() / std::max(change.before, change.after);
      painter.fillRect(QRectF(box.left(), box.center().y() - 6, scale * change.before, 5), theme().faint);
      painter.fillRect(QRectF(box.left(), box.center().y(), scale * change.after, 5), ink);
    };
    content.rows.push_back({{change.title},
                            {was, theme().muted},
                            {is},
                            {wording, ink, !same},
                            same ? TableContent::Cell() : TableContent::Cell{.bar = bars}});
  };
  if (std::abs(before.idleLanes() - after.idleLanes()) >= kNotableWaste) {
    const bool better = after.idleLanes() < before.idleLanes();
    add({"Lanes that are active", 1 - before.idleLanes(), 1 - after.idleLanes()}, formatActiveLanes(before),
        formatActiveLanes(after), better ? "fewer idle" : "more idle", better);
  }
  for (const CountChange& change : changesBetween(before, after))
    add(change, formatCount(change.before), formatCount(change.after), change.wording(),
        change.after < change.before);
  return content;
}

}  // namespace ks::ui

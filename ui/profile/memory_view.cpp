#include "ui/profile/memory_view.h"

#include "ui/common/format.h"
#include "ui/common/headline.h"
#include "ui/common/table_model.h"
#include "ui/common/theme.h"
#include "ui/profile/lab_wording.h"
#include "ui/profile/line_chart.h"

namespace ks::ui {
namespace {

enum Figure { kHeld, kResident, kCardFree, kInSetUp, kPerStep };

constexpr std::array kKinds{"main", "pinned", "card"};

// clang-format off
const std::array<TableModel::Column, 3> kMemoryColumns{{
    {"Buffer", 0, Qt::AlignLeft, "Every block of memory that an engine owns, largest first."},
    {"Kind", 64, Qt::AlignLeft, "Main memory, main memory that is pinned so that a card can copy it by itself, or the card's own."},
    {"Size", 76, Qt::AlignRight, "As it was asked for."},
}};
// clang-format on

QString bytesText(const std::optional<std::size_t>& bytes) {
  return bytes ? formatBytes(static_cast<double>(*bytes)) : "–";
}

}  // namespace

class BufferModel : public TableModel {
 public:
  explicit BufferModel(QObject* parent) : TableModel(kMemoryColumns, parent) {}

  void setBuffers(std::vector<Ledger::Entry> buffers) {
    std::ranges::stable_sort(buffers, std::greater(), &Ledger::Entry::bytes);
    change(static_cast<int>(buffers.size()), [&] { buffers_ = std::move(buffers); });
  }

 private:
  QString cell(int row, int column) const override {
    const Ledger::Entry& buffer = buffers_[row];
    if (column == 0) return text(buffer.name);
    return column == 1 ? kKinds[static_cast<int>(buffer.kind)] : bytesText(buffer.bytes);
  }

  std::vector<Ledger::Entry> buffers_;
};

MemoryView::MemoryView()
    : headline_(new Headline(
          {"In buffers", "Resident size", "Free on the card", "Allocated in set-up", "Allocations a step"})),
      model_(new BufferModel(this)),
      totals_(new LineChart("memoryTotals")),
      card_(new LineChart("cardMemory")),
      pace_(Throttle::Interval(200), Throttle::Interval(1000), [this] { showAll(); }) {
  headline_->findChild<QLabel*>("inputTitle")->setObjectName("memoryTitle");
  headline_->setNote(kResident,
                     "All the main memory that the process holds: also its code and its inputs, and unless "
                     "it is an engine, this window and the timeline.");
  headline_->setNote(kCardFree,
                     "As the driver last told a run. CUDA itself, and other programs, take from it too.");
  headline_->setNote(kPerStep,
                     "Engines allocate when they are set up, so this should be 0. Only the classifier's "
                     "pairwise method allocates as it goes.");
  auto* table = new QTableView;
  table->setObjectName("buffers");
  table->setAccessibleName("Buffers");
  makePlain(*table);
  table->verticalHeader()->setDefaultSectionSize(19);
  table->setFixedWidth(350);
  model_->attach(*table);
  card_->hide();

  auto* row = new QHBoxLayout;
  row->setSpacing(2 * kGap);
  row->addWidget(table);
  row->addWidget(totals_, 3);
  row->addWidget(card_, 2);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(headline_);
  layout->addLayout(row, 1);
}

void MemoryView::add(const lab::MemoryReading& reading) {
  const Totals totals{
      reading.seconds,
      {reading.bytesOf(Memory::Host), reading.bytesOf(Memory::Pinned), reading.bytesOf(Memory::Device)},
      reading.residentBytes,
      reading.cardFreeBytes};
  // The worker's readings and the window's come by different ways.
  const auto later = std::ranges::upper_bound(history_, totals.seconds, {}, &Totals::seconds);
  if (later == history_.end()) freed_ = reading.buffers.empty();
  if (!reading.buffers.empty()) buffers_ = reading.buffers;
  if (reading.cardFreeBytes) cardFree_ = reading.cardFreeBytes;
  history_.insert(later, totals);
  if (history_.size() > kMostReadings) history_.pop_front();
  if (isVisible()) pace_.request();
}

void MemoryView::clear() {
  history_.clear();
  buffers_.clear();
  cardFree_.reset();
  freed_ = false;
}

void MemoryView::setAllocations(const lab::AllocationCounts& counts) {
  counts_ = counts;
  if (isVisible()) pace_.request();
}

void MemoryView::showEvent(QShowEvent* /*event*/) {
  pace_.runNow();
}

void MemoryView::showAll() {
  if (history_.empty()) return;
  const Totals& now = history_.back();
  const QString count = countOf(buffers_.size(), "buffer");
  if (buffers_.empty()) {
    headline_->setInput("No buffers yet", "An engine allocates them when a run starts.");
  } else if (freed_) {
    headline_->setInput("All freed", "The last run held the " + count + " below.");
  } else {
    headline_->setInput(count, "Each has one owner, which frees it when the run ends.");
  }
  headline_->setFigure(kHeld, bytesText(now.kinds[0] + now.kinds[1] + now.kinds[2]));
  headline_->setFigure(kResident, bytesText(now.resident));
  headline_->setFigure(kCardFree, bytesText(cardFree_));
  const auto steps = static_cast<double>(counts_.steps);
  headline_->setFigure(kInSetUp, steps > 0 ? formatCount(static_cast<double>(counts_.inSetUp)) : "–");
  headline_->setFigure(kPerStep, steps > 0 ? formatRound(static_cast<double>(counts_.inSteps) / steps) : "–");
  model_->setBuffers(buffers_);
  showCharts();
}

void MemoryView::showCharts() {
  const auto curve = [this](const QString& name, QColor Theme::*colour, const auto& bytesOf) {
    Chart::Series series{name, [colour] { return theme().*colour; }, {}, Chart::Series::Style::Steps};
    for (const Totals& totals : history_) {
      if (const std::optional<std::size_t> bytes = bytesOf(totals))
        series.points.push_back({totals.seconds - history_.back().seconds, static_cast<double>(*bytes)});
    }
    return series;
  };
  const Chart::Axis time{
      "time", [](double seconds) { return std::abs(seconds) < 1e-9 ? "now" : formatRound(seconds) + " s"; }};
  Chart chart{time, {"memory in use", formatBytes, false, true}};
  chart.series.push_back(
      curve("resident size", &Theme::faint, [](const Totals& totals) { return totals.resident; }));
  const std::array colours{&Theme::accent, &Theme::warm, &Theme::green};
  for (int kind = 0; kind < (cardFree_ ? 3 : 1); ++kind) {
    chart.series.push_back(curve(QString(kKinds[kind]) + " buffers", colours[kind],
                                 [kind](const Totals& totals) { return std::optional(totals.kinds[kind]); }));
  }
  totals_->setChart(std::move(chart));
  card_->setVisible(cardFree_.has_value());
  card_->setChart({time,
                   {"free on the card", [](double bytes) { return formatCount(bytes / 1e6) + " MB"; }},
                   {curve("", &Theme::green, [](const Totals& totals) { return totals.cardFree; })}});
}

}  // namespace ks::ui

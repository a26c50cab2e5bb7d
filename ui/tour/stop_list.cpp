#include "ui/tour/stop_list.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <algorithm>
#include <array>
#include <cmath>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::ui {

/// Nothing is kept for a row: its cells are worked out when they are drawn.
class StopModel : public QAbstractTableModel {
 public:
  enum Column { kStop, kName, kLeg, kTotal, kColumns };

  explicit StopModel(TourCanvas& canvas, QObject* parent) : QAbstractTableModel(parent), canvas_(canvas) {}

  void setProblem(std::shared_ptr<const tour::Problem> problem, bool edited) {
    const bool reset = !edited || problem->size() != rowCount({});
    if (reset) beginResetModel();
    problem_ = std::move(problem);
    setTour(reset ? nullptr : tour_);
    if (reset) endResetModel();
  }

  void setTour(std::shared_ptr<const tour::Snapshot> snapshot) {
    tour_ = std::move(snapshot);
    known_ = 0;
    before_ = 0;
    const bool fractions = tour_ && tour_->length > 0 && !problem_->hasWholeLengths();
    const double magnitude = fractions ? std::floor(std::log10(tour_->length / problem_->size())) : 2;
    decimals_ = static_cast<int>(std::max(0.0, 2 - magnitude));  // three digits of the mean leg
    // Seven digits of the whole length leave room for the names.
    totalDecimals_ =
        fractions ? std::clamp(6 - static_cast<int>(std::floor(std::log10(tour_->length))), 0, decimals_) : 0;
  }

  void announce(int first, int last) { Q_EMIT dataChanged(index(first, 0), index(last, kColumns - 1)); }

  int cityAt(int row) const { return tour_ ? tour_->order[row] : row; }
  int rowOf(int city) const {
    return tour_ ? static_cast<int>(std::ranges::find(tour_->order, city) - tour_->order.begin()) : city;
  }

  QString leg(double length) const { return number(length, decimals_); }
  QString total(double length) const { return number(length, totalDecimals_); }

  static QString number(double length, int decimals) {
    constexpr int kMostDecimals = 6;
    return length < 1e12 && decimals <= kMostDecimals
               ? QLocale(QLocale::English).toString(length, 'f', decimals)
               : QString::number(length, 'g', 4);
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() || !problem_ ? 0 : problem_->size();
  }
  int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : kColumns; }

  Qt::ItemFlags flags(const QModelIndex& index) const override {
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, index.column() == kName);
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    constexpr std::array kTitles{"Stop", "Name", "Leg", "Total"};
    constexpr std::array kHelp{"The place in the tour", "Double-click a row, or press F2, to name its city",
                               "From this stop to the next", "From the start to the end of this leg"};
    if (orientation != Qt::Horizontal || section < 0 || section >= kColumns) return {};
    if (role == Qt::DisplayRole)
      return QString(kTitles[section]) +
             (section >= kLeg && problem_ && problem_->isGeographic() ? " km" : "");
    if (role == Qt::ToolTipRole) return tooltip(kHelp[section]);
    if (role != Qt::TextAlignmentRole) return {};
    return ((section == kName ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter).toInt();
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (!index.isValid()) return {};
    if (role == Qt::TextAlignmentRole) return headerData(index.column(), Qt::Horizontal, role);
    const int row = index.row();
    if (index.column() == kName) {
      if (role == Qt::EditRole) return cityName(*problem_, cityAt(row));
      if (role == Qt::ToolTipRole) return tooltip(cityTitle(*problem_, cityAt(row)));
      return role == Qt::DisplayRole ? cityTitle(*problem_, cityAt(row)) : QVariant();
    }
    if (role != Qt::DisplayRole || !tour_) return {};
    if (index.column() == kStop) return formatCount(row + 1);
    if (index.column() == kLeg) return hasLeg(row) ? leg(legAt(row)) : "–";
    return total(totalAt(row));
  }

  bool setData(const QModelIndex& index, const QVariant& value, int role) override {
    if (index.column() != kName || role != Qt::EditRole) return false;
    Q_EMIT canvas_.cityNamed(cityAt(index.row()), value.toString());
    return true;
  }

 private:
  bool hasLeg(int row) const {
    return problem_->size() > 1 && (!problem_->route.open || row + 1 < problem_->size());
  }
  double legAt(int row) const {
    return hasLeg(row) ? problem_->distance(cityAt(row), cityAt((row + 1) % problem_->size())) : 0;
  }

  /// Goes on from the row that was last asked for, unless that is far away.
  double totalAt(int row) const {
    constexpr int kNear = 1000;
    if (row == 0 || std::abs(row - known_) > kNear) {
      const std::span<const int> path = std::span(tour_->order).first(row + 1);
      const double home =
          problem_->route.open || row == 0 ? 0 : problem_->distance(path.back(), path.front());
      before_ = problem_->length(path) - home;
      known_ = row;
    }
    while (known_ < row) before_ += legAt(known_++);
    while (known_ > row) before_ -= legAt(--known_);
    return std::max(0.0, before_ + legAt(row));
  }

  TourCanvas& canvas_;
  std::shared_ptr<const tour::Problem> problem_;
  std::shared_ptr<const tour::Snapshot> tour_;
  mutable int known_ = 0;
  mutable double before_ = 0;  ///< the length up to the stop in row `known_`
  int decimals_ = 0;
  int totalDecimals_ = 0;
};

StopList::StopList(TourCanvas& canvas)
    : canvas_(canvas),
      stops_(new StopModel(canvas, this)),
      pace_(Throttle::Interval(500), Throttle::Interval(1500), [this] { refresh(); }) {
  setObjectName("stopList");
  setModel(stops_);
  makePlain(*this);
  describeView(this, "The arrows pick a stop and show it on the map, and F2 names it.");
  setStyleSheet("QLineEdit { padding: 0 2px; border-radius: 0; font-size: 12px; }");
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  verticalHeader()->setDefaultSectionSize(20);
  horizontalHeader()->setSectionResizeMode(StopModel::kName, QHeaderView::Stretch);
  connect(this, &QTableView::clicked, this, &StopList::showSelected);
  connect(this, &QTableView::doubleClicked, this, &StopList::editName);
  connect(&canvas, &TourCanvas::markChanged, this, [this] {
    selectMarked();
    if (canvas_.marked()) scrollTo(currentIndex());
  });
}

void StopList::setProblem(std::shared_ptr<const tour::Problem> problem, bool edited) {
  wanted_.reset();
  stops_->setProblem(std::move(problem), edited);
  if (!edited) scrollToTop();
}

void StopList::setTour(std::shared_ptr<const tour::Snapshot> snapshot, bool running) {
  const bool first = !std::exchange(wanted_, std::move(snapshot));
  running && !first ? pace_.request() : pace_.runNow();
}

void StopList::refresh() {
  const int rows = stops_->rowCount({});
  if (!isVisible() || state() == EditingState || rows == 0) return;
  stops_->setTour(wanted_);
  const double length = wanted_ ? wanted_->length : 0;
  const auto fit = [this](int column, QString widest) {
    static const QRegularExpression kDigit("\\d");
    setColumnWidth(column, std::max(horizontalHeader()->sectionSizeHint(column),
                                    fontMetrics().horizontalAdvance(widest.replace(kDigit, "0")) + 16));
  };
  fit(StopModel::kStop, formatCount(rows));
  fit(StopModel::kLeg, stops_->leg(std::min(length, 100 * length / rows)));
  fit(StopModel::kTotal, stops_->total(length));
  selectMarked();
  // Only the rows in sight, since a view takes time for each row that it is told of.
  const int last = rowAt(viewport()->height());
  stops_->announce(std::max(0, rowAt(0)), last < 0 ? rows - 1 : last);
}

void StopList::selectMarked() {
  const QScopedValueRollback following(following_, true);
  const std::optional<int> city = canvas_.marked();
  if (!city) return clearSelection();
  setAutoScroll(false);
  setCurrentIndex(stops_->index(stops_->rowOf(*city), StopModel::kName));
  setAutoScroll(true);
}

void StopList::showSelected() {
  if (following_ || !selectionModel()->hasSelection()) return;
  canvas_.showCity(stops_->cityAt(selectionModel()->selection().front().top()));
}

void StopList::editName() {
  if (currentIndex().isValid()) edit(currentIndex().siblingAtColumn(StopModel::kName));
}

void StopList::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
  QTableView::selectionChanged(selected, deselected);
  showSelected();
}

void StopList::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint /*hint*/) {
  QTableView::closeEditor(editor, QAbstractItemDelegate::NoHint);
  refresh();
}

bool StopList::event(QEvent* event) {
  const bool key = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
  if (key && static_cast<QKeyEvent*>(event)->key() == Qt::Key_F2) {
    if (event->type() == QEvent::KeyPress && state() != EditingState) editName();
    event->accept();
    return true;
  }
  const bool handled = QTableView::event(event);
  if (event->type() == QEvent::Show) refresh();
  return handled;
}

}  // namespace ks::ui

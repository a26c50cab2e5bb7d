#include "app/shell/work_area.h"

#include <QApplication>
#include <QTimer>

#include "ui/profile/timeline_panel.h"

namespace ks::app {

WorkArea::WorkArea(const Controllers& controllers, const RunCoordinator& runs, ui::LabPanel& lab,
                   QWidget& startPage)
    : controllers_(controllers), runs_(runs), lab_(lab), startPage_(startPage) {
  pages_->setObjectName("pages");
  for (const auto& each : controllers) pages_->addWidget(each->page());
  startPage.hide();
  connect(&lab, &ui::LabPanel::viewChanged, this, &WorkArea::shareRoom);
}

void WorkArea::showStartPage(bool shown) {
  if (showsStartPage() == shown) return;
  splitter_->setHidden(shown);
  startPage_.setVisible(shown);
  (shown ? &startPage_ : pages_)->setFocus();
  shareRoomSoon();
}

void WorkArea::showPage() {
  pages_->setCurrentWidget(runs_.shown().page());
  for (const auto& each : controllers_) {
    const bool current = each.get() == &runs_.shown();
    // A page that is out of sight has no say in how small the window can be.
    const QSizePolicy::Policy say = current ? QSizePolicy::Preferred : QSizePolicy::Ignored;
    each->page()->setSizePolicy(say, say);
    each->setShown(current && !showsStartPage());
  }
}

void WorkArea::shareRoom() {
  constexpr int kLabShare = 54;
  constexpr int kOpenTimingsShare = 36;
  const bool large = lab_.view() != ui::LabView::Timings;
  constexpr int kRoomyHeight = 850;
  const int own = runs_.shown().timingsShare(lessonOpen_ && splitter_->window()->height() < kRoomyHeight);
  const int share = large ? kLabShare : (own == 0 && lab_.isOpen() ? kOpenTimingsShare : own);
  for (const auto& each : controllers_) each->setCompact(share != own);

  // Where there is no room for both, the lab has the window until it is closed.
  constexpr int kLeastLabHeight = 250;
  const int room = splitter_->height() - runs_.shown().page()->minimumSizeHint().height();
  const bool crowded = share != own && splitter_->isVisible() &&
                       room < (large ? kLeastLabHeight : lab_.minimumSizeHint().height()) + ui::kGap;
  pages_->setHidden(lab_.controls().expand->isChecked() || crowded);
  lab_.setVisible(share > 0);
  if (share > 0 && std::exchange(labPercent_, share) != share)
    splitter_->setSizes({1000 * (100 - share), 1000 * share});
}

void WorkArea::shareRoomSoon() {
  QTimer::singleShot(0, this, &WorkArea::shareRoom);
}

void WorkArea::zoom(Controller::Zoom zoom) const {
  ui::TimelinePanel& timeline = *lab_.timeline;
  if (!timeline.isVisible() ||
      (pages_->isVisible() && !timeline.isAncestorOf(pages_->window()->focusWidget())))
    return runs_.shown().zoom(zoom);
  if (zoom == Controller::Zoom::Fit) return timeline.fit();
  zoom == Controller::Zoom::In ? timeline.zoomIn() : timeline.zoomOut();
}

std::optional<double> WorkArea::labShare() const {
  const QList<int> sizes = splitter_->sizes();
  if (!splitter_->isVisible() || sizes.contains(0)) return std::nullopt;
  return std::round(1000.0 * sizes[1] / (sizes[0] + sizes[1])) / 1000;
}

void WorkArea::setLabShare(double share) {
  splitter_->setSizes({static_cast<int>(1e5 * (1 - share)), static_cast<int>(1e5 * share)});
}

}  // namespace ks::app

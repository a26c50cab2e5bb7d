#include "ui/teach/start_page.h"

#include <QDir>
#include <QKeyEvent>
#include <QPushButton>
#include <QScrollArea>

#include "ui/common/format.h"
#include "ui/common/widgets.h"
#include "ui/teach/start_tile.h"

namespace ks::ui {
namespace {

constexpr int kColumns = 6;
constexpr int kWidest = 1560;
constexpr int kMostRecent = 5;
constexpr int kLongestName = 170;

/// A button may be dropped by what its own click does.
void empty(QWidget& holder) {
  while (const QLayoutItem* item = holder.layout()->takeAt(0)) {
    if (QWidget* widget = item->widget()) {
      widget->setParent(nullptr);
      widget->deleteLater();
    }
    delete item;
  }
}

/// The nearest button in the next row up (-1) or down (1).
QWidget* neighbour(const QList<QAbstractButton*>& buttons, const QWidget& from, int way) {
  const QRect here(from.mapToGlobal(QPoint()), from.size());
  QWidget* best = nullptr;
  std::pair<int, int> least;
  for (QWidget* button : buttons) {
    const QRect there(button->mapToGlobal(QPoint()), button->size());
    const int gap = way > 0 ? there.top() - here.bottom() : here.top() - there.bottom();
    const std::pair distance(gap, std::abs(there.center().x() - here.center().x()));
    if (gap <= 0 || (best != nullptr && distance >= least)) continue;
    best = button;
    least = distance;
  }
  return best;
}

}  // namespace

StartPage::StartPage() : scroll_(new QScrollArea), open_(new QPushButton("Open your own file…")) {
  setObjectName("startPage");
  installEventFilter(this);  // to pass the focus on; with a focus proxy, Tab could never leave the page
  for (QBoxLayout* layout :
       std::initializer_list<QBoxLayout*>{new QHBoxLayout(recent_), new QVBoxLayout(shelves_)})
    layout->setContentsMargins({});
  shelves_->layout()->setSpacing(14);
  recent_->hide();

  auto* sheet = new QWidget;
  sheet->setMaximumWidth(kWidest);
  auto* column = new QVBoxLayout(sheet);
  column->setContentsMargins(14, kGap, 14, 14);
  column->setSpacing(12);
  column->addLayout(makeWelcome());
  column->addWidget(recent_);
  column->addWidget(shelves_);
  column->addStretch();

  scroll_->setWidget(sheet);
  scroll_->setWidgetResizable(true);
  scroll_->setAlignment(Qt::AlignHCenter);
  scroll_->setFocusPolicy(Qt::NoFocus);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(scroll_);
}

QBoxLayout* StartPage::makeWelcome() {
  open_->setObjectName("startOpen");
  open_->setProperty("role", "large");
  open_->setAccessibleName("Open your own file");
  open_->setToolTip(
      tooltip("Open cities, a sound, labelled vectors, a CUDA kernel, a workspace, a recording or a lesson. "
              "What the file holds picks the workbench."));
  open_->installEventFilter(this);
  connect(open_, &QPushButton::clicked, this, &StartPage::openWanted);

  auto* words = new QVBoxLayout;
  words->setSpacing(2);
  words->addWidget(makeLabel("Watch GPU algorithms work", "display"));
  words->addWidget(
      makeLabel("Take a lesson, run a sample, or replay a real GPU run on any computer.", "lead"));
  QLabel* hint =
      makeLabel("Cities, a sound, a labelled table or a kernel.\nOr drop a file on this window.", "muted");
  hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

  auto* row = new QHBoxLayout;
  row->setSpacing(14);
  row->addLayout(words, 1);
  row->addWidget(hint);
  row->addWidget(open_);
  return row;
}

void StartPage::setTiles(std::vector<Tile> lessons, std::vector<Tile> samples, std::vector<Tile> recordings) {
  empty(*shelves_);
  addShelf("Lessons", "Guided, about ten minutes each", std::move(lessons), false);
  addShelf("GPU recordings", "Real runs and races, which play without a GPU", std::move(recordings), true);
  while (!samples.empty()) {
    const QString group = samples.front().group;
    const auto others =
        std::ranges::stable_partition(samples, [&](const Tile& tile) { return tile.group == group; });
    addShelf(group.isEmpty() ? "Samples" : group, samples.front().aboutGroup,
             {samples.begin(), others.begin()}, false);
    samples.erase(samples.begin(), others.begin());
  }
  linkTabOrder();
}

void StartPage::addShelf(const QString& heading, const QString& remark, std::vector<Tile> tiles, bool wide) {
  if (tiles.empty()) return;
  auto* shelf = new QWidget;
  auto* grid = new QGridLayout(shelf);
  grid->setContentsMargins({});
  grid->setHorizontalSpacing(10);
  grid->setVerticalSpacing(kGap);
  auto* header = new QHBoxLayout;
  header->setSpacing(10);
  header->addWidget(makeLabel(heading, "section"), 0, Qt::AlignBottom);
  header->addWidget(makeLabel(remark, "muted"), 1, Qt::AlignBottom);
  grid->addLayout(header, 0, 0, 1, kColumns);
  for (int column = 0; column < kColumns; ++column) grid->setColumnStretch(column, 1);

  const int span = wide ? 2 : 1;
  int cell = 0;
  for (Tile& tile : tiles) {
    auto* button = new StartTile(tile, wide);
    button->installEventFilter(this);
    connect(button, &StartTile::clicked, this, [this, id = std::move(tile.id)] { Q_EMIT chosen(id); });
    grid->addWidget(button, 1 + cell / kColumns, cell % kColumns, 1, span);
    cell += span;
  }
  // An empty column would get no spacing, and the others would be wider than those of a full shelf.
  for (; cell < kColumns; ++cell) grid->addWidget(new QWidget, 1, cell);
  shelves_->layout()->addWidget(shelf);
}

void StartPage::setPicture(const QString& id, const QImage& picture) {
  if (auto* tile = dynamic_cast<StartTile*>(findChild<QAbstractButton*>("tile." + id)))
    tile->setPicture(picture);
}

void StartPage::setRecent(const QStringList& paths) {
  empty(*recent_);
  auto* row = static_cast<QHBoxLayout*>(recent_->layout());
  row->addWidget(makeLabel("Recent", "section"));
  for (int count = 0; const QString& path : paths.mid(0, kMostRecent)) {
    const QString name = QDir(path).dirName().simplified();
    auto* button = new QPushButton(menuText(fontMetrics().elidedText(name, Qt::ElideMiddle, kLongestName)));
    button->setObjectName(QString("recent%1").arg(++count));
    button->setProperty("role", "chip");
    button->setAccessibleName(name);
    button->setToolTip(tooltip("Open " + QDir::toNativeSeparators(path)));
    button->installEventFilter(this);
    connect(button, &QPushButton::clicked, this, [this, path] { Q_EMIT recentChosen(path); });
    row->addWidget(button);
  }
  row->addStretch();
  recent_->setHidden(paths.isEmpty());
  linkTabOrder();
}

QList<QAbstractButton*> StartPage::buttons() const {
  return QList<QAbstractButton*>{open_} + recent_->findChildren<QAbstractButton*>() +
         shelves_->findChildren<QAbstractButton*>();
}

void StartPage::linkTabOrder() {
  const QList<QAbstractButton*> all = buttons();
  for (qsizetype index = 1; index < all.size(); ++index) setTabOrder(all[index - 1], all[index]);
}

bool StartPage::eventFilter(QObject* watched, QEvent* event) {
  if (watched == this && event->type() == QEvent::FocusIn) open_->setFocus();
  if (watched == this || (event->type() != QEvent::KeyPress && event->type() != QEvent::FocusIn))
    return false;
  auto* button = static_cast<QAbstractButton*>(watched);
  if (event->type() == QEvent::FocusIn) {
    const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
    if (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason)
      scroll_->ensureWidgetVisible(button, 0, 40);
    return false;
  }
  const QList<QAbstractButton*> all = buttons();
  QWidget* next = nullptr;
  switch (static_cast<QKeyEvent*>(event)->key()) {
    case Qt::Key_Return:
    case Qt::Key_Enter:
      button->click();
      break;
    case Qt::Key_Left:
      next = all.value(all.indexOf(button) - 1);
      break;
    case Qt::Key_Right:
      next = all.value(all.indexOf(button) + 1);
      break;
    case Qt::Key_Up:
      next = neighbour(all, *button, -1);
      break;
    case Qt::Key_Down:
      next = button == open_ ? all.value(1) : neighbour(all, *button, 1);
      break;
    case Qt::Key_Home:
      next = all.front();
      break;
    case Qt::Key_End:
      next = all.back();
      break;
    default:
      return false;
  }
  if (next != nullptr) next->setFocus(Qt::TabFocusReason);
  return true;
}

}  // namespace ks::ui

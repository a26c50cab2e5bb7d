#include "ui/lvq/lvq_page.h"

#include "ui/common/controls.h"
#include "ui/lvq/confusion_view.h"
#include "ui/lvq/digit_pad.h"
#include "ui/lvq/plane_view.h"
#include "ui/lvq/prototype_gallery.h"
#include "ui/lvq/relevance_view.h"

namespace ks::ui {
namespace {

using namespace std::chrono_literals;

constexpr int kCells = Board::kCells;
constexpr QRect kWhole(0, 0, kCells, kCells);

/// As much of a snapshot as the confusion matrix needs. Null if no row has a label.
LvqPage::SnapshotPointer snapshotOf(const lvq::Classification& answers) {
  lvq::Snapshot snapshot{.dataset = answers.dataset, .model = *answers.model, .complete = true};
  snapshot.model.schema.classNames = answers.dataset->schema.classNames;
  std::ranges::copy_if(
      answers.verdicts, std::back_inserter(snapshot.verdicts),
      [&](const lvq::Verdict& verdict) { return answers.dataset->labels[verdict.row] != lvq::kNoLabel; });
  const auto rows = static_cast<int>(snapshot.verdicts.size());
  if (rows == 0) return nullptr;
  snapshot.plan.testRows = rows;
  snapshot.point.test = {.looked = rows, .rows = rows, .accuracy = answers.accuracy.value_or(0)};
  return std::make_shared<const lvq::Snapshot>(std::move(snapshot));
}

}  // namespace

LvqPage::LvqPage()
    : tabs_(makeViewTabs("lvqViews", *actions_.views)),
      gallery_(new PrototypeGallery),
      confusion_(new ConfusionView),
      plane_(new PlaneView),
      relevances_(new RelevanceView),
      pad_(new DigitPad),
      galleryCard_(new Card("Prototypes", gallery_)),
      confusionCard_(new Card("Confusion", confusion_)),
      planeCard_(new Card("Plane", plane_)),
      relevanceCard_(new Card("Relevances", relevances_)),
      padCard_(new Card("Pad", pad_)),
      ladderCard_(new Card("Ladder", ladder_)),
      figurePace_(100ms, 330ms, [this] {
        if (snapshot_ && !fromFile_) headline_->showRun(*snapshot_, device_);
      }) {
  for (Card* card : {galleryCard_, confusionCard_, planeCard_, relevanceCard_, padCard_, ladderCard_,
                     curves_.accuracyCard(), curves_.lossCard()})
    board_->adopt(card);
  ladderCard_->layout()->itemAt(0)->layout()->addWidget(makeSmallButton(actions_.timeLadder));
  for (QWidget* view : std::initializer_list<QWidget*>{gallery_, plane_, relevances_, ladder_})
    describeView(view,
                 "Ctrl and the arrows move a pointer, which reads out what is under it. Page Up and Page "
                 "Down scroll.");
  describeView(
      pad_,
      "Ctrl and the arrows move the pen, and Shift+Enter puts it down or lifts it. Delete wipes the pad.");
  markChrome({pad_->findChild<QToolButton*>()});
  makeSidebar();

  auto* body = new QHBoxLayout;
  body->setSpacing(kGap);
  body->addWidget(sidebar_);
  body->addWidget(board_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(6);
  layout->addWidget(headline_);
  layout->addLayout(makeToolRow());
  layout->addLayout(body, 1);
  arrange();
}

QLayout* LvqPage::makeToolRow() {
  for (int index = 0; QAction * action : actions_.views->actions()) {
    const auto chosen = static_cast<LvqView>(index++);
    connect(action, &QAction::triggered, this, [this, chosen] { setView(chosen); });
  }
  connect(tabs_, &QTabBar::currentChanged, this, [this](int index) { setView(static_cast<LvqView>(index)); });
  auto* row = new QHBoxLayout;
  row->setSpacing(6);
  row->addWidget(tabs_);
  row->addStretch();
  for (QAction* action : {actions_.saveModel, actions_.classify}) {
    QToolButton* button = makeSmallButton(action);
    button->setFixedHeight(26);
    row->addWidget(button);
  }
  return row;
}

void LvqPage::makeSidebar() {
  sidebar_->setFixedWidth(258);
  auto* cards = new QVBoxLayout(sidebar_);
  cards->setContentsMargins(0, 0, 0, 0);
  cards->setSpacing(kGap);
  cards->addWidget(new Card("Training", recipes_), 1);
  paceCard_ = new Card("Pace", pace_);
  cards->addWidget(paceCard_);
}

void LvqPage::setData(std::shared_ptr<const lvq::Dataset> dataset) {
  dataset_ = std::move(dataset);
  model_.reset();
  fromFile_ = false;
  headline_->showData(*dataset_);
  recipes_->forgetPlan();
  curves_.clear();
  feedViews(nullptr);
}

void LvqPage::beginRun(const Values& values) {
  given_ = values;
  outdated_ = true;
}

void LvqPage::advanceRun(std::span<const lvq::CurvePoint> points, const SnapshotPointer& snapshot,
                         const std::optional<Device>& device) {
  if (points.empty() && !snapshot) return;
  if (std::exchange(outdated_, false)) {
    curves_.clear();
    snapshot_.reset();
  }
  if (snapshot) curves_.setEpochs(snapshot->plan.epochs);
  curves_.append(points);
  if (!snapshot) return;
  const bool first = !snapshot_;
  device_ = device;
  model_ = {snapshot, &snapshot->model};
  feedViews(snapshot);
  pace_->follow(snapshot->plan, snapshot->point.epoch);
  if (first) recipes_->showPlan(snapshot->plan, given_);
  first ? figurePace_.runNow() : figurePace_.request();
}

void LvqPage::endRun() {
  curves_.redraw();
  figurePace_.runNow();
}

void LvqPage::setModel(const QString& name, ModelPointer model, const AnswersPointer& answers) {
  model_ = std::move(model);
  dataset_ = answers ? answers->dataset : nullptr;
  fromFile_ = true;
  headline_->showModel(name, *model_, answers.get());
  curves_.clear();
  feedViews(answers ? snapshotOf(*answers) : nullptr);
}

void LvqPage::feedViews(const SnapshotPointer& snapshot) {
  snapshot_ = snapshot;
  gallery_->setModel(model_);
  gallery_->setWins(snapshot ? snapshot->wins : std::vector<int>());
  relevances_->setModel(model_);
  pad_->setModel(model_);
  confusion_->setSnapshot(snapshot);
  plane_->setSnapshot(fromFile_ ? nullptr : snapshot);
  arrange();
}

const lvq::Schema* LvqPage::schema() const {
  if (model_) return &model_->schema;
  return dataset_ ? &dataset_->schema : nullptr;
}

bool LvqPage::offers(LvqView view) const {
  switch (view) {
    case LvqView::Confusion:
      return !fromFile_ || snapshot_;
    case LvqView::Plane:
    case LvqView::Kernels:
      return !fromFile_;
    case LvqView::Relevances:
      return model_ && model_->rank() > 0;
    case LvqView::Pad:
      return schema() != nullptr && schema()->isImage();
    case LvqView::Ladder:
      return !fromFile_ || dataset_;
    default:
      return true;
  }
}

void LvqPage::setView(LvqView view) {
  wanted_ = view;
  arrange();
}

std::vector<Board::Tile> LvqPage::overviewTiles() const {
  if (fromFile_) {
    Card* second = offers(LvqView::Pad) ? padCard_ : (offers(LvqView::Relevances) ? relevanceCard_ : nullptr);
    if (offers(LvqView::Confusion)) second = confusionCard_;
    if (second == nullptr) return {{galleryCard_, kWhole}};
    return {{galleryCard_, {0, 0, 5, kCells}}, {second, {5, 0, 7, kCells}}};
  }
  Card* accuracy = curves_.accuracyCard();
  Card* loss = curves_.lossCard();
  if (compact_)
    return {
        {galleryCard_, {0, 0, 4, kCells}}, {planeCard_, {4, 0, 4, kCells}}, {accuracy, {8, 0, 4, kCells}}};
  if (schema() != nullptr && schema()->features <= 2)  // the plane then shows the prototypes as they are
    return {{planeCard_, {0, 0, 8, kCells}}, {accuracy, {8, 0, 4, 6}}, {loss, {8, 6, 4, 6}}};
  return {{galleryCard_, {0, 0, 7, 8}},
          {planeCard_, {7, 0, 5, 8}},
          {accuracy, {0, 8, 7, 4}},
          {loss, {7, 8, 5, 4}}};
}

std::vector<Board::Tile> LvqPage::tiles() const {
  switch (view()) {
    case LvqView::Prototypes:
      return {{galleryCard_, kWhole}};
    case LvqView::Confusion:
      return {{confusionCard_, kWhole}};
    case LvqView::Plane:
      return {{planeCard_, kWhole}};
    case LvqView::Relevances:
      return {{relevanceCard_, kWhole}};
    case LvqView::Pad:
      return {{padCard_, kWhole}};
    case LvqView::Ladder:
      return {{ladderCard_, kWhole}};
    case LvqView::Kernels:  // the window has the timings under these
      return {{curves_.accuracyCard(), {0, 0, 6, kCells}}, {curves_.lossCard(), {6, 0, 6, kCells}}};
    default:
      return overviewTiles();
  }
}

void LvqPage::arrange() {
  const QSignalBlocker quiet(tabs_);
  for (int index = 0; QAction * action : actions_.views->actions()) {
    const bool offered = offers(static_cast<LvqView>(index));
    action->setEnabled(offered);
    if (tabs_->isTabVisible(index) != offered) {
      tabs_->setTabVisible(index, offered);
      tabs_->updateGeometry();  // it does not ask for the room by itself
    }
    ++index;
  }
  tabs_->setCurrentIndex(static_cast<int>(view()));
  actions_.views->actions()[static_cast<int>(view())]->setChecked(true);
  sidebar_->setHidden(fromFile_);

  board_->setTiles(tiles());
  if (std::exchange(shown_, view()) != view()) Q_EMIT viewChanged();
}

void LvqPage::setCompact(bool compact) {
  if (std::exchange(compact_, compact) == compact) return;
  paceCard_->setHidden(compact);
  arrange();
}

}  // namespace ks::ui

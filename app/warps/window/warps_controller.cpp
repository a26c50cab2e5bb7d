#include "app/warps/window/warps_controller.h"

#include "app/shell/files_in_use.h"
#include "app/shell/opener.h"
#include "app/warps/workbench.h"
#include "gpu/jobs/warps_jobs.h"
#include "ui/common/control_bar.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

constexpr const char* kUnsavedKey = "unsaved";

}  // namespace

WarpsController::WarpsController(const ControllerContext& context)
    : Controller(warpsWorkbench(), kModelMethod),
      window_(context.window),
      runner_(context.session.runner),
      opener_(context.opener),
      page_(new ui::WarpsPage(warps::tasks(), warps::starters())),
      loaded_(context.session),
      compiler_(context.session.ledger),
      rivals_(context.session.ledger, *page_),
      looks_(context.session.ledger, *page_, rivals_),
      files_(context, *this) {
  connect(&page_->editor(), &ui::CodeEditor::edited, this, [this] { runEdits(true); });
  connect(&page_->source(), &ui::SourcePanel::knobMoved, this, [this] { runEdits(); });
  connect(&page_->source(), &ui::SourcePanel::starterChosen, this, &WarpsController::openStarter);
  connect(&compiler_, &LiveCompiler::compiled, this, &WarpsController::run);
  connect(page_->controls().ownData, &QAction::triggered, this, &WarpsController::useOwnData);
  connect(page_->controls().newKernel, &QAction::triggered, this, [this] {
    files_.protectEdits([this] {
      openText("Untitled", ui::text(warps::emptyKernelFor(page_->source().task())));
      page_->editor().placeCaret(page_->editor().document()->blockCount() - 2, 0);
      page_->editor().setFocus();
    });
  });
  connect(page_, &ui::WarpsPage::viewChanged, this, [this] {
    Q_EMIT changed();
    Q_EMIT viewChanged();
  });
  connect(&looks_, &KernelLooks::failed, this, &Controller::fail);
  connect(&runner_, &Runner::probed, this,
          [this](const DeviceList& devices) { hasCard_ = !devices.cards.empty(); });
  showOwnData();
}

MenuActions WarpsController::makeMenus() {
  const ui::WarpsActions& own = page_->controls();
  return {.opening = {own.newKernel},
          .reading = {own.ownData},
          .saving = {own.save, own.saveAs},
          .history = {own.undo, own.redo},
          .running = page_->inspector().stepActions() + QList<QAction*>{own.pin},
          .views = own.views->actions()};
}

/// Edits and a changed file wait for this, since a run would bring the page back and end another workbench's.
void WarpsController::setShown(bool shown) {
  if (!shown) return;
  QTimer::singleShot(0, this, [this] {
    if (std::exchange(runDue_, false)) runEdits();
    files_.reload();
  });
}

void WarpsController::zoom(Zoom zoom) {
  const int pixels = zoom == Zoom::Fit ? 0 : page_->editor().magnification() + (zoom == Zoom::In ? 1 : -1);
  page_->editor().magnify(pixels);
}

bool WarpsController::busy() const {
  return sourceDue_ || compiler_.busy() || looks_.busy() || rivals_.busy();
}

bool WarpsController::showDevices(ui::ControlBar& bar) const {
  if (!hasCard_) bar.showModelAsDevice();
  return !hasCard_;
}

QString WarpsController::place() const {
  if (const auto result = log().snapshot<warps::Result>(); result && result->card)
    return "Counted on the model, and run on " + ui::text(result->card->device.label()) + ".";
  const bool offered = hasCard_ && device().kind != DeviceChoice::Kind::Cpu;
  return "On " + ui::text(Device::model().label()) + ", which gives counts and no times." +
         (offered ? " Run times it on the card." : "");
}

Request WarpsController::requestWith(const Input& input, const Settings& settings) const {
  KernelRequest request{.kernel = input.as<warps::Kernel>(), .settings = settings};
  request.onCard = hasCard_ && shows(input) ? KernelRequest::OnCard::UnlessCpu : KernelRequest::OnCard::Never;
  if (rivals_.pinned()) request.pinned = rivals_.pinned();
  return request;
}

bool WarpsController::adopt(const Request& request) {
  const auto* run = request.as<KernelRequest>();
  if (run == nullptr) return false;
  begin(run->kernel, run->settings);
  if (run->pinned) rivals_.setPinned(*run->pinned);
  return true;
}

void WarpsController::prepare(const Request& request) {
  const auto& run = *request.as<KernelRequest>();
  if (setUp(run.kernel, run.settings)) forgetResults();
  rivals_.setPinned(run.pinned.value_or(KernelVersion()));
}

void WarpsController::capture(BenchState& state) const {
  Controller::capture(state);
  if (files_.wouldLoseEdits()) state.view[kUnsavedKey] = true;
}

void WarpsController::restore(const BenchState& state) {
  files_.expectUnsaved(state.view[kUnsavedKey].toBool());
}

void WarpsController::showInput() {
  piece_ = kernel()->piece;
  exercise_ = kernel()->exercise;
  if (ownEdit_) return;
  compiler_.cancel();
  compiler_.remember(*kernel());
  fresh_ = true;
  runDue_ = false;
  sourceDue_ = true;
  QTimer::singleShot(0, this, &WarpsController::showSource);
}

void WarpsController::showSource() {
  if (!std::exchange(sourceDue_, false) || !hasInput()) return;
  const QString name = ui::text(kernel()->name);
  const QString source = ui::text(kernel()->source);
  source == page_->editor().source() ? files_.rename(name) : files_.open(name, source);
}

void WarpsController::forgetResults() {
  fresh_ = false;
  looks_.forget();
  page_->forget();
  rivals_.noteRun();
}

void WarpsController::showUpdate(const Update& update) {
  const auto result = update.result.as<warps::Result>();
  if (!result) return;
  if (fresh_) forgetResults();
  page_->showResult({kernel(), result}, warps::listingOf(kernel()->ptx));
  rivals_.noteRun();
  showOwnData();
}

void WarpsController::showEnd() {
  if (fresh_) forgetResults();
}

void WarpsController::runEdits(bool typing) {
  compiler_.compile({.name = files_.name().toStdString(),
                     .source = page_->editor().source().toStdString(),
                     .piece = piece_,
                     .exercise = exercise_},
                    typing);
}

void WarpsController::run(const std::shared_ptr<const warps::Kernel>& kernel) {
  ownEdit_ = true;
  inputWarnings.clear();
  runDue_ = !page_->isVisible();
  if (runDue_) {
    setInput(kernel);
  } else {
    runner_.start(request(kernel));
  }
  ownEdit_ = false;
}

void WarpsController::openText(const QString& name, const QString& source) {
  FilesInUse::of(window_).hold(workbench()->name, {});
  reading = {};
  note.clear();
  fresh_ = true;
  files_.open(name, source);
  runEdits();
}

void WarpsController::openStarter(const QString& name) {
  const warps::Starter& starter =
      *std::ranges::find(warps::starters(), name.toStdString(), &warps::Starter::name);
  if (!piece_ || piece_->exercise != starter.exercise)
    return opener_.open({.sample = name.toStdString(), .workbench = workbench()});
  files_.protectEdits([this, name, &starter] { openText(name, ui::text(starter.source)); });
}

void WarpsController::useOwnData(bool wanted) {
  if (attempt([&] { piece_ = wanted ? loaded_.pieceFor(page_->source().task().exercise) : nullptr; }))
    runEdits();
  showOwnData();
}

void WarpsController::showOwnData() {
  const std::string_view exercise = page_->source().task().exercise;
  const PieceSource* source = pieceSourceOf(exercise);
  QAction& action = *page_->controls().ownData;
  action.setEnabled(source != nullptr);
  action.setChecked(piece_ && piece_->exercise == exercise);
  action.setIconText(QString("Use my ") + (source != nullptr ? source->workbench->noun : "data"));
}

std::unique_ptr<Controller> makeWarpsController(const ControllerContext& context) {
  return std::make_unique<WarpsController>(context);
}

}  // namespace ks::app

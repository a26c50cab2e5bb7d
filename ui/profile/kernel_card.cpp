#include "ui/profile/kernel_card.h"

#include <QAction>
#include <algorithm>
#include <tuple>

#include "gpu/warps/card_run.h"
#include "gpu/warps/exercise.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"
#include "ui/profile/kernel_card_sheet.h"
#include "ui/profile/kernel_notes.h"
#include "ui/profile/roofline_standing.h"
#include "ui/profile/source_view.h"

namespace ks::ui {
namespace {

constexpr const char* kTeamFile = "gpu/runtime/cuda/machine.cuh";
constexpr const char* kTeamAnchor = "struct WarpTeam";

QString cardCaptionOf(const lab::Kernel& kernel) {
  const QString device = text(kernel.device.label());
  return kernel.method.empty() ? device : "‘" + text(kernel.method) + "’ on " + device;
}

/// A starter names one card. It also serves the others of that source, and of its twin for the CPU.
const warps::Starter* starterFor(const lab::Kernel& kernel) {
  const auto stemOf = [](std::string_view name) {
    const auto note = std::ranges::find(kernelNotes(), name, &KernelNote::name);
    return note == kernelNotes().end() ? QString() : text(note->file).section('/', -1).section('.', 0, 0);
  };
  const QString stem = stemOf(kernel.row.name);
  for (const warps::Starter& starter : warps::starters()) {
    if (!stem.isEmpty() && stemOf(starter.card) == stem) return &starter;
  }
  return nullptr;
}

QVBoxLayout* column(std::initializer_list<QWidget*> heads, int stretched, QWidget* body) {
  auto* header = new QHBoxLayout;
  header->setSpacing(kGap);
  for (QWidget* head : heads) header->addWidget(head);
  header->setStretch(stretched, 1);
  header->addStrut(24);
  auto* layout = new QVBoxLayout;
  layout->setSpacing(5);
  layout->addLayout(header);
  layout->addWidget(body, 1);
  return layout;
}

}  // namespace

KernelCard::KernelCard()
    : empty_(makeLabel("Nothing has been timed yet. The kernels and stages of a run on the CPU or a card can "
                       "be read here.",
                       "muted")),
      body_(new QWidget),
      picker_(makePicker("Kernel")),
      caption_(new ElidedLabel("muted")),
      sheet_(new KernelSheet),
      place_(new ElidedLabel("muted")),
      starter_(makeSmallButton(
          makeAction(this, "openStarter", "Open This Kernel in Warps", {}, "Open in Warps",
                     "Opens a small kernel of the same design, to edit and to watch lane by lane."))),
      team_(makeSmallButton(makeAction(this, "showTeamSource", "Show the Team's Source", {}, "WarpTeam",
                                       "Shows what ‘team’ is on a card: threadIdx, __shfl_sync and the rest, "
                                       "for a warp and for a block."))),
      back_(
          makeSmallButton(makeAction(this, "showMarkedSource", "Back to the Marked Lines", {}, "Marked lines",
                                     "Scrolls back to the lines that do this kernel's work."))),
      source_(new SourceView) {
  setObjectName("kernelCard");
  setAccessibleName("Kernel card");
  empty_->setObjectName("kernelCardEmpty");
  empty_->setAlignment(Qt::AlignCenter);
  caption_->setObjectName("kernelCaption");
  place_->setObjectName("kernelSourcePlace");
  picker_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  picker_->setToolTip(tooltip("The kernel, copy or CPU stage whose figures and source are shown."));
  describeView(source_, "The source that was compiled, with this kernel's lines marked.");
  picker_->setMaximumWidth(330);
  picker_->setMaxVisibleItems(20);

  auto* columns = new QHBoxLayout(body_);
  columns->setContentsMargins({});
  columns->setSpacing(4);
  columns->addLayout(column({picker_, caption_}, 1, sheet_), 50);
  columns->addLayout(column({place_, starter_, team_, back_}, 0, source_), 50);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(empty_);
  layout->addWidget(body_);
  body_->hide();

  markChrome({starter_, team_, back_});
  connect(starter_->defaultAction(), &QAction::triggered, this, [this] {
    if (const warps::Starter* starter = shown_ ? starterFor(*shown_) : nullptr)
      Q_EMIT starterWanted(text(starter->name));
  });
  team_->defaultAction()->setCheckable(true);
  connect(team_->defaultAction(), &QAction::triggered, this, &KernelCard::present);
  connect(back_->defaultAction(), &QAction::triggered, source_, &SourceView::scrollToMarked);
  connect(picker_, &QComboBox::activated, this, [this](int index) {
    if (index < 0 || index >= std::ssize(kernels_)) return;
    const lab::Kernel kernel = kernels_[index];
    select(kernel);
    Q_EMIT selected(kernel);
  });
}

void KernelCard::setKernels(std::vector<lab::Kernel> kernels) {
  kernels_ = std::move(kernels);
  present();
}

void KernelCard::setCeilings(std::vector<lab::Ceilings> ceilings) {
  ceilings_ = std::move(ceilings);
  present();
}

void KernelCard::setOwnKernel(const std::string& method, const warps::Kernel& kernel) {
  ownSources_[{method, std::string(warps::timingNameOf(kernel).view())}] = text(kernel.source);
}

const QString* KernelCard::ownSourceOf(const lab::Kernel& kernel) const {
  const auto found = ownSources_.find({kernel.method, kernel.row.name});
  return found == ownSources_.end() ? nullptr : &found->second;
}

void KernelCard::select(const lab::Kernel& kernel) {
  chosen_ = kernel;
  chosenName_ = kernel.row.name;
  present();
}

bool KernelCard::select(std::string_view name) {
  chosenName_ = std::string(name);
  chosen_.reset();
  present();
  return std::ranges::any_of(kernels_,
                             [this](const lab::Kernel& kernel) { return kernel.row.name == chosenName_; });
}

const lab::Kernel* KernelCard::current() const {
  // The one on show keeps a small lead, or two kernels of about the same length would take turns.
  constexpr double kLead = 1.1;
  const auto best = std::ranges::max_element(kernels_, {}, [this](const lab::Kernel& kernel) {
    const bool onCard = !kernel.row.onCpu();
    const KernelNote* note = noteFor(kernel);
    return std::tuple(chosen_ && kernel.is(*chosen_), kernel.row.name == chosenName_,
                      onCard && kernel.row.activity != Activity::Copy, onCard,
                      note == nullptr || !note->aside,
                      kernel.row.totalMs * (shown_ && kernel.is(*shown_) ? kLead : 1));
  });
  return best == kernels_.end() ? nullptr : &*best;
}

void KernelCard::showEvent(QShowEvent* /*event*/) {
  present();
}

void KernelCard::present() {
  if (!isVisible()) return;
  const lab::Kernel* kernel = current();
  empty_->setVisible(kernel == nullptr);
  body_->setVisible(kernel != nullptr);
  fillPicker();
  if (kernel == nullptr) return shown_.reset();

  // Setting the same index again would undo the user's pointing in the open list.
  if (const auto index = static_cast<int>(kernel - kernels_.data()); index != picker_->currentIndex())
    picker_->setCurrentIndex(index);
  caption_->setContent(cardCaptionOf(*kernel));
  const KernelNote* note = noteFor(*kernel);
  const char* otherwise =
      ownSourceOf(*kernel) != nullptr
          ? "A kernel of your own, which the driver has compiled from its PTX. It is timed from the end of "
            "what "
            "comes before it to the start of what comes after, which adds some microseconds."
          : "There is no note on this name.";
  sheet_->setContent(
      {figuresOf(*kernel, ceilingsOf(ceilings_, kernel->device), timeShareOf(*kernel, kernels_)),
       accountOf(*kernel), note != nullptr ? text(note->text) : otherwise, countingRemark(*kernel)});
  starter_->setVisible(starterFor(*kernel) != nullptr);
  presentSource(*kernel);
  shown_ = *kernel;
}

void KernelCard::fillPicker() {
  QStringList titles;
  for (const lab::Kernel& kernel : kernels_) {
    const bool mixed = std::ranges::any_of(kernels_, [&kernel](const lab::Kernel& other) {
      return other.device.backend != kernel.device.backend || other.device.index != kernel.device.index;
    });
    const QString device = kernel.row.onCpu() ? "CPU" : QString("CUDA %1").arg(kernel.device.index);
    titles.append(titleOf(kernel, kernels_) + (mixed ? " · " + device : ""));
  }
  if (titles == titles_) return;
  titles_ = titles;
  while (picker_->count() > titles.size()) picker_->removeItem(picker_->count() - 1);
  for (int index = 0; index < picker_->count(); ++index) picker_->setItemText(index, titles[index]);
  picker_->addItems(titles.mid(picker_->count()));
}

void KernelCard::presentSource(const lab::Kernel& kernel) {
  const KernelNote* note = noteFor(kernel);
  QString path = note != nullptr ? text(note->file) : QString();
  int line = note != nullptr ? note->line : -1;
  if (!shown_ || !kernel.is(*shown_)) {
    team_->defaultAction()->setChecked(false);
    team_->setVisible(!kernel.row.onCpu() && SourceView::sourceOf(path).contains("const Team&"));
  }
  if (team_->isChecked()) {
    path = kTeamFile;
    line = static_cast<int>(SourceView::sourceOf(path).section(kTeamAnchor, 0, 0).count('\n'));
  }
  if (const QString* own = ownSourceOf(kernel)) {
    path = text(kernel.row.name);
    source_->showText(*own, static_cast<int>(own->left(own->lastIndexOf("__global__")).count('\n')));
  } else {
    source_->showSource(path, line);
  }
  const auto [first, last] = source_->marked();
  back_->defaultAction()->setEnabled(last >= first);
  if (last < first) return place_->setContent(path);
  place_->setContent(path + (first == last ? QString(", line %1").arg(first + 1)
                                           : QString(", lines %1–%2").arg(first + 1).arg(last + 1)));
}

}  // namespace ks::ui

#include "ui/warps/occupancy_view.h"

#include <QSpinBox>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"
#include "ui/warps/occupancy_picture.h"

namespace ks::ui {
namespace {

struct CardModel {
  const char* name;
  const char* capability;
  ProcessorLimits limits;
};

/// The limits are those of the compute capability, and so the same for a whole series.
constexpr auto kCardModels = std::to_array<CardModel>({
    {"GTX 1650", "7.5", {1024, 16, 65'536, 64 << 10, 0}},
    {"RTX 20 series", "7.5", {1024, 16, 65'536, 64 << 10, 0}},
    {"T4", "7.5", {1024, 16, 65'536, 64 << 10, 0}},
    {"RTX 30 series", "8.6", {1536, 16, 65'536, 100 << 10, 1024}},
    {"RTX 40 series", "8.9", {1536, 24, 65'536, 100 << 10, 1024}},
    {"RTX 50 series", "12.0", {1536, 24, 65'536, 100 << 10, 1024}},
    {"A100", "8.0", {2048, 32, 65'536, 164 << 10, 1024}},
    {"H100", "9.0", {2048, 32, 65'536, 228 << 10, 1024}},
});

}  // namespace

OccupancyView::OccupancyView()
    : card_(makePicker("Occupancy card")),
      reset_(makeAction(this, "resetOccupancy", "Reset", {}, "Reset",
                        "Back to the kernel's own block size and shared memory")),
      picture_(new OccupancyPicture) {
  setObjectName("occupancyView");
  card_->addItems(namesIn(kCardModels));
  card_->setCurrentText("RTX 40 series");
  card_->setProperty("role", "small");
  markViewControl(card_, "The card to work it out for. It need not be in this computer.");

  auto* controls = new QWidget;
  auto* row = new QHBoxLayout(controls);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(4);
  row->addWidget(card_);
  row->addStretch();
  constexpr std::array kNames{"Threads", "Registers", "Shared"};
  constexpr std::array kHelps{
      "The threads of a block. This changes only the what-if, and not the kernel.",
      "Your guess at the registers of a thread. The model cannot know them: the card's own compiler decides.",
      "The bytes of shared memory that a block has, static and dynamic"};
  for (int factor = 0; factor < OccupancyCase::kFactors; ++factor) {
    auto* field = fields_[factor] = new QSpinBox;
    field->setObjectName(QString("occupancy") + kNames[factor]);
    field->setAccessibleName(kNames[factor]);
    field->setToolTip(tooltip(kHelps[factor]));
    field->setLocale(QLocale::c());
    field->setButtonSymbols(QAbstractSpinBox::NoButtons);
    field->setAlignment(Qt::AlignRight);
    field->setKeyboardTracking(false);
    field->setFixedSize(factor == OccupancyCase::kShared ? 80 : 50, 24);
    connect(field, &QSpinBox::valueChanged, this, [this] { setGuess(guess()); });
    row->addSpacing(4);
    row->addWidget(makeLabel(kNames[factor], "muted"));
    row->addWidget(field);
  }
  fields_[OccupancyCase::kShared]->setSuffix(" B");
  row->addWidget(makeSmallButton(reset_));
  markChrome({controls});

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(kGap);
  layout->addWidget(controls);
  layout->addWidget(picture_, 1);

  connect(card_, &QComboBox::currentIndexChanged, this, [this] { setGuess(guess()); });
  connect(reset_, &QAction::triggered, this, [this] {
    setGuess({kernel_.threads, guess().registers, kernel_.sharedBytes});
  });
  connect(picture_, &OccupancyPicture::valueChosen, this,
          [this](int factor, int value) { fields_[factor]->setValue(value); });
  setGuess(kernel_);
}

void OccupancyView::setKernel(int threads, int sharedBytes) {
  Guess next = guess();
  if (std::exchange(kernel_.threads, threads) != threads) next.threads = threads;
  if (std::exchange(kernel_.sharedBytes, sharedBytes) != sharedBytes) next.sharedBytes = sharedBytes;
  setGuess(next);
}

OccupancyView::Guess OccupancyView::guess() const {
  return {fields_[OccupancyCase::kThreads]->value(), fields_[OccupancyCase::kRegisters]->value(),
          fields_[OccupancyCase::kShared]->value()};
}

void OccupancyView::setGuess(const Guess& guess) {
  const CardModel& model = kCardModels.at(card_->currentIndex());
  OccupancyCase shown{QString("%1 (compute capability %2)").arg(model.name, model.capability), model.limits};
  const std::array values{guess.threads, guess.registers, guess.sharedBytes};
  for (int factor = 0; factor < OccupancyCase::kFactors; ++factor) {
    shown = shown.with(factor, values[factor]);
    const OccupancyCase::Factor range = shown.factor(factor);
    const QSignalBlocker quiet(fields_[factor]);
    fields_[factor]->setRange(range.least, range.most);
    fields_[factor]->setSingleStep(range.step);
    fields_[factor]->setValue(shown.values[factor]);
  }
  picture_->setCase(shown);
  reset_->setEnabled(shown.values[OccupancyCase::kThreads] != kernel_.threads ||
                     shown.values[OccupancyCase::kShared] != kernel_.sharedBytes);
}

QString OccupancyView::sentence() const {
  return accountOf(picture_->shown().kernel()).heading + ". " + picture_->shown().explanation();
}

}  // namespace ks::ui

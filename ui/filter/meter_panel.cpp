#include "ui/filter/meter_panel.h"

#include <QPainter>

#include "ui/common/controls.h"
#include "ui/common/format.h"

namespace ks::ui {
namespace {

struct MeterFigure {
  const char* ending;                      ///< of its name
  double filter::LevelStatistics::*field;  ///< null for Leq, which has no time weighting
  LevelCurve::Line line;
  const char* help;
};

constexpr std::array<MeterFigure, 5> kMeterFigures{{
    {"eq", nullptr, {&Theme::text, Qt::SolidLine}, "The steady level with the same energy."},
    {"max", &filter::LevelStatistics::maxDb, {&Theme::rose, Qt::DotLine}, "The highest level of the curve."},
    {"10",
     &filter::LevelStatistics::l10Db,
     {&Theme::warm},
     "The level that is exceeded for 10% of the time: the louder moments."},
    {"50",
     &filter::LevelStatistics::l50Db,
     {&Theme::violet, Qt::DashDotLine},
     "The level that is exceeded for half the time."},
    {"90",
     &filter::LevelStatistics::l90Db,
     {&Theme::green},
     "The level that is exceeded for 90% of the time: the background."},
}};

/// A piece of a figure's line, as its key.
class LineKey : public QWidget {
 public:
  explicit LineKey(LevelCurve::Line line) : line_(line) { setFixedSize(18, 8); }

 private:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    QPen pen = line_.pen();
    pen.setWidthF(1.5);
    painter.setPen(pen);
    painter.drawLine(0, height() / 2, width(), height() / 2);
  }

  LevelCurve::Line line_;
};

}  // namespace

MeterPanel::MeterPanel(const FilterActions& actions, Timeline& timeline)
    : curve_(new LevelCurve(timeline)), speed_(makePicker("Time weighting")) {
  speed_->addItems({"Fast", "Slow"});
  speed_->setFixedWidth(76);
  markViewControl(speed_, "How quickly the level follows the sound: in 125 ms, or in 1 s.");
  QLabel* speedName = makeLabel("Time weighting", "muted");
  markChrome({speed_, speedName});

  auto* row = new QHBoxLayout(readings_);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(6);
  for (const MeterFigure& figure : kMeterFigures) {
    row->addWidget(new LineKey(figure.line));
    for (QLabel* label :
         {names_.emplace_back(makeLabel("", "muted")), figures_.emplace_back(makeLabel("", "figure"))}) {
      label->setToolTip(tooltip(figure.help));
      row->addWidget(label);
    }
    figures_.back()->setObjectName(QString("meterL") + figure.ending);
    row->addSpacing(kGap);
  }
  row->addStretch();
  row->addWidget(speedName);
  row->addWidget(speed_);
  row->addWidget(makeSmallButton(actions.exportHistory));
  whyNot_->setObjectName("whyNoCurve");
  whyNot_->setAlignment(Qt::AlignCenter);

  auto* body = new QWidget;
  auto* column = new QVBoxLayout(body);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(2);
  column->addWidget(readings_);
  column->addWidget(curve_, 1);
  column->addWidget(whyNot_, 1);
  card_ = new Card("Level over time", body);
  card_->nameCaption("meterCaption");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(card_);

  connect(speed_, &QComboBox::currentIndexChanged, this, &MeterPanel::showContent);
  connect(curve_, &TimeView::pointed, this, [this](const QString& readout) {
    card_->setCaption(readout.isEmpty() ? content_.scope : readout);
  });
  setContent({.whyNot = "There is no audio yet."});
}

void MeterPanel::setContent(Content content) {
  content_ = std::move(content);
  showContent();
}

void MeterPanel::showContent() {
  const auto& [traces, reading, calibration, scope, whyNot] = content_;
  const int speed = speed_->currentIndex();
  std::vector<LevelCurve::Mark> marks;
  for (std::size_t index = 0; index < kMeterFigures.size() && traces.whole; ++index) {
    const MeterFigure& figure = kMeterFigures[index];
    const QString name = "L" + letterOf(weightingOf(*traces.whole)) +
                         (figure.field != nullptr ? speed_->currentText().left(1) : "") + figure.ending;
    if (reading) {
      marks.push_back(
          {figure.field != nullptr ? reading->statistics[speed].*figure.field : reading->leqDb, figure.line});
    }
    names_[index]->setText(name);
    figures_[index]->setText(reading ? calibration.format(marks.back().decibels) : "–");
  }
  curve_->setLevels(traces, speed, calibration, std::move(marks));
  whyNot_->setText(whyNot);
  whyNot_->setHidden(traces.whole != nullptr);
  for (QWidget* part : std::initializer_list<QWidget*>{readings_, curve_}) part->setHidden(!traces.whole);
  card_->setCaption(scope);
}

}  // namespace ks::ui

#include "ui/filter/design_view.h"

#include "gpu/filter/band_title.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

using Kind = ResponseOptions::Kind;
using Zoom = ResponseOptions::Zoom;

constexpr int kHeaderWidth = 940;  // with less room it takes two rows

struct KindInfo {
  const char* id;
  const char* title;
  const char* help;
};

// In the order of Kind.
constexpr std::array<KindInfo, 7> kKinds{
    {{"plotMagnitude", "Magnitude", "How much of each frequency every band lets through."},
     {"plotPhase", "Phase", "How far the filters turn each frequency."},
     {"plotGroupDelay", "Group delay", "How long the filters hold each frequency back."},
     {"plotImpulse", "Impulse", "The chosen band's answer to one click, which is its taps."},
     {"plotStep", "Step", "The chosen band's answer to a sudden, lasting rise."},
     {"plotSum", "Sum", "All the bands together, which shows gaps and overlaps."},
     {"plotLinear", "Linear",
      "The chosen band's gain on linear axes, which shows its ripple and overshoot."}}};

QAction* makeCommand(QObject* owner, const char* id, const QString& title, const QList<QKeySequence>& keys,
                     const QString& help) {
  auto* action = new QAction(title, owner);
  action->setObjectName(id);
  action->setShortcuts(keys);
  action->setIconVisibleInMenu(false);
  action->setToolTip(
      tooltip(keys.isEmpty() ? help : help + " (" + keys[0].toString(QKeySequence::NativeText) + ")"));
  return action;
}

QToolButton* makeToggle(const QString& id, const QString& title, const QString& help) {
  auto* button = new QToolButton;
  button->setObjectName(id);
  button->setText(title);
  button->setCheckable(true);
  button->setProperty("role", "toggle");
  button->setFixedHeight(24);
  markViewControl(button, help);
  return button;
}

}  // namespace

DesignView::DesignView()
    : commands_{makeCommand(this, "undoBank", "&Undo Change of Bank", {QKeySequence::Undo},
                            "Take back the last change to the bank"),
                makeCommand(this, "redoBank", "&Redo Change of Bank", {{"Ctrl+Shift+Z"}, {"Ctrl+Y"}},
                            "Make that change to the bank again"),
                makeCommand(this, "addBand", "Add a &Band", {Qt::Key_Insert},
                            "Add a band: fill a gap, or else split the chosen band"),
                makeCommand(this, "removeBand", "Remo&ve the Band", {}, "Remove the chosen band"),
                makeCommand(this, "moreBank", "Banks and Taps", {},
                            "Start afresh, open, save, import or export")},
      form_(new BandForm(
          {commands_.addBand, commands_.removeBand, commands_.undo, commands_.redo, commands_.more})),
      forms_(makePicker("designForm", "Form", {"Analyser", "Equaliser"})),
      zooms_(makePicker("designZoom", "Zoom", {"All bands", "This band", "Pass band"})) {
  setObjectName("card");
  setAccessibleName("Design");
  describeView(plot_,
               "Left and Right choose a band, and Delete removes it. Ctrl and the arrows move a pointer, and "
               "Shift+Enter takes hold of an edge or a cursor.");
  commands_.more->setMenu(new QMenu(this));
  for (const Kind kind : {Kind::Phase, Kind::Linear}) zoomOfKind_[static_cast<int>(kind)] = Zoom::Band;
  readout_->setObjectName("designReadout");
  note_->setObjectName("designNote");
  note_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

  auto* footer = new QHBoxLayout;
  footer->setSpacing(2 * kGap);
  footer->addWidget(readout_, 1);
  footer->addWidget(note_, 1);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(kGap, 6, 12, 5);
  layout->setHorizontalSpacing(kGap);
  layout->setVerticalSpacing(3);
  layout->addWidget(plot_, 1, 0);  // first, so that it has the keyboard
  layout->addWidget(makeHeader(), 0, 0);
  layout->addWidget(form_, 0, 1, 2, 1);
  layout->addLayout(footer, 2, 0, 1, 2);
  layout->setRowStretch(1, 1);
  layout->setColumnStretch(0, 1);
  readout_->setIndent(4);

  connect(plot_, &DesignPlot::readoutChanged, this, &DesignView::showFooter);
  connect(plot_, &DesignPlot::menuWanted, this, &DesignView::showMenu);
  connect(plot_, &DesignPlot::removeWanted, commands_.removeBand, &QAction::trigger);
  connect(form_, &BandForm::refused, this, &DesignView::setRefusal);
  recolour();
  applyOptions();
}

QWidget* DesignView::makeHeader() {
  auto* header = new QWidget;
  markChrome({header, form_});
  header->setLayout(header_);
  header->setMinimumWidth(kHeaderWidth / 2 + 20);
  header_->setContentsMargins(0, 0, 0, 0);
  header_->setSpacing(2);
  auto* row = new QHBoxLayout;
  header_->addLayout(row, 1);
  auto* kinds = new QButtonGroup(this);
  for (int index = 0; const auto& [id, title, help] : kKinds) {
    QToolButton* button = makeToggle(id, title, help);
    button->setProperty("role", "tab");
    button->setChecked(index == 0);
    kinds->addButton(button, index++);
    row->addWidget(button);
  }
  connect(kinds, &QButtonGroup::idToggled, this, [this](int kind, bool on) {
    if (!on) return;
    options_.kind = static_cast<Kind>(kind);
    applyOptions();
  });
  row->addStretch();

  row = new QHBoxLayout;
  header_->addLayout(row);
  row->addStretch();

  addSwitch(*row, "showMask", "Mask", "The IEC 61260-1 class 1 limits around the chosen band.",
            &ResponseOptions::mask);
  addSwitch(*row, "showInput", "Input", "The input's spectrum, by sixths of an octave.",
            &ResponseOptions::input);
  addSwitch(*row, "showCausal", "With delay",
            "Count time from the first tap, as a program that runs the exported taps does. Kernelscope's own "
            "filtering counts from the middle tap, and so has no delay.",
            &ResponseOptions::causal);
  addSwitch(*row, "showMeasured", "Measured",
            "Run an impulse through the chosen method on the chosen device, and plot what comes out.",
            &ResponseOptions::measured);
  addSwitch(*row, "showCursors", "Cursors", "Two cursors to drag, with their readings and the difference.",
            &ResponseOptions::cursors);

  markViewControl(zooms_,
                  "The frequencies in view. Scroll to zoom, or with Shift for the vertical axis. Drag to "
                  "pan, and double-click to fit.");
  markViewControl(forms_,
                  "Levels come from the analyser, whose bands cross at −3 dB. Gains and export use the "
                  "equaliser, whose bands cross at −6 dB and sum to the input.");
  for (QComboBox* picker : {zooms_, forms_}) {
    picker->setFixedWidth(102);
    row->addSpacing(3);
    row->addWidget(picker);
  }
  connect(zooms_, &QComboBox::activated, this, [this](int zoom) {
    zoomOfKind_[static_cast<int>(options_.kind)] = static_cast<Zoom>(zoom);
    plot_->fit();
    applyOptions();
  });
  connect(forms_, &QComboBox::activated, this, &DesignView::applyOptions);
  return header;
}

void DesignView::addSwitch(QLayout& row, const char* id, const QString& title, const QString& help,
                           bool ResponseOptions::*option) {
  QToolButton* button = makeToggle(id, title, help);
  button->setChecked(options_.*option);
  connect(button, &QToolButton::toggled, this, [this, option](bool on) {
    options_.*option = on;
    applyOptions();
  });
  switches_.emplace_back(button, option);
  row.addWidget(button);
}

void DesignView::applyOptions() {
  options_.zoom = zoomOfKind_[static_cast<int>(options_.kind)];
  zooms_->setCurrentIndex(static_cast<int>(options_.zoom));
  zooms_->setVisible(!options_.inTime());
  for (const auto& [button, option] : switches_) {
    bool applies = true;
    if (option == &ResponseOptions::mask || option == &ResponseOptions::input)
      applies = options_.kind == Kind::Magnitude;
    if (option == &ResponseOptions::causal) applies = !options_.inDecibels() && options_.kind != Kind::Linear;
    if (option == &ResponseOptions::measured) applies = options_.kind != Kind::Sum;
    button->setHidden(!applies);
  }
  plot_->setOptions(options_);
  showFooter();
  Q_EMIT needsChanged();
}

void DesignView::setBands(const std::vector<filter::BandSpec>& bands, int chosen) {
  editable_ = !bands.empty();
  plot_->setBands(bands, chosen);
  form_->setBands(bands, chosen);
}

void DesignView::showForm(filter::Form form) {
  forms_->setCurrentIndex(static_cast<int>(form));
  applyOptions();
}

void DesignView::setPicture(const std::shared_ptr<const filter::BankPicture>& picture, const QString& why) {
  plot_->setPlaceholder(why);
  plot_->setPicture(picture);
  form_->setPicture(picture);
  forms_->setEnabled(!picture || picture->twoForms);
  showFooter();
}

void DesignView::setRefusal(const QString& why) {
  if (why.isEmpty() != refusal_.isEmpty()) {
    readout_->setProperty("invalid", !why.isEmpty());
    readout_->style()->polish(readout_);
  }
  refusal_ = why;
  showFooter();
}

void DesignView::showFooter() {
  const filter::BankPicture* picture = plot_->picture();
  QString left = refusal_.isEmpty() ? plot_->readout() : refusal_;
  QStringList notes;
  if (picture != nullptr) {
    if (left.isEmpty()) left = plot_->model().summary();
    if (options_.measured && options_.kind != Kind::Sum) {
      if (picture->measuredCloseUp) {
        notes << "No measured tap is further than " + formatSmall(picture->measuredError) +
                     " from its design.";
      } else {
        const bool equaliser = picture->twoForms && picture->form == filter::Form::Equaliser;
        notes << (equaliser ? "Runs measure the analyser form."
                            : "The measurement comes when a run has ended.");
      }
    }
    for (const std::string& note : picture->notes) notes << text(note);
    note_->setProperty("chrome", notes.isEmpty());
    if (notes.isEmpty() && editable_ && options_.inDecibels())
      notes << "Click a band · drag an edge, with Shift to part it · right-click to add · scroll to zoom";
  }
  readout_->setContent(left);
  note_->setContent(notes.join(' '));
  note_->setHidden(!refusal_.isEmpty() || options_.cursors);
}

void DesignView::showMenu(QPoint where, double hertz) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction("Add a Band at " + text(filter::withHertz(formatHertz(hertz).toStdString())), this,
                  [this, hertz] { Q_EMIT addWanted(hertz); });
  menu->addAction(commands_.removeBand);
  menu->addSeparator();
  menu->addActions({commands_.undo, commands_.redo});
  menu->popup(where);
}

void DesignView::showEvent(QShowEvent* /*event*/) {
  Q_EMIT needsChanged();
}

void DesignView::hideEvent(QHideEvent* /*event*/) {
  Q_EMIT needsChanged();
}

void DesignView::resizeEvent(QResizeEvent* /*event*/) {
  header_->setDirection(plot_->width() < kHeaderWidth ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

void DesignView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) recolour();
  QFrame::changeEvent(event);
}

void DesignView::recolour() const {
  for (const auto& [action, name] :
       {std::pair(commands_.undo, "undo"), std::pair(commands_.redo, "redo"),
        std::pair(commands_.addBand, "plus"), std::pair(commands_.removeBand, "minus"),
        std::pair(commands_.more, "more")})
    action->setIcon(glyph(name, theme().muted));
}

}  // namespace ks::ui

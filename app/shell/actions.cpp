#include "app/shell/actions.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMessageBox>

#include "app/formats/vector_samples.h"
#include "app/shell/filter_controller.h"
#include "gpu/filter/samples.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::app {
namespace {

QAction* add(QMenu* menu, const QString& id, const QString& title, const QKeySequence& keys = {},
             const QString& help = {}) {
  QAction* action = menu->addAction(title);
  action->setObjectName(id);
  action->setShortcut(keys);
  action->setIconVisibleInMenu(false);
  if (!help.isEmpty())
    action->setToolTip(QString("%1 (%2)").arg(help, keys.toString(QKeySequence::NativeText)));
  return action;
}

void addSamples(QMenu* menu, Workbench workbench, std::span<const SampleInfo> samples,
                const std::function<void(const LoadRequest&)>& open) {
  for (const SampleInfo& sample : samples) {
    const LoadRequest request{.sample = std::string(sample.name), .workbench = workbench};
    QObject::connect(add(menu, "sample." + ui::text(sample.name), ui::text(sample.title)),
                     &QAction::triggered, menu, [open, request] { open(request); });
  }
}

/// Under X11 a text field claims Ctrl+E and Ctrl+D, for what End and Delete do. The menus keep them.
class ShortcutKeeper : public QObject {
 public:
  explicit ShortcutKeeper(QWidget* window) : QObject(window) {
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*before*/, QWidget* focus) {
      if (focus != nullptr && focus->window() == parent()) focus->installEventFilter(this);
    });
  }

 protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::ShortcutOverride) return false;
    const QKeyCombination keys = static_cast<QKeyEvent*>(event)->keyCombination();
    return keys == (Qt::CTRL | Qt::Key_E) || keys == (Qt::CTRL | Qt::Key_D);
  }
};

void showAbout(QWidget* parent) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, "About Kernelscope",
                              "Kernelscope " + QApplication::applicationVersion(), QMessageBox::Ok, parent);
  box->setInformativeText(
      "Watch GPU algorithms work.\n\nThe sources are under the MIT licence. This program links QCustomPlot "
      "and FFTW, so as a "
      "whole it is under the GNU GPL, version 3 or later. The typeface is Inter, under the SIL Open Font "
      "License.");
  box->setIconPixmap(QApplication::windowIcon().pixmap(64));
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace

Actions::Actions(QMainWindow& window, const ui::MapPanel& map, FilterController& filters,
                 const ui::LvqActions& lvq, const ui::LabActions& lab,
                 const std::function<void(const LoadRequest&)>& openSample) {
  const ui::FilterActions& audio = filters.page()->controls();
  const BankDesigner& designer = filters.designer();
  QMenu* file = window.menuBar()->addMenu("&File");
  open = add(file, "open", "&Open…", QKeySequence::Open,
             "Open cities, a picture, a tour, an outline, a recording, labelled vectors or a model");
  file->addActions({lvq.openFolder, lvq.openModel});
  samples = file->addMenu("S&amples");
  samples->menuAction()->setObjectName("samples");
  samples->menuAction()->setIconVisibleInMenu(false);
  addSamples(samples, Workbench::Tour, tour::samples(), openSample);
  samples->addSeparator();
  addSamples(samples, Workbench::Filter, filter::samples(), openSample);
  samples->addSeparator();
  addSamples(samples, Workbench::Lvq, vectorSamples(), openSample);
  file->addActions({lvq.chooseTest, lvq.chooseLabel});
  chooseColumns = add(file, "chooseColumns", "Choose Co&lumns…");
  file->addSeparator();
  saveCities = add(file, "saveCities", "Save &Cities…", {"Ctrl+S"});
  exportTour = add(file, "exportTour", "&Export Tour…", {"Ctrl+E"});
  file->addActions({audio.exportAudio, audio.exportLevels, lvq.saveModel, lvq.classify});
  file->addSeparator();
  file->addActions(designer.fileActions());
  file->addSeparator();
  file->addAction(lab.exportTrace);
  saveScreenshot = add(file, "saveScreenshot", "Save &Screenshot…", {"Ctrl+Shift+S"});
  file->addSeparator();
  QObject::connect(add(file, "quit", "&Quit", {"Ctrl+Q"}), &QAction::triggered, &window, &QWidget::close);

  QMenu* edit = window.menuBar()->addMenu("&Edit");
  edit->addActions({&map.undo(), &map.redo()});
  edit->addActions(designer.editActions());
  edit->addSeparator();
  paste = add(edit, "paste", "&Paste Cities", QKeySequence::Paste);
  edit->addSeparator();
  edit->addActions(map.tools().actions());
  edit->addActions({audio.selectAll, audio.selectNone});

  QMenu* runMenu = window.menuBar()->addMenu("&Run");
  run = add(runMenu, "run", "&Run", {"Ctrl+R"}, "Start afresh, or go on if paused");
  run->setShortcuts({run->shortcut(), Qt::Key_F5});
  pause = add(runMenu, "pause", "&Pause", Qt::Key_F6, "Pause, or go on");
  pause->setCheckable(true);
  step = add(runMenu, "step", "S&tep", Qt::Key_F7, "Do one step and pause");
  stop = add(runMenu, "stop", "&Stop", Qt::Key_F8, "End the run and keep what it has found");
  runMenu->addSeparator();
  runMenu->addAction(lvq.timeLadder);

  addAudioMenu(window, filters);

  QMenu* view = window.menuBar()->addMenu("&View");
  workbenches = {add(view, "tours", "&Tours", {"Ctrl+1"}),
                 add(view, "filterBank", "&Filter bank", {"Ctrl+2"}), add(view, "lvq", "&LVQ", {"Ctrl+3"})};
  view->addSeparator();
  view->addActions(map.views().actions() + audio.views->actions() + lvq.views->actions());
  view->addSeparator();
  zoomIn = add(view, "zoomIn", "Zoom &In", QKeySequence::ZoomIn);
  zoomOut = add(view, "zoomOut", "Zoom &Out", QKeySequence::ZoomOut);
  fit = add(view, "fit", "Fit to &Window", {"Ctrl+0"});
  view->addAction(audio.fitSelection);
  removeBackdrop = add(view, "removeBackdrop", "Remove &Backdrop");
  view->addSeparator();
  darkTheme = add(view, "darkTheme", "&Dark Theme", {"Ctrl+D"});
  darkTheme->setCheckable(true);
  darkTheme->setChecked(ui::theme().dark);

  QMenu* labMenu = window.menuBar()->addMenu("&Lab");
  labMenu->addActions(lab.views->actions());
  labMenu->addSeparator();
  labMenu->addActions({lab.race, lab.sweep, lab.pin, lab.unpin});
  labMenu->addSeparator();
  labMenu->addActions({lab.expand, lab.close});

  QMenu* help = window.menuBar()->addMenu("&Help");
  QObject::connect(add(help, "about", "&About Kernelscope"), &QAction::triggered, &window,
                   [&window] { showAbout(&window); });

  own_[static_cast<int>(Workbench::Tour)] =
      QList{chooseColumns, saveCities, exportTour, &map.undo(), &map.redo(), removeBackdrop} +
      map.tools().actions() + map.views().actions();
  own_[static_cast<int>(Workbench::Filter)] +=
      QList{audio.exportAudio, audio.exportLevels, audio.selectAll, audio.selectNone, audio.fitSelection} +
      audio.views->actions() + designer.fileActions() + designer.editActions();
  own_[static_cast<int>(Workbench::Lvq)] =
      QList{lvq.openFolder, lvq.openModel, lvq.chooseTest, lvq.chooseLabel,
            lvq.saveModel,  lvq.classify,  lvq.timeLadder} +
      lvq.views->actions();
  new ShortcutKeeper(&window);
  recolour();
}

void Actions::addAudioMenu(QMainWindow& window, FilterController& filters) {
  const ui::FilterActions& audio = filters.page()->controls();
  QMenu* menu = window.menuBar()->addMenu("&Audio");
  menu->addActions({audio.play, audio.rewind, audio.loop, audio.original});
  menu->addSeparator();
  menu->addActions({audio.mute, audio.solo, audio.resetGains});
  menu->addSeparator();
  menu->addMenu("&Bank")->addActions(filters.designer().bankActions());
  menu->addMenu("&Weighting")->addActions(audio.weightings->actions());
  menu->addAction(audio.calibrate);
  own_[static_cast<int>(Workbench::Filter)] = menu->actions() << menu->menuAction();
}

void Actions::showFor(Workbench workbench) const {
  const QList<QAction*>& wanted = own_[static_cast<int>(workbench)];
  for (const QList<QAction*>& actions : own_)
    for (QAction* action : actions) action->setVisible(wanted.contains(action));
}

void Actions::recolour() const {
  const QColor ink = ui::theme().muted;
  open->setIcon(ui::glyph("open", ink));
  samples->setIcon(ui::glyph("samples", ink));
  run->setIcon(ui::glyph("run", ui::theme().onAccent));
  pause->setIcon(ui::glyph("pause", ink));
  step->setIcon(ui::glyph("step", ink));
  stop->setIcon(ui::glyph("stop", ink));
}

}  // namespace ks::app

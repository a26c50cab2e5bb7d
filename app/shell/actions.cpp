#include "app/shell/actions.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMessageBox>

#include "app/lessons/handout.h"
#include "app/lessons/library.h"
#include "app/session/input_reader.h"
#include "app/shell/start_controller.h"
#include "ui/common/controls.h"
#include "ui/common/controls_menu.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/teach/manual_window.h"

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

void addSamples(QMenu* menu, const Workbench* workbench,
                const std::function<void(const LoadRequest&)>& open) {
  if (!menu->isEmpty()) menu->addSeparator();
  for (const SampleInfo& sample : workbench->reader.samples()) {
    const LoadRequest request{.sample = std::string(sample.name), .workbench = workbench};
    QObject::connect(add(menu, "sample." + ui::text(sample.name), ui::text(sample.title)),
                     &QAction::triggered, menu, [open, request] { open(request); });
  }
}

/// Under X11 a text field claims Ctrl+E and Ctrl+D, for what End and Delete do. The menus keep them.
class ShortcutGuard : public QObject {
 public:
  explicit ShortcutGuard(QWidget* window) : QObject(window) {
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

ui::ManualWindow& manualOf(QWidget& window) {
  auto* open = dynamic_cast<ui::ManualWindow*>(window.findChild<QDialog*>("manual"));
  return open != nullptr ? *open : *new ui::ManualWindow(&window);
}

void showAbout(QWidget* parent) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, "About Kernelscope",
                              "Kernelscope " + QApplication::applicationVersion(), QMessageBox::Ok, parent);
  box->setInformativeText(
      "Watch GPU algorithms work.\n\nThe sources are under the MIT licence. This program links QCustomPlot, "
      "so as a whole it is under the GNU GPL, version 3 or later. Its engine, kernelscope-engine, is a "
      "separate program and not under the GPL. The typeface is Inter, under the SIL Open Font License.");
  box->setIconPixmap(QApplication::windowIcon().pixmap(64));
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace

Actions::Actions(QMainWindow& window, const Controllers& controllers, const ui::LabActions& lab,
                 const QList<QAction*>& lesson, const std::function<void(const LoadRequest&)>& openSample)
    : own_(workbenches().size()) {
  std::vector<MenuActions> menus;
  for (const auto& controller : controllers) menus.push_back(controller->makeMenus());
  const auto addOwn = [&](QMenu* menu, QList<QAction*> MenuActions::*place) {
    for (std::size_t index = 0; index < menus.size(); ++index) {
      menu->addActions(menus[index].*place);
      own_[index] << menus[index].*place;
    }
  };

  QMenu* file = window.menuBar()->addMenu("&File");
  open =
      add(file, "open", "&Open…", QKeySequence::Open,
          "Open cities, a picture, audio, labelled vectors, a model, a workspace, a recording or a lesson");
  recent = file->addMenu("Open &Recent");
  recent->setObjectName("recent");
  recent->setToolTipsVisible(true);
  addOwn(file, &MenuActions::opening);
  samples = file->addMenu("S&amples");
  samples->menuAction()->setObjectName("samples");
  samples->menuAction()->setIconVisibleInMenu(false);
  for (const Workbench* workbench : workbenches()) addSamples(samples, workbench, openSample);
  recordings = file->addMenu("&GPU Recordings");
  for (const BuiltInRecording& each : builtInRecordings())
    add(recordings, QString("recording.") + each.name, each.title)->setData(each.path());
  reviewTable = add(file, "reviewTable", "Check How the Table &Is Read…", {"Ctrl+I"},
                    "See how the table was read, and change that");
  reviewTable->setIconText("Change…");
  addOwn(file, &MenuActions::reading);
  file->addSeparator();
  saveWorkspace = add(file, "saveWorkspace", "Save &Workspace", {"Ctrl+Alt+S"},
                      "Save the inputs, parameters, results and layout");
  saveWorkspaceAs = add(file, "saveWorkspaceAs", "Save Workspace As…");
  file->addSeparator();
  addOwn(file, &MenuActions::saving);
  file->addSeparator();
  addOwn(file, &MenuActions::otherFiles);
  file->addSeparator();
  exportFigure = add(file, "exportFigure", "Export F&igure…", {"Ctrl+P"},
                     "Save the window or one panel as PNG, SVG or PDF");
  exportAnimation = add(file, "exportAnimation", "Export A&nimation…");
  file->addAction(lab.exportTrace);
  saveScreenshot = add(file, "saveScreenshot", "Save &Screenshot…", {"Ctrl+Shift+S"});
  file->addSeparator();
  QObject::connect(add(file, "quit", "&Quit", {"Ctrl+Q"}), &QAction::triggered, &window, &QWidget::close);

  QMenu* edit = window.menuBar()->addMenu("&Edit");
  addOwn(edit, &MenuActions::history);
  edit->addSeparator();
  copyFigure = add(edit, "copyFigure", "&Copy Figure", {"Ctrl+Shift+C"});
  paste = add(edit, "paste", "&Paste Cities", QKeySequence::Paste);
  edit->addSeparator();
  addOwn(edit, &MenuActions::tools);

  QMenu* runMenu = window.menuBar()->addMenu("&Run");
  run = add(runMenu, "run", "&Run", {"Ctrl+R"}, "Start afresh, or go on if paused");
  run->setShortcuts({run->shortcut(), Qt::Key_F5});
  pause = add(runMenu, "pause", "&Pause", Qt::Key_F6, "Pause, or go on");
  pause->setCheckable(true);
  step = add(runMenu, "step", "S&tep", Qt::Key_F7, "Do one step and pause");
  stop = add(runMenu, "stop", "&Stop", Qt::Key_F8, "End the run and keep what it has found");
  runMenu->addSeparator();
  record = add(runMenu, "record", "Re&cord…", Qt::Key_F4,
               "Keep the results on screen, and the runs that follow, in a file that plays on any machine");
  record->setCheckable(true);
  addOwn(runMenu, &MenuActions::running);

  QMenu* device = window.menuBar()->addMenu("&Device");
  connectServer = add(device, "connectServer", "&Connect to a Server…");
  recentServers = device->addMenu("&Recent Servers");
  recentServers->setObjectName("recentServers");
  recentServers->setToolTipsVisible(true);
  disconnectServer = add(device, "disconnectServer", "&Disconnect");

  for (std::size_t index = 0; index < menus.size(); ++index) {
    QMenu* menu = menus[index].menu;
    if (menu == nullptr) continue;
    menu->setParent(window.menuBar(), menu->windowFlags());
    own_[index] << menu->actions() << window.menuBar()->addMenu(menu);
  }

  QMenu* view = window.menuBar()->addMenu("&View");
  home = add(view, "home", "Start &Page", {"Ctrl+H"}, "The lessons, samples and recent files");
  home->setCheckable(true);
  for (const Workbench* workbench : workbenches())
    tabs << add(view, ui::idOf(workbench->title), QString("&") + workbench->title,
                QString("Ctrl+%1").arg(tabs.size() + 1));
  view->addSeparator();
  addOwn(view, &MenuActions::views);
  view->addSeparator();
  zoomIn = add(view, "zoomIn", "Zoom &In", QKeySequence::ZoomIn);
  zoomOut = add(view, "zoomOut", "Zoom &Out", QKeySequence::ZoomOut);
  fit = add(view, "fit", "Fit to &Window", {"Ctrl+0"});
  addOwn(view, &MenuActions::zooming);
  view->addSeparator();
  darkTheme = add(view, "darkTheme", "&Dark Theme", {"Ctrl+D"});
  darkTheme->setCheckable(true);
  darkTheme->setChecked(ui::theme().dark);

  window.menuBar()->addMenu(new ui::ControlsMenu(&window));

  QMenu* labMenu = window.menuBar()->addMenu("&Lab");
  labMenu->addActions(lab.views->actions());
  labMenu->addSeparator();
  labMenu->addActions({lab.race, lab.sweep, lab.pin, lab.unpin});
  labMenu->addSeparator();
  labMenu->addActions({lab.expand, lab.close});

  addLessonMenu(window, lesson);

  QMenu* help = window.menuBar()->addMenu("&Help");
  QObject::connect(add(help, "showManual", "The &Manual", Qt::Key_F1), &QAction::triggered, &window,
                   [&window] { manualOf(window).showPage("docs/guide.md"); });
  QObject::connect(add(help, "showKeys", "List of &Keys", {"Ctrl+F1"}), &QAction::triggered, &window,
                   [&window] { manualOf(window).showKeys(*window.menuBar()); });
  QObject::connect(add(help, "about", "&About Kernelscope"), &QAction::triggered, &window,
                   [&window] { showAbout(&window); });

  new ShortcutGuard(&window);
  recolour();
}

void Actions::addLessonMenu(QMainWindow& window, const QList<QAction*>& lesson) {
  QMenu* menu = window.menuBar()->addMenu("Le&sson");
  lessons = menu->addMenu("&Built-in Lessons");
  for (const LessonInfo& each : builtInLessons())
    add(lessons, "lesson." + each.name, each.title)->setData(each.name);
  openLesson = add(menu, "openLesson", "&Open a Lesson…");
  menu->addSeparator();
  menu->addActions(lesson);
  menu->addSeparator();
  handouts = menu->addMenu("Export a &Handout");
  add(handouts, "exportWebHandout", "As a &Web Page…")->setData(kHandoutHtml);
  add(handouts, "exportHandout", "As &PDF…")->setData(kHandoutPdf);
  add(handouts, "exportAnswers", "As PDF with &Answers…")->setData(kAnswersPdf);
  handouts->setEnabled(false);
}

void Actions::showFor(const Workbench* workbench) const {
  const QList<QAction*>& wanted = own_[positionOf(workbench)];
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
  record->setIcon(ui::glyph("record", record->isChecked() ? ui::theme().rose : ink));
  exportFigure->setIcon(ui::glyph("figure", ink));
  home->setIcon(ui::glyph("home", ink));
}

}  // namespace ks::app

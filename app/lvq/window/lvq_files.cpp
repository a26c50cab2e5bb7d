#include "app/lvq/window/lvq_files.h"

#include <QFileInfo>

#include "app/cli/collisions.h"
#include "app/io/file.h"
#include "app/io/paths.h"
#include "app/io/wording.h"
#include "app/lvq/formats/answers_file.h"
#include "app/lvq/formats/model_file.h"
#include "app/lvq/options.h"
#include "app/lvq/window/lvq_controller.h"
#include "app/lvq/workbench.h"
#include "app/session/input_reader.h"
#include "app/shell/file_dialogs.h"
#include "app/shell/notices.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

constexpr const char* kSkip = "Skip those rows";

const QString kVectorFiles = QString("Vectors (%1)").arg(kVectorPatterns);

QString fileNameOf(const QString& path) {
  return QFileInfo(path).fileName();
}

bool isTable(const QString& path) {
  const QFileInfo file(path.endsWith(".gz", Qt::CaseInsensitive) ? path.chopped(3) : path);
  return QStringList{"csv", "tsv", "txt", "data", "xlsx", "xls", "ods"}.contains(file.suffix(),
                                                                                 Qt::CaseInsensitive);
}

QString linesOf(const Messages& warnings) {
  QString lines;
  for (const Message& warning : warnings) lines += "\n" + inWindowWords(warning);
  return lines;
}

}  // namespace

LvqFiles::LvqFiles(const ControllerContext& context, LvqController& classifiers)
    : window_(context.window),
      session_(context.session),
      classifiers_(classifiers),
      opener_(context.opener),
      runner_(context.session.engines) {
  connectActions();
  connect(&runner_, &Runner::updated, this, [this](const Update& update) {
    log_.add(update);
    Q_EMIT classifiers_.changed();
  });
  connect(&runner_, &Runner::stateChanged, &classifiers, &Controller::changed);
  connect(&runner_, &Runner::finished, this, &LvqFiles::finish);
  setSource({});
}

bool LvqFiles::wants(const QString& path) const {
  return isTable(path);
}

bool LvqFiles::attach(const Opening& opening) {
  const auto model = opening.loaded.attachments.get<lvq::Model>();
  if (!model) return false;
  const LoadRequest& source = opening.source;
  FilesInUse::of(window_).hold(lvqWorkbench()->name, inputsOf(source));
  setSource({});
  classifiers_.inputWarnings = opening.loaded.warnings;
  classifiers_.note.clear();
  classifiers_.showModel(fileNameOf(source.has(kModelOption) ? source.file(kModelOption) : source.path),
                         model);
  return true;
}

void LvqFiles::accept(const Opening& opening) {
  // A held-out share would take the place of the test file that was just chosen.
  if (opening.source.has(kTestOption) && std::exchange(testChosen_, false))
    classifiers_.page()->recipes().clearHeldOut();
  setSource(opening.source);
}

std::optional<WorkbenchFiles::Chore> LvqFiles::chore() {
  return runner_.active() ? std::optional(Chore{&runner_, "Classifying", log_.progress.share}) : std::nullopt;
}

void LvqFiles::connectActions() {
  const ui::LvqActions& actions = classifiers_.page()->controls();
  const auto open = [this](const QString& path) {
    opener_.open({.path = path, .workbench = lvqWorkbench()});
  };
  connect(actions.openFolder, &QAction::triggered, this,
          [this, open] { askForInput(window_, "Open a Folder with a Folder for Each Class", {}, open); });
  connect(actions.openModel, &QAction::triggered, this, [this, open] {
    askForInput(window_, "Open Model", QString("Models (%1)").arg(kModelPatterns), open);
  });
  connect(actions.chooseTest, &QAction::triggered, this, &LvqFiles::chooseTest);
  connect(actions.saveModel, &QAction::triggered, this, &LvqFiles::saveModel);
  connect(actions.classify, &QAction::triggered, this, &LvqFiles::askToClassify);
}

void LvqFiles::setSource(const LoadRequest& source) {
  source_ = source;
  source_.workbench = lvqWorkbench();
  const ui::LvqActions& actions = classifiers_.page()->controls();
  actions.chooseTest->setEnabled(!source.path.isEmpty());
}

Buttons LvqFiles::buttonsFor(const Opening& failed) {
  if (!concerns(failed.failure.remedies, kSkipMissingOption.name)) return {};
  LoadRequest again = failed.source;
  again.set(kSkipMissingOption);
  return {{kSkip, [this, again] { opener_.open(again); }}};
}

Buttons LvqFiles::buttonsFor(const Remedies& remedies) {
  Buttons buttons;
  if (classifiers_.hasInput() && concerns(remedies, lvq::kScale.name)) {
    buttons.push_back({"Train with one scale for all", [this] {
                         Request run = classifiers_.requestAnyway(classifiers_.input());
                         lvq::kScale.set(run.as<TrainRequest>()->settings.values,
                                         static_cast<int>(lvq::Scale::Common));
                         classifiers_.fail({});
                         session_.runner.start(run);
                       }});
  }
  return buttons;
}

void LvqFiles::chooseTest() {
  const bool folder = isFolder(source_.path);
  askForInput(window_, folder ? "Choose a Test Folder" : "Choose a Test File",
              folder ? QString() : kVectorFiles, [this, source = source_](const QString& path) {
                LoadRequest again = source;
                again.setFile(kTestOption, path);
                testChosen_ = true;
                opener_.open(again);
              });
}

void LvqFiles::saveModel() {
  const std::vector<FileKind> kinds{{"Kernelscope model", QString(".") + kModelSuffix},
                                    {"LVQ_PAK codebook", ".cod"}};
  askForOutput(window_, "Save Model", Output::Model, kinds, "model", [this](const QString& path) {
    classifiers_.attempt([&] {
      const ui::LvqPage::ModelPointer model = classifiers_.page()->model();
      if (!model) throw Error("there is no model to save yet");
      std::vector<std::string> warnings;
      saveFile(path, writeModel(*model, path, warnings));
      announce(window_, "Saved the model as " + fileNameOf(path) + ".");
      QStringList lines;
      for (const std::string& warning : warnings) lines << ui::text(warning);
      classifiers_.note = lines.join('\n');
      Q_EMIT classifiers_.changed();
    });
  });
}

void LvqFiles::askToClassify() {
  askForInput(window_, "Classify a File", kVectorFiles, [this](const QString& path) {
    askForOutput(window_, "Save the Answers", Output::Answers, {{"CSV table", ".csv"}},
                 QFileInfo(path).baseName() + "-answers", [this, path](const QString& outPath) {
                   LoadRequest source{.path = path, .workbench = lvqWorkbench()};
                   source.readFor = classifiers_.page()->model();
                   classify(source, outPath, classifiers_.device());
                 });
  });
}

void LvqFiles::classify(const LoadRequest& source, const QString& outPath, const DeviceChoice& device) {
  const bool sound = classifiers_.attempt([&] {
    if (!source.readFor) throw Error("there is no model to classify with yet");
    for (const QString& input : inputsOf(source)) refuseOverwrite(input, outPath);
    const OutputFile mayBeWritten(outPath);
  });
  if (!sound) return;
  runner_.start(source);
  unseen_ = source;
  answersPath_ = outPath;
  answersDevice_ = device;
  afterLoss_ = false;
  log_ = {};
}

void LvqFiles::finish(const Outcome& outcome) {
  if (const auto loaded = log_.snapshot<Loaded>(); loaded && outcome.kind == Outcome::Kind::Done) {
    unseenWarnings_ = loaded->warnings;
    log_.result = {};
    runner_.start(ClassifyRequest{
        loaded->input.as<lvq::Dataset>(), unseen_.readFor.as<lvq::Model>(), {answersDevice_}});
    return;
  }

  const RunLog log = std::exchange(log_, {});
  LoadRequest again = std::exchange(unseen_, {});
  if (outcome.kind == Outcome::Kind::Done) classifiers_.attempt([&] { writeAndReport(log); });
  if (outcome.kind != Outcome::Kind::Failed) return;

  if (outcome.lost == Outcome::Loss::Card && !afterLoss_) {
    classify(again, answersPath_, answersDevice_);
    afterLoss_ = true;
    return;
  }

  Buttons buttons;
  const auto offer = [&](const char* title, const DeviceChoice& device) {
    buttons.push_back(
        {title, [this, again, device, outPath = answersPath_] { classify(again, outPath, device); }});
  };
  if (concerns(outcome.remedies, kSkipMissingOption.name)) {
    again.set(kSkipMissingOption);
    offer(kSkip, answersDevice_);
  }
  if (outcome.lost == Outcome::Loss::Link) {
    offer("Classify Again", {});
    Q_EMIT classifiers_.failed("The file was not classified.", buttons);  // another banner says why
    return;
  }
  if (outcome.cardFailed()) offer(kGoOnWithCpu, {DeviceChoice::Kind::Cpu});
  Q_EMIT classifiers_.failed(
      outcome.cardFailed() ? ui::text(outcome.message) : inWindowWords(outcome.failure()), buttons);
}

void LvqFiles::writeAndReport(const RunLog& log) {
  const auto answers = log.snapshot<lvq::Classification>();
  saveFile(answersPath_, writeAnswers(*answers));
  addWarnings(unseenWarnings_, log.warnings);
  const QString score = answers->accuracy ? " Of the rows with a label, " +
                                                ui::formatAccuracy(*answers->accuracy) + " are right."
                                          : "";
  announce(window_, QString("Wrote the answers for %1 of %2 to %3.")
                            .arg(ui::countOf(answers->dataset->rows(), "row"),
                                 ui::text(answers->dataset->name), fileNameOf(answersPath_)) +
                        score);
  classifiers_.note = linesOf(unseenWarnings_).trimmed();
  classifiers_.showAnswers(answers);
  Q_EMIT classifiers_.changed();
}

}  // namespace ks::app

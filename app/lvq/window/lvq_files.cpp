#include "app/lvq/window/lvq_files.h"

#include <QFileInfo>

#include "app/cli/collisions.h"
#include "app/io/file.h"
#include "app/lvq/formats/model_file.h"
#include "app/io/paths.h"
#include "app/shell/file_dialogs.h"
#include "app/lvq/window/label_dialog.h"
#include "app/shell/window_words.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

constexpr const char* kSkip = "Skip those rows";

QString nameOf(const QString& path) {
  return QFileInfo(path).fileName();
}

bool isTable(const QString& path) {
  const QFileInfo file(path.endsWith(".gz", Qt::CaseInsensitive) ? path.chopped(3) : path);
  return QStringList{"csv", "tsv", "txt", "data"}.contains(file.suffix(), Qt::CaseInsensitive);
}

QString linesOf(const std::vector<std::string>& warnings) {
  QString lines;
  for (const std::string& warning : warnings) lines += "\n" + inWindowWords(warning);
  return lines;
}

}  // namespace

LvqFiles::LvqFiles(QWidget* window, Ledger& ledger, LvqController& classifiers, Opener& opener)
    : window_(window), classifiers_(classifiers), opener_(opener), runner_(ledger) {
  connectActions();
  connect(&opener, &Opener::loaded, this, [this](const Input& input) {
    if (workbenchOf(input) != Workbench::Lvq) return;
    // A held-out share would take the place of the test file that was just chosen.
    const QString& testPath = opener_.source().vectors.testPath;
    if (!testPath.isEmpty() && std::exchange(testChosen_, false))
      classifiers_.page()->recipes().clearHeldOut();
    setSource(opener_.source());
  });
  connect(&opener, &Opener::modelOpened, this,
          [this](const ui::LvqPage::ModelPointer& model, const std::vector<std::string>& warnings) {
            const LoadRequest& source = opener_.source();
            const QString path = source.modelPath.isEmpty() ? source.path : source.modelPath;
            setSource({});
            classifiers_.inputWarnings = warnings;
            classifiers_.note.clear();
            classifiers_.showModel(nameOf(path), model);
          });
  connect(&runner_, &Runner::updated, this, [this](const Update& update) {
    log_.add(update);
    Q_EMIT changed();
  });
  connect(&runner_, &Runner::stateChanged, this, &LvqFiles::changed);
  connect(&runner_, &Runner::finished, this, &LvqFiles::finish);
  setSource({});
}

void LvqFiles::connectActions() {
  const ui::LvqActions& actions = classifiers_.page()->controls();
  const auto open = [this](const QString& path) {
    opener_.open({.path = path, .workbench = Workbench::Lvq});
  };
  connect(actions.openFolder, &QAction::triggered, this, [this, open] {
    askForInput(window_, "Open a Folder with a Folder for Each Class", Wanted::Folder, open);
  });
  connect(actions.openModel, &QAction::triggered, this,
          [this, open] { askForInput(window_, "Open Model", Wanted::Model, open); });
  connect(actions.chooseTest, &QAction::triggered, this, &LvqFiles::chooseTest);
  connect(actions.chooseLabel, &QAction::triggered, this, [this] {
    QStringList titles;
    for (const std::string& title : classifiers_.page()->dataset()->schema.featureNames)
      titles << ui::text(title);
    chooseLabel(source_, titles);
  });
  connect(actions.saveModel, &QAction::triggered, this, &LvqFiles::saveModel);
  connect(actions.classify, &QAction::triggered, this, &LvqFiles::askToClassify);
}

void LvqFiles::setSource(const LoadRequest& source) {
  source_ = source;
  source_.workbench = Workbench::Lvq;
  const ui::LvqActions& actions = classifiers_.page()->controls();
  actions.chooseTest->setEnabled(!source.path.isEmpty());
  actions.chooseLabel->setEnabled(isFile(source.path));
}

LoadRequest LvqFiles::asVectors(LoadRequest source) {
  if (isTable(source.path)) source.workbench = Workbench::Lvq;
  return source;
}

LvqFiles::Remedies LvqFiles::remediesFor(const LoadRequest& source, const Findings& findings) {
  if (!pathExists(source.path)) return {};
  const bool rolesChosen = !source.vectors.labelColumn.empty() || !source.vectors.ignoredColumns.empty();
  LoadRequest again = source;
  Remedies remedies;
  if (findings.missingValues) {
    again.vectors.skipMissing = true;
    remedies.push_back({kSkip, [this, again] { opener_.open(again); }});
  } else if (rolesChosen ||
             (isTable(source.path) && source.workbench != Workbench::Tour && !findings.table)) {
    again.workbench = Workbench::Lvq;
    remedies.push_back({"Choose the label and features…", [this, again] { chooseLabel(again, {}); }});
  }
  const bool plain = source.vectors.testPath.isEmpty() && !rolesChosen && !source.vectors.skipMissing;
  if (source.workbench == Workbench::Lvq && isTable(source.path) && plain && !findings.missingValues) {
    const LoadRequest cities{.path = source.path, .workbench = Workbench::Tour};
    remedies.push_back({"Read as cities", [this, cities] { opener_.open(cities); }});
  }
  return remedies;
}

void LvqFiles::chooseTest() {
  const bool folder = isFolder(source_.path);
  askForInput(window_, folder ? "Choose a Test Folder" : "Choose a Test File",
              folder ? Wanted::Folder : Wanted::Vectors, [this, source = source_](const QString& path) {
                LoadRequest again = source;
                again.vectors.testPath = path;
                testChosen_ = true;
                opener_.open(again);
              });
}

void LvqFiles::chooseLabel(const LoadRequest& source, const QStringList& titles) {
  askForRoles(window_, nameOf(source.path), titles, source.vectors,
              [this, source](const VectorOptions& options) {
                LoadRequest again = source;
                again.vectors = options;
                opener_.open(again);
              });
}

bool LvqFiles::attempt(const std::function<void()>& work) {
  try {
    work();
    Q_EMIT reported("", {});
    return true;
  } catch (const Error& error) {
    Q_EMIT reported(inWindowWords(error.what()), {});
    return false;
  }
}

void LvqFiles::saveModel() {
  const std::vector<FileKind> kinds{{"Kernelscope model", QString(".") + kModelSuffix},
                                    {"LVQ_PAK codebook", ".cod"}};
  askForOutput(window_, "Save Model", Output::Model, kinds, "model", [this](const QString& path) {
    attempt([&] {
      const ui::LvqPage::ModelPointer model = classifiers_.page()->model();
      if (!model) throw Error("there is no model to save yet");
      std::vector<std::string> warnings;
      saveFile(path, writeModel(*model, path, warnings));
      classifiers_.note = "Saved the model as " + nameOf(path) + "." + linesOf(warnings);
      Q_EMIT changed();
    });
  });
}

void LvqFiles::askToClassify() {
  askForInput(window_, "Classify a File", Wanted::Vectors, [this](const QString& path) {
    askForOutput(window_, "Save the Answers", Output::Answers, {{"CSV table", ".csv"}},
                 QFileInfo(path).baseName() + "-answers", [this, path](const QString& outPath) {
                   LoadRequest source{.path = path, .workbench = Workbench::Lvq};
                   source.vectors.model = classifiers_.page()->model();
                   classify(source, outPath, classifiers_.device());
                 });
  });
}

void LvqFiles::classify(const LoadRequest& source, const QString& outPath, const DeviceChoice& device) {
  const bool sound = attempt([&] {
    if (!source.vectors.model) throw Error("there is no model to classify with yet");
    for (const QString& input : inputsOf(source)) refuseOverwrite(input, outPath);
  });
  if (!sound) return;
  runner_.start(source);
  unseen_ = source;
  answersPath_ = outPath;
  answersDevice_ = device;
  log_ = {};
}

void LvqFiles::finish(const Outcome& outcome) {
  const auto* input = std::get_if<Input>(&log_.picture);
  if (outcome.kind == Outcome::Kind::Done && input != nullptr) {
    const ClassifyRequest request{std::get<std::shared_ptr<const lvq::Dataset>>(*input),
                                  unseen_.vectors.model,
                                  {answersDevice_},
                                  answersPath_};
    log_.picture = {};
    runner_.start(request);
    return;
  }
  const RunLog log = std::exchange(log_, {});
  LoadRequest again = std::exchange(unseen_, {});
  if (outcome.kind == Outcome::Kind::Done) report(log);
  if (outcome.kind != Outcome::Kind::Failed) return;
  Remedies remedies;
  const auto offer = [&](const char* title, const DeviceChoice& device) {
    remedies.push_back(
        {title, [this, again, device, outPath = answersPath_] { classify(again, outPath, device); }});
  };
  if (log.findings.missingValues) {
    again.vectors.skipMissing = true;
    offer(kSkip, answersDevice_);
  }
  if (outcome.cardFailed) offer(kGoOnWithCpu, {DeviceChoice::Kind::Cpu});
  Q_EMIT reported(inWindowWords(outcome.message), remedies);
}

void LvqFiles::report(const RunLog& log) {
  const auto answers = log.snapshot<lvq::Classification>();
  const QString score = answers->accuracy ? " Of the rows with a label, " +
                                                ui::formatAccuracy(*answers->accuracy) + " are right."
                                          : "";
  classifiers_.note = QString("Wrote the answers for %1 of %2 to %3.")
                          .arg(ui::countOf(answers->dataset->rows(), "row"), ui::text(answers->dataset->name),
                               nameOf(answersPath_)) +
                      score + linesOf(log.warnings);
  classifiers_.showAnswers(answers);
  Q_EMIT changed();
}

}  // namespace ks::app

#include "app/warps/cli/mark_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QFileInfo>
#include <QRandomGenerator>
#include <algorithm>
#include <deque>
#include <future>
#include <set>
#include <thread>

#include "app/cli/collisions.h"
#include "app/cli/flags.h"
#include "app/cli/interrupt.h"
#include "app/io/text.h"
#include "app/warps/cli/mark_sheet.h"
#include "app/warps/formats/source_files.h"
#include "app/warps/marking/feedback_page.h"
#include "gpu/jobs/warps_jobs.h"

namespace ks::app {
namespace {

constexpr int kMostMarkingSeed = 999'999'999;
constexpr Parameter kMarkingSeed{"--seed", "", "", Parameter::Type::Whole, 0, kMostMarkingSeed};

std::string builtInExerciseNames() {
  std::vector<std::string_view> names;
  for (const warps::Task& task : warps::tasks()) names.emplace_back(task.exercise);
  return fmt::format("{}", fmt::join(names, ", "));
}

/// Classes hand in `alice/fir.cu` and `bob/fir.cu`, so a name has all of the path that the files do not
/// share.
QStringList feedbackNamesOf(const QStringList& files) {
  constexpr int kMostCharacters = 60;  // of up to four bytes each
  QList<QStringList> paths;
  for (const QString& file : files) paths << absolutePath(file).split('/');
  qsizetype shared = 0;
  const auto sharesNext = [&](const QStringList& path) {
    return shared + 1 < path.size() && path[shared] == paths.at(0).at(shared);
  };
  while (!paths.isEmpty() && std::ranges::all_of(paths, sharesNext)) ++shared;

  QStringList names;
  std::set<QString> taken;
  for (const QStringList& path : paths) {
    QString stem = path.mid(shared).join('-');
    if (stem.endsWith(".cu")) stem.chop(3);
    stem.truncate(kMostCharacters);
    QString name = stem;
    for (int copy = 2; !taken.insert(name.toLower()).second; ++copy)
      name = stem + '-' + QString::number(copy);
    names << name + ".html";
  }
  return names;
}

/// Marks a few files ahead on all cores, and hands them over in order.
class Markers {
 public:
  Markers(const QStringList& files, Homework homework) : files_(files), homework_(std::move(homework)) {}
  Markers(const Markers&) = delete;
  Markers& operator=(const Markers&) = delete;
  ~Markers() { stop_.request_stop(); }

  /// Throws as markFile does, and Cancelled on an interrupt.
  Submission next() {
    const std::size_t ahead = std::clamp(std::thread::hardware_concurrency(), 1U, 8U) + 1;
    while (started_ < files_.size() && running_.size() < ahead) {
      running_.push_back(std::async(std::launch::async, markFile, files_.at(started_++), std::cref(homework_),
                                    stop_.get_token()));
    }
    while (!interrupted()) {
      if (running_.front().wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) continue;
      if (interrupted()) break;  // the same signal may have ended its compiler
      Submission submission = running_.front().get();
      running_.pop_front();
      return submission;
    }
    throw Cancelled();
  }

 private:
  const QStringList& files_;
  Homework homework_;
  qsizetype started_ = 0;
  std::stop_source stop_;
  std::deque<std::future<Submission>> running_;  ///< last, so that they end first
};

void timeSubmission(Submission& submission, Terminal& terminal, const Settings& settings) {
  terminal.turnTo(submission.kernel.name);
  const KernelRequest request{share(warps::atUsualSizes(submission.kernel)), settings};
  const auto result = terminal.run(request).snapshot<warps::Result>();
  if (!result->card) throw Error(fmt::format("{} did not reach the card", submission.kernel.name));
  const warps::CardRun& card = *result->card;
  if (card.timed()) {
    submission.milliseconds = card.medianMs();
    submission.device = card.device.name;
    return;
  }
  submission.mark.kind = "card";
  submission.mark.line = card.line;
  submission.mark.message = fmt::format("At the real size on {}, {}.", card.device.name, card.failure);
}

class MarkCommand final : public SideCommand {
 public:
  void addTo(CLI::App& root, Invocation& call) override {
    CLI::App& command = *root.add_subcommand(
        "mark", "Check students' kernels on an exercise's hard inputs, and give feedback.");
    command.final_callback([this] { given_ = true; });
    addPath(command, "EXERCISE", "", fmt::format("An exercise's file, or one of {}.", builtInExerciseNames()),
            exercise_)
        ->required();
    const auto takeFiles = [this](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) files_ << pathFrom(text);
    };
    command.add_option_function<std::vector<std::string>>("FILE", takeFiles, "The submissions.")
        ->type_name("")
        ->required();
    addOption(command, "--device", "D", "model; or cuda or cuda:N, to time those that pass as well. [model]",
              [&call](const std::string& text) {
                if (text == Device::model().id()) return;
                if (!text.starts_with("cuda")) throw UsageError("--device must be model, cuda or cuda:N");
                call.settings.device = DeviceChoice::parse(text);
              });
    addPath(command, "--out", "FILE", "Write the marks as CSV, and the feedback into a folder beside it.",
            out_);
    addPath(command, "--feedback", "DIR",
            "Write a page for each submission into this folder. [for --out marks.csv, marks-feedback]",
            folder_);
    addOption(command, "--seed", "N", "Mark on the same data as an earlier run. [a fresh one]",
              [this](const std::string& text) { seed_ = static_cast<int>(kMarkingSeed.parse(text)); });
    addParameters(command, {&kDeadline}, mainGroup(), call.settings.values);
    command.add_flag("--json", call.json, "Print one JSON object.");
    command.add_flag("--force", call.force, "Let an output replace a file of another kind.");
    addServerFlags(command, call);
  }

  bool given() const override { return given_; }
  bool draws() const override { return !folder().isEmpty(); }

  void claimFiles(FileClaims& claims) const override {
    for (const QString& path : files_ + QStringList{exercise_})
      if (isFile(path)) claims.read(path);
    claims.write(out_, "the marks", kMarksTable, MarkSheet::titles());
    for (const QString& page : pages()) claims.write(page, "a page of feedback", kFeedbackPage);
  }

  Report run(Terminal& terminal, const Invocation& call) override {
    const Homework homework = homeworkOf(terminal);
    const warps::Task task = warps::parseExercise(*homework.exercise).task;
    // A mistyped folder must not replace the marks that are there, so this throws why it cannot be read.
    if (std::ranges::none_of(files_, isFile)) openForReading(Reading{files_.front()});
    std::optional<OutputFile> out;
    if (draws() && !makeFolder(folder())) Reading{folder()}.fail("cannot make this folder");
    if (!out_.isEmpty()) out.emplace(out_);

    MarkSheet sheet(task.exercise, homework.seed);
    Report mishaps;
    const QStringList paths = pages();
    Markers markers(files_, homework);
    for (qsizetype index = 0; index < files_.size(); ++index) {
      Submission submission = markers.next();
      if (submission.mark.passed() && call.settings.device.kind == DeviceChoice::Kind::Cuda)
        timeSubmission(submission, terminal, call.settings);
      QString page;
      if (draws()) {
        mishaps.attempt([&] {
          saveFile(paths[index], feedbackPage(submission, task, homework.seed));
          page = paths[index];
        });
      }
      sheet.add(files_.at(index), submission, page);
    }

    Report report = sheet.report();
    report.text += draws() ? fmt::format("The pages of feedback are in {}.\n", folder().toStdString())
                           : "With --out or --feedback, each gets a page of feedback.\n";
    if (!mishaps.failure.empty()) report.addFailure(mishaps.failure);
    if (!out) return report;
    report.attempt([&] {
      out->write(sheet.csv());
      out->commit();
    });
    return report;
  }

 private:
  QString folder() const {
    if (!folder_.isEmpty() || out_.isEmpty()) return folder_;
    const QString suffix = QFileInfo(out_).suffix();
    return out_.chopped(suffix.isEmpty() ? 0 : suffix.size() + 1) + "-feedback";
  }

  QStringList pages() const {
    QStringList paths = draws() ? feedbackNamesOf(files_) : QStringList();
    for (QString& path : paths) path.prepend(folder().endsWith('/') ? folder() : folder() + '/');
    return paths;
  }

  Homework homeworkOf(Terminal& terminal) const {
    const std::string name = exercise_.toStdString();
    Homework homework{.seed = static_cast<std::uint64_t>(
                          seed_.value_or(QRandomGenerator::global()->bounded(kMostMarkingSeed))),
                      .pictures = draws()};
    if (const warps::BuiltInExercise* builtIn = warps::builtInExercise(name)) {
      homework.exercise = builtIn->file;
      return homework;
    }
    if (exercise_.endsWith(".cu") || (!pathExists(exercise_) && !isExercisePath(exercise_))) {
      throw UsageError(fmt::format("there is no exercise {}; name an exercise's file first, or one of {}",
                                   quote(name), builtInExerciseNames()));
    }
    terminal.work([&](Context& context) {
      homework.exercise = readExercise(exercise_, context.stopToken(), homework.seed);
    });
    return homework;
  }

  bool given_ = false;
  QString exercise_;
  QStringList files_;
  QString out_;
  QString folder_;
  std::optional<int> seed_;
};

}  // namespace

std::unique_ptr<SideCommand> makeMarkCommand() {
  return std::make_unique<MarkCommand>();
}

}  // namespace ks::app

#include "app/shell/start_controller.h"

#include "app/lessons/library.h"
#include "app/session/input_reader.h"
#include "app/storage/recording.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

constexpr std::array<BuiltInRecording, 3> kRecordings{{
    {"tours", "Tours on a GPU", "Annealing with a thread and with a warp for each chain, and their race."},
    {"filter", "Filtering on a GPU", "Direct sums and transforms on the same music, and their race."},
    {"lvq", "Learning on a GPU", "Prototypes of digits taking shape, and the race of the searches."},
}};

QImage pictureOf(const LoadRequest& sample, const std::stop_token& stop) {
  try {
    return sample.workbench->reader.thumbnail(sample.sample, stop);
  } catch (const Error&) {
    return {};  // opening the sample says what it lacks
  }
}

}  // namespace

QString BuiltInRecording::path() const {
  return QString(":/recordings/%1.%2").arg(name, kRecordingSuffix);
}

std::span<const BuiltInRecording> builtInRecordings() {
  return kRecordings;
}

StartController::StartController() {
  using Tile = ui::StartPage::Tile;
  std::vector<Tile> lessons;
  for (const LessonInfo& lesson : builtInLessons())
    lessons.push_back({"lesson." + lesson.name, lesson.title, lesson.summary});
  std::vector<Tile> samples;
  for (const Workbench* workbench : workbenches()) {
    for (const SampleInfo& info : workbench->reader.samples()) {
      samples.push_back(
          {"sample." + ui::text(info.name), ui::text(info.title), {}, workbench->title, workbench->about});
      samples_.push_back({.sample = std::string(info.name), .workbench = workbench});
    }
  }

  std::vector<Tile> recordings;
  recordings.reserve(kRecordings.size());
  for (const BuiltInRecording& each : kRecordings)
    recordings.push_back({QString("recording.") + each.name, each.title, each.summary});
  page_->setTiles(lessons, samples, recordings);

  connect(page_, &ui::StartPage::recentChosen, this, &StartController::fileChosen);
  connect(page_, &ui::StartPage::chosen, this, [this](const QString& id) {
    const QString name = id.section('.', 1);
    if (id.startsWith("lesson.")) Q_EMIT lessonChosen(name);
    if (id.startsWith("sample."))
      Q_EMIT sampleChosen(*std::ranges::find(samples_, name.toStdString(), &LoadRequest::sample));
    if (id.startsWith("recording."))
      Q_EMIT fileChosen(std::ranges::find(kRecordings, name, &BuiltInRecording::name)->path());
  });
}

void StartController::drawPictures() {
  if (!painter_.busy()) drawNext();
}

/// One at a time, and only while the page is in sight, so as not to slow a run.
void StartController::drawNext() {
  if (drawn_ == samples_.size()) return;
  painter_.run([this, sample = samples_[drawn_++]](const std::stop_token& stop) -> Background::Sequel {
    return [this, sample, picture = pictureOf(sample, stop)] {
      page_->setPicture("sample." + ui::text(sample.sample), picture);
      if (page_->isVisible()) drawNext();
    };
  });
}

}  // namespace ks::app

#include "app/session/run_recorder.h"

#include <QFileInfo>

#include "app/io/paths.h"
#include "app/io/table_preview.h"
#include "app/session/input_reader.h"

namespace ks::app {
namespace {

constexpr std::size_t kMostTimings = 50'000;
constexpr std::size_t kPictureBytes = 24 << 20;
constexpr int kMostPictures = 200;
constexpr int kAll = std::numeric_limits<int>::max() / 4;

}  // namespace

struct RunRecorder::Entry {
  RunId id = 0;
  RunRecord live;
  Shared picture;  ///< the latest
  std::size_t timings = 0;
  int pictures = 0;
  bool recorded = false;  ///< the writer has begun on it
  bool sealed = false;    ///< `live` has its ceilings

  RunRecordPointer replayed;
  QString source;
  double position = 0;
};

struct RunRecorder::Source {
  std::weak_ptr<const void> input;
  Origin origin;  ///< without its input, which it would keep in memory
};

RunRecorder::RunRecorder(Session& session) : session_(session) {
  const Runner* runner = &session.runner;
  connect(runner, &Runner::started, this, &RunRecorder::begin);
  connect(runner, &Runner::updated, this, [this](const Update& update) {
    if (current_ && !current_->replayed) add({.update = update});
  });
  connect(runner, &Runner::arrived, this, [this](const Until& place) {
    if (current_ && !current_->replayed) add({.update = {current_->picture}, .reached = place});
  });
  connect(runner, &Runner::finished, this, &RunRecorder::end);
  connect(runner, &Runner::stateChanged, this,
          [this, runner] { runner->state() == Runner::State::Paused ? clock_.pause() : clock_.resume(); });

  connect(&session.loader, &Runner::started, this, [this](const Request& request) {
    if (const auto* source = request.as<LoadRequest>()) loading_ = *source;
    loading_.shown = {};
  });
  connect(&session.loader, &Runner::updated, this, [this](const Update& update) {
    if (const auto loaded = update.result.as<Loaded>(); loaded && loaded->input)
      noteOrigin(*loaded, loading_);
  });
}

RunRecorder::~RunRecorder() = default;

void RunRecorder::begin(const Request& request) {
  current_.reset();
  auto [replayed, source] = std::exchange(expected_, {});
  const std::optional<Slot> slot = slotOf(request);
  if (!slot) return;
  const Workbench* workbench = workbenchOf(request);
  current_ = std::make_shared<Entry>(Entry{.id = session_.runner.id(), .live = {request}});
  current_->replayed = std::move(replayed);
  current_->source = source;
  entries_[{workbench, *slot}] = current_;
  if (slot == Slot::Run) entries_.erase({workbench, Slot::Ladder});  // it was of the model before
  current_->recorded = writer_ && !current_->replayed;
  if (current_->recorded) beginRecorded(request);
}

void RunRecorder::add(TimedUpdate moment) {
  // Starting CUDA comes before the first moment, and single steps take no time on a clock that stands still.
  constexpr double kLeastGap = 1e-4;
  RunRecord& take = current_->live;
  if (take.moments.empty()) {
    clock_ = {};
    if (session_.runner.state() == Runner::State::Paused) clock_.pause();
  } else {
    moment.seconds = std::max(clock_.seconds(), take.seconds() + kLeastGap);
  }
  if (current_->recorded) record(moment);

  const bool pictured = static_cast<bool>(moment.update.result);
  if (pictured) current_->picture = moment.update.result;
  foldTimings(moment.update, kMostTimings - current_->timings);
  current_->timings += moment.update.timings.size();
  take.moments.push_back(std::move(moment));

  constexpr std::size_t kMostMoments = 2000;
  const int affordable = pictured ? affordablePictures(take, kPictureBytes, kMostPictures) : kMostPictures;
  if ((pictured && ++current_->pictures > 2 * affordable) || take.moments.size() > kMostMoments) {
    take = abridged(take, take.seconds(), affordable, kMostTimings);
    current_->pictures = affordable;
  }
}

void RunRecorder::end(const Outcome& outcome) {
  const std::shared_ptr<Entry> entry = std::exchange(current_, nullptr);
  if (!entry) return;
  Outcome& kept = entry->live.outcome.emplace(outcome);
  // The message may quote ssh or a scheduler, and so name the server.
  if (outcome.lost == Outcome::Loss::Link) kept.message = "the link to the server was lost";
  if (entry->recorded) writer_->end(kept);
}

void RunRecorder::sealCeilings() {
  for (const auto& [key, entry] : entries_) {
    if (!std::exchange(entry->sealed, true)) entry->live.ceilings = ceilings_;
  }
  if (writer_ && !ceilings_.empty()) writer_->addCeilings(ceilings_);
  recordedDevice_ = {DeviceChoice::Kind::Cpu};
}

void RunRecorder::notePosition(double seconds) {
  if (current_) current_->position = seconds;
}

RunRecordPointer RunRecorder::take(const Workbench* workbench, Slot slot) const {
  const auto found = entries_.find({workbench, slot});
  if (found == entries_.end()) return nullptr;
  const Entry& entry = *found->second;
  if (entry.replayed && entry.position >= entry.replayed->seconds()) return entry.replayed;
  if (entry.replayed)
    return std::make_shared<const RunRecord>(abridged(*entry.replayed, entry.position, kAll, kAll));
  if (!entry.live.location()) return nullptr;
  auto copy = std::make_shared<RunRecord>(entry.live);
  if (!entry.sealed) copy->ceilings = ceilings_;
  return copy;
}

std::vector<Slot> RunRecorder::slotsInOrder(const Workbench* workbench) const {
  std::vector<Slot> filled;
  for (const auto& [key, entry] : entries_) {
    if (key.first == workbench) filled.push_back(key.second);
  }
  std::ranges::stable_sort(filled, {}, [&](Slot slot) { return entries_.at({workbench, slot})->id; });
  return filled;
}

std::optional<QString> RunRecorder::sourceOf(const Workbench* workbench, Slot slot) const {
  const auto found = entries_.find({workbench, slot});
  if (found == entries_.end() || !found->second->replayed) return std::nullopt;
  return found->second->source;
}

void RunRecorder::pin(const Workbench* workbench, bool pinned) {
  const auto run = entries_.find({workbench, Slot::Run});
  if (pinned && run != entries_.end()) {
    entries_[{workbench, Slot::Pinned}] = run->second;
  } else {
    entries_.erase({workbench, Slot::Pinned});
  }
}

bool RunRecorder::runIsPinned(const Workbench* workbench) const {
  const auto run = entries_.find({workbench, Slot::Run});
  const auto pinned = entries_.find({workbench, Slot::Pinned});
  return run != entries_.end() && pinned != entries_.end() && run->second == pinned->second;
}

void RunRecorder::forget(const Workbench* workbench, bool runsOnly) {
  std::erase_if(entries_, [=](const auto& entry) {
    const auto [owner, slot] = entry.first;
    return owner == workbench && (!runsOnly || slot == Slot::Run || slot == Slot::Ladder);
  });
}

Origins RunRecorder::origins() const {
  Origins alive;
  for (const Source& source : sources_) {
    if (const auto input = source.input.lock())
      alive.emplace_back(source.origin).input = {input, source.origin.source.workbench->inputType};
  }
  return alive;
}

void RunRecorder::noteOrigin(const Loaded& loaded, LoadRequest source) {
  if (source.pastedText) return;
  source.workbench = workbenchOf(loaded.input);
  source.takesAttachments = false;
  if (!source.path.isEmpty()) source.path = absolutePath(source.path);
  for (const InputOption* option : source.workbench->reader.options) {
    if (option->type != InputOption::Type::File || !source.has(*option)) continue;
    source.setFile(*option, option->isOverlay() ? QString() : absolutePath(source.file(*option)));
  }
  noteOrigins({{loaded.input, source, modifiedAt(source.path), loaded.understood,
                loaded.attachments.get<TablePreview>() != nullptr}});
}

void RunRecorder::noteOrigins(const Origins& origins) {
  Origins known = this->origins();
  for (const Origin& origin : origins) {
    if (originOf(known, origin.input) == nullptr) known.push_back(origin);
  }
  sources_.clear();
  for (Origin& origin : known) {
    origin.source.workbench = workbenchOf(origin.input);
    sources_.push_back({std::exchange(origin.input, {}).pointer(), origin});
  }
}

void RunRecorder::startRecording(const QString& path, const Workbench* kept) {
  writer_ = std::make_unique<RecordingWriter>(path);
  recordedDevice_ = {DeviceChoice::Kind::Cpu};
  std::vector<std::shared_ptr<Entry>> earlier;
  for (const Slot slot : kept != nullptr ? slotsInOrder(kept) : std::vector<Slot>()) {
    const std::shared_ptr<Entry>& entry = entries_.at({kept, slot});
    if (entry != current_ && std::ranges::count(earlier, entry) == 0) earlier.push_back(entry);
  }
  if (current_) earlier.push_back(current_);
  for (const std::shared_ptr<Entry>& entry : earlier) {
    if (entry->replayed) continue;
    beginRecorded(entry->live.request);
    for (const TimedUpdate& moment : entry->live.moments) record(moment);
    if (entry->live.outcome) writer_->end(*entry->live.outcome);
    entry->recorded = entry == current_;
  }
}

void RunRecorder::beginRecorded(const Request& request) {
  writer_->begin(request, originOf(origins(), request.input()));
}

void RunRecorder::record(const TimedUpdate& moment) {
  if (const std::optional<RunLocation>& location = moment.update.location;
      location && location->device.backend == Backend::Cuda)
    recordedDevice_ = {DeviceChoice::Kind::Cuda, location->device.index};
  writer_->add(moment);
}

std::vector<std::string> RunRecorder::finishRecording(const std::vector<lab::Ceilings>& ceilings) {
  if (current_) current_->recorded = false;
  const std::unique_ptr<RecordingWriter> writer = std::move(writer_);
  if (!ceilings.empty()) writer->addCeilings(ceilings);
  return writer->finish();
}

}  // namespace ks::app

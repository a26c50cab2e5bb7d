#include "app/storage/recording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QFileInfo>

#include "app/io/paths.h"
#include "app/storage/chunks.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"

namespace ks::app {
namespace {

class RecordingReader {
 public:
  explicit RecordingReader(Reading& reading) : reading_(reading) {}

  Recording read() {
    ChunkReader chunks(reading_);
    for (int index = 0; !finished_; ++index) {
      const std::optional<QCborMap> chunk = chunks.next();
      if (!chunk) break;
      f_.read(*chunk, fmt::format("chunks[{}]", index), [this] { readChunk(); });
    }
    std::erase_if(takes_, [](const RunRecord& take) { return !take.location(); });
    const std::string fault = chunks.fault().value_or("is cut short");
    if (takes_.empty())
      reading_.fail(finished_ ? "the recording holds no run"
                              : "the recording " + fault + ", before its first run");
    if (!finished_) {
      reading_.warn(fmt::format("the recording {}; it plays up to {:.2f} s into run {}.", fault,
                                takes_.back().seconds(), takes_.size()));
    }

    Recording recording{.name = reading_.fileName(), .date = date_, .origins = inputs_.origins};
    for (RunRecord& take : takes_) {
      take.ceilings = ceilings_;
      recording.takes.push_back(std::make_shared<const RunRecord>(std::move(take)));
    }
    return recording;
  }

 private:
  void readChunk() {
    QString date;
    f_("date", date);
    if (!date_.isValid()) date_ = QDate::fromString(date, Qt::ISODate);
    if (f_.has("request")) {
      f_.part("request", takes_.emplace_back().request, storeRequest);
      seconds_ = 0;
      placed_ = false;
    }
    f_.check(!takes_.empty() || !(f_.has("moment") || f_.has("outcome")), "request", "it is missing");
    if (f_.has("moment")) f_.group("moment", [this] { readMoment(takes_.back()); });
    if (f_.has("outcome")) f_.maybe("outcome", takes_.back().outcome, storeOutcome);
    if (f_.has("ceilings")) f_.list("ceilings", ceilings_ = {}, storeCeilings);
    f_("finished", finished_);
  }

  void readMoment(RunRecord& take) {
    f_.charge("", sizeof(TimedUpdate));
    TimedUpdate& moment = take.moments.emplace_back();
    storeMoment(f_, moment, take.request);
    checkSequel(f_, moment, seconds_, placed_);
  }

  Reading& reading_;
  InputStore inputs_{InputStore::Policy::Recording, reading_.path, &reading_};
  Fields f_{reading_, inputs_};
  std::vector<RunRecord> takes_;
  std::vector<lab::Ceilings> ceilings_;
  QDate date_;
  double seconds_ = 0;
  bool placed_ = false;
  bool finished_ = false;
};

}  // namespace

bool isRecordingFile(const QString& path) {
  QFile file;
  return isFile(path) && openFile(file, path).isEmpty() && file.read(kRecordingMark.size()) == kRecordingMark;
}

std::string contentsRemark(const QString& path, std::span<const std::string> inputs) {
  if (inputs.empty()) return {};
  return fmt::format("{} contains the input ({}), so whoever gets the recording has your data.",
                     QFileInfo(path).fileName().toStdString(), fmt::join(inputs, ", "));
}

Recording readRecording(Reading& reading) {
  return RecordingReader(reading).read();
}

}  // namespace ks::app

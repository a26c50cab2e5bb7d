#include "app/lessons/run_source.h"

#include "app/lessons/take_search.h"
#include "app/lessons/words.h"

namespace ks::app {

DeviceChoice deviceFor(LessonDevice wanted, const DeviceChoice& chosen, const DeviceList* devices) {
  using Kind = DeviceChoice::Kind;

  if (wanted == LessonDevice::Cpu) return {Kind::Cpu};
  const bool card = devices != nullptr && !devices->cards.empty();
  return wanted == LessonDevice::Gpu && card && chosen.kind == Kind::Auto ? DeviceChoice{Kind::Cuda} : chosen;
}

bool findRecorded(RunDriver::Order& order, const Lesson& lesson, Results& results, LessonInputs& inputs,
                  RunRecorder& recorder) {
  const bool needsCard = results.setup.device == LessonDevice::Gpu;
  const QString need = needsCard ? "this needs a card or a recording of one" : "this needs a recording";
  if (lesson.recordingPaths.isEmpty()) refuse(need + ", and the lesson names no 'recording'");
  QStringList names;
  for (const QString& path : lesson.recordingPaths) {
    const Recording* recording = nullptr;
    try {
      recording = inputs.recording(path);
    } catch (const Error& error) {
      refuse(need + "; " + error.what());
    }
    if (recording == nullptr) return false;
    names << ui::text(recording->name);
    const RunRecordPointer take = findTake(*recording, order.request, order.until);
    if (!take || (needsCard && !ranOnCard(*take))) continue;
    order.take = take;
    order.source = names.back();
    recorder.noteOrigins(recording->origins);
    break;
  }
  if (!order.take)
    refuse(
        QString(
            "%1, and there is no run with this input and these settings in %2; make it again with --record")
            .arg(need, names.join(" or ")));
  if (results.setup.source.path.isEmpty()) {
    const Input theirs = order.take->request.input();
    inputs.exchange(results.input, theirs);
    results.input = theirs;
  }
  return true;
}

}  // namespace ks::app

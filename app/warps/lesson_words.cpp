#include "app/io/file.h"
#include "app/lessons/script.h"
#include "app/lessons/script_lines.h"
#include "app/warps/lesson_facts.h"
#include "app/warps/pieces.h"
#include "app/warps/workbench.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/exercise.h"

namespace ks::app {
namespace {

constexpr Parameter kFromOne{"the number", "", "", Parameter::Type::Whole, 1, 1e6};
constexpr Parameter kFromZero{"the number", "", "", Parameter::Type::Whole, 0, 1e9};
constexpr Parameter kWarpInBlock{
    "the warp", "", "", Parameter::Type::Whole, 0, 1.0 * warps::kMaxBlockThreads / warps::kLanes - 1};

class WarpsVocabulary final : public Vocabulary {
 public:
  WarpsVocabulary() {
    commands = {"against"};
    usualView = {{"against", "previous"}, {"ptx", false}};
    facts::addKernelFacts(*this);
    sentenceOnInput = "{input} is a CUDA kernel.";
    sentenceOnRun = "On {device}, {input} is **{kernel verdict}**.";
  }

  void validate(const Setup& setup) const override {
    if (setup.device == LessonDevice::Gpu)
      refuse("a kernel runs only on the model of a card; put 'set device auto' first");
  }

  std::string warningOn(const Results& results) const override { return facts::whyNotRun(results); }

  Cue::What command(const QString& /*name*/, Words& words, Setup& /*setup*/,
                    FactScope& /*scope*/) const override {
    const QStringList names = QStringList{"previous"} + namesIn(warps::starters());
    return script::change("against", names[words.pick("version", names)]);
  }

  cue::View select(Words& words) const override {
    const QStringList keys{"line", "access", "fault", "block", "array", "card"};
    const QString& key = keys[words.pick("thing to select", keys)];

    if (key == "array" || key == "card") return {{{key, words.take("its name")}}};
    if (key != "block") return {{{key, words.number(kFromOne)}}};
    const double block = words.number(kFromZero);
    const double warp = words.accept("warp") ? words.number(kWarpInBlock) : 0;
    const double step = words.accept("step") ? words.number(kFromZero) : 0;
    return script::change("moment", QJsonArray{block, warp * warps::kLanes, step});
  }

  Request request(const Setup& /*setup*/, const Input& input, const Settings& chosen,
                  const QString& /*view*/) const override {
    return KernelRequest{input.as<warps::Kernel>(), chosen};
  }

  QString lineOfEditedInput(const Input& input, const QString& spareFolder) const override {
    const auto kernel = input.as<warps::Kernel>();
    if (usesItsPiece(*kernel))
      refuse("a lesson can take a piece only of a file; go back to the exercise's own data first");
    const auto starter = std::ranges::find(warps::builtInKernels(), kernel->source, &warps::Starter::source);
    if (starter != warps::builtInKernels().end()) return "load sample " + ui::text(starter->name);
    const QString path = lines::sparePath(spareFolder, warps::kSourceName);
    saveFile(path, QByteArray::fromStdString(kernel->source));
    return "load kernel " + asWord(path);
  }

  QStringList linesOfView(const QJsonObject& view, const Input& /*input*/, bool ran) const override {
    QStringList all;
    if (view["view"] == "compare" && view["against"] == "pinned")
      refuse("a lesson compares a kernel with the previous one or a starter; choose one of those first");
    if (view["view"] == "compare") all << "against " + view["against"].toString();
    if (view["view"] != "lanes" || !ran) return all;
    if (const QJsonArray moment = view["moment"].toArray(); moment.size() == 3) {
      all << QString("select block %1 warp %2 step %3")
                 .arg(moment[0].toInt())
                 .arg(moment[1].toInt() / warps::kLanes)
                 .arg(moment[2].toInteger());
    }
    return all;
  }
};

}  // namespace

const Vocabulary& warpsVocabulary() {
  static const WarpsVocabulary kVocabulary;
  return kVocabulary;
}

}  // namespace ks::app

#include "app/lessons/facts.h"
#include "app/lessons/lesson.h"
#include "app/lessons/script.h"
#include "app/lessons/script_lines.h"
#include "app/lessons/vocabulary.h"
#include "app/lvq/lesson_facts.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/lvq/methods.h"

namespace ks::app {
namespace {

constexpr Parameter kPace{"pace", "", "", Parameter::Type::Real, 0.01, 1000};

Request ladderAfter(const Results& results, const DeviceChoice& device) {
  const auto learned = results.run.snapshot<lvq::Snapshot>();
  if (!learned) refuse("the training has left no model");
  return LadderRequest{results.input.as<lvq::Dataset>(), {learned, &learned->model}, device};
}

class LvqVocabulary final : public Vocabulary {
 public:
  LvqVocabulary() {
    settings = QStringList{"pace"};
    commands = QStringList{"ladder"};
    places = {Until::Kind::Epoch};
    facts::addLvqFacts(*this);
    sentenceOnInput = "{input} has {samples} samples in {classes} classes, each with {features} features.";
    sentenceOnRun =
        "At epoch {epoch} of {algorithm}, {prototypes} prototypes get **{train-accuracy}** of the training "
        "samples right.";
  }

  void set(const QString& /*name*/, Words& words, const QDir& /*folder*/, Setup& setup) const override {
    setup.pace = words.accept("auto") ? Pace() : Pace{words.number(kPace)};
  }

  void follow(const QString& name, Setup& setup) const override {
    if (name == ui::text(lvq::kAlgorithm.name))
      script::keepOnly(setup.values, namesIn(lvq::parametersOf(lvq::recipeIn(setup.values).algorithm)));
  }

  void validate(const Setup& setup) const override {
    lvq::validateSettings({{}, setup.method, setup.values}, lvq::recipeIn(setup.values));
  }

  Cue::What command(const QString& name, Words& /*words*/, Setup& /*setup*/,
                    FactScope& scope) const override {
    if (!scope.ran) refuse(cite(name) + " needs a 'run' since the last 'load'");
    scope.laddered = true;
    return cue::Sequel{ladderAfter};
  }

  Request request(const Setup& setup, const Input& input, const Settings& chosen,
                  const QString& /*view*/) const override {
    return TrainRequest{input.as<lvq::Dataset>(), chosen, true, setup.pace};
  }

  QStringList linesOfSettings(const Request& request, const QString& /*spareFolder*/) const override {
    if (request.as<TrainRequest>() == nullptr) refuse("a lesson can train a model, but not open one");
    return {};
  }

  QString lineOfUnfinishedRun(const RunLog& log) const override {
    const auto trained = log.snapshot<lvq::Snapshot>();
    return trained ? "run until epoch " + lines::rounded(trained->point.epoch, 6) : "";
  }
};

}  // namespace

const Vocabulary& lvqVocabulary() {
  static const LvqVocabulary kVocabulary;
  return kVocabulary;
}

}  // namespace ks::app

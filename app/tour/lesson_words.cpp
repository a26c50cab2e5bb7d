#include "app/lessons/facts.h"
#include "app/lessons/formula.h"
#include "app/lessons/script.h"
#include "app/lessons/script_lines.h"
#include "app/lessons/vocabulary.h"
#include "app/tour/formats/city_writer.h"
#include "app/tour/lesson_facts.h"
#include "gpu/jobs/request.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"
#include "ui/tour/scene.h"

namespace ks::app {
namespace {

constexpr Parameter kFactor{"the zoom", "", "", Parameter::Type::Real, 0.1, 1e6};
constexpr Parameter kMapPlace{"a place on the map", "", "", Parameter::Type::Real, -10, 10};

QString routeOf(const tour::Problem& problem) {
  const tour::Route& route = problem.route;
  return QString(route.open ? " open" : "") +
         (route.start ? QString(" start %1").arg(*route.start + 1) : "") +
         (route.end ? QString(" end %1").arg(*route.end + 1) : "");
}

class TourVocabulary final : public Vocabulary {
 public:
  TourVocabulary() {
    places = {Until::Kind::Step, Until::Kind::Heat, Until::Kind::Temperature};
    usualView = {{"map", QJsonArray{1, 0.5, 0.5}}, {"turn", 0}, {"mirror", false}, {"stops", false}};
    facts::addTourFacts(*this);
    sentenceOnInput = "{input} has {cities} cities.";
    sentenceOnRun =
        "After {steps} steps of {method} on {device}, the best tour of the {cities} cities is **{length}** "
        "long.";
    mainPanel = "map";
  }

  void load(Setup& setup) const override { tour::kBound.set(setup.values, 0); }

  void follow(const QString& name, Setup& setup) const override {
    if (setup.values.contains(tour::kSteps.name) && setup.values.contains(tour::kSeconds.name))
      setup.values.erase(
          std::string(name == ui::text(tour::kSteps.name) ? tour::kSeconds.name : tour::kSteps.name));
  }

  void validate(const Setup& setup) const override {
    tour::validateSettings({{}, setup.method, setup.values});
  }

  cue::View zoom(Words& words) const override {
    if (words.accept("fit")) return script::change("map", QJsonArray{1, 0.5, 0.5});
    const double factor = words.number(kFactor);
    if (words.done()) return script::change("map", QJsonArray{factor, 0.5, 0.5});
    words.expect("at");
    return script::change("map", QJsonArray{factor, words.number(kMapPlace), words.number(kMapPlace)});
  }

  Request request(const Setup& /*setup*/, const Input& input, const Settings& chosen,
                  const QString& view) const override {
    const qsizetype index = namesIn(ui::kViews).indexOf(view);
    return TourRequest{input.as<tour::Problem>(), chosen, true,
                       index < 0 ? tour::Watch() : ui::kViews[index].watch};
  }

  Fact qualityOf(const Results& results, double value) const override {
    return facts::lengthOf(results, value);
  }

  QString lineOfEditedInput(const Input& input, const QString& spareFolder) const override {
    tour::Problem problem = *input.as<tour::Problem>();
    problem.attributes = {};  // a lesson is passed round
    const QString path = lines::sparePath(spareFolder, QString("cities") + citySuffix(problem));
    writeCities(path, problem);
    return "load cities " + asWord(path) + routeOf(problem);
  }

  QString lineOfUnfinishedRun(const RunLog& log) const override {
    return log.points > 0 ? "run until step " + QString::number(log.points) : "";
  }

  QStringList linesOfView(const QJsonObject& view, const Input& /*input*/, bool /*ran*/) const override {
    const QJsonArray map = view["map"].toArray();
    if (map.isEmpty()) return {};
    const QString place =
        QString("%1 at %2 %3")
            .arg(lines::rounded(map[0], 5), lines::rounded(map[1], 6), lines::rounded(map[2], 6));
    return {"zoom " + (place == "1 at 0.5 0.5" ? "fit" : place)};
  }

  QString headingOf(const QString& view) const override {
    return view == "best" || view == "hot" ? view + " tour" : view;
  }
};

}  // namespace

const Vocabulary& tourVocabulary() {
  static const TourVocabulary kVocabulary;
  return kVocabulary;
}

}  // namespace ks::app

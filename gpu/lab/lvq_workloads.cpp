#include <fmt/format.h>

#include "gpu/lab/own_trials.h"
#include "gpu/lvq/classifier.h"
#include "gpu/lvq/methods.h"
#include "gpu/lvq/start.h"
#include "gpu/lvq/trainer.h"

namespace ks::lab {
namespace {

using namespace lvq;
using DatasetPointer = std::shared_ptr<const Dataset>;

std::vector<int> someClasses(const Dataset& dataset, int rows) {
  constexpr int kShown = 400;
  std::vector<int> classes(std::min(rows, kShown));
  for (std::size_t index = 0; index < classes.size(); ++index)
    classes[index] = dataset.labels[index * rows / classes.size()];
  return classes;
}

/// A lap takes the list of rows from main memory to their winners there.
class SearchTrial final : public Trial {
 public:
  SearchTrial(Context& context, const Task& task, EngineFactory& make, std::span<const Query> queries,
              std::span<const int> exact)
      : queries_(queries),
        exact_(exact),
        winners_(context, "Winners", queries.size()),
        engine_(make(context, task)) {}

  void start(int /*lap*/) override { done_ = 0; }

  double step() override {
    const std::size_t count =
        std::min<std::size_t>(rowsForCall(engine_->rowsPerSearch()), queries_.size() - done_);
    engine_->search(queries_.subspan(done_, count), winners_.view(done_, count));
    done_ += count;
    return static_cast<double>(done_) / static_cast<double>(queries_.size());
  }

  void annotate(Lap& lap) override { lap.compared = static_cast<int>(std::min(done_, exact_.size())); }

  std::optional<double> difference() override {
    const std::size_t compared = std::min(done_, exact_.size());
    double differing = 0;
    for (std::size_t row = 0; row < compared; ++row) differing += winners_[row] != exact_[row] ? 1 : 0;
    return differing / static_cast<double>(compared);
  }

 private:
  std::span<const Query> queries_;
  std::span<const int> exact_;
  HostBuffer<int> winners_;
  std::unique_ptr<Engine> engine_;
  std::size_t done_ = 0;
};

/// The prototypes are samples picked at random: a search takes as long whether or not they were trained.
Model randomModel(Context& context, const Dataset& dataset, const Values& values) {
  const Layout layout = layOut(dataset, {Algorithm::Glvq, Start::Samples, recipeIn(values).scale}, values);
  Model model{dataset.schema, Algorithm::Glvq,
              fitScaling(context, dataset, layout.trainRows, layout.plan.recipe.scale)};
  startModel(context, dataset, Space(context, dataset, model.scaling, layout.trainRows), layout, model);
  return model;
}

class SearchWorkload final : public Workload {
 public:
  SearchWorkload(Context& context, const Subject& subject)
      : dataset_(subject.input.as<Dataset>()),
        model_(subject.model ? *subject.model : randomModel(context, *dataset_, subject.values)),
        space_(context, *dataset_, scalingFor(*dataset_, model_)),
        queries_(context, "Rows to search for",
                 std::min(dataset_->mainRows(),
                          static_cast<int>(kSamples.in(subject.values).value_or(kSamples.max)))) {
    for (int row = 0; row < std::ssize(queries_); ++row) queries_[row] = {row};

    constexpr double kMostProducts = 1e8;
    exact_.resize(std::min<std::size_t>(queries_.size(), rowsForCall(kMostProducts / searchWork(model_))));
    const auto& reference = methods()[methods().firstWith(Backend::Cpu, &Traits::reference).value()];
    reference.make(context, {space_, model_})->search(queries_.view(0, exact_.size()), exact_);
  }

  void describe(Race& race) const override {
    race.contest = Contest::Search;
    race.input = dataset_->name;
    race.job = fmt::format("the nearest of {}, for {} of {}", counted(model_.size(), "prototype"),
                           counted(static_cast<double>(queries_.size()), "sample"),
                           counted(space_.features(), "feature"));
    race.classes = someClasses(*dataset_, static_cast<int>(queries_.size()));
  }

  /// Between the scalar reference and the vectorised search on all cores comes that search on one.
  std::vector<MethodVariant> variants() const override {
    std::vector<MethodVariant> variants;
    for (const MethodVariant& variant : simplestFirst(infosOf(methods()))) {
      if (!variant.info.traits.oneCoreSummary.empty() && threadCount() > 1) {
        MethodVariant& alone = variants.emplace_back(variant);
        alone.oneThread = true;
        alone.info.summary = variant.info.traits.oneCoreSummary;
      }
      variants.push_back(variant);
    }
    return variants;
  }

  std::unique_ptr<Trial> makeTrial(Context& context, const MethodVariant& variant) override {
    return std::make_unique<SearchTrial>(context, Task{space_, model_}, *methods()[variant.row].make,
                                         queries_.view(), exact_);
  }

  std::unique_ptr<Trial> makeOwnTrial(Context& context, const warps::Kernel& kernel) override {
    return ownSearchFactory()(context, kernel, space_, model_, static_cast<int>(queries_.size()), exact_);
  }

  /// Sums in single precision may settle a tie, or what is all but one, the other way.
  double tolerance() const override { return 0.02; }

 private:
  DatasetPointer dataset_;
  Model model_;
  Space space_;
  HostBuffer<Query> queries_;
  std::vector<int> exact_;  ///< the reference's winners of the first rows
};

/// A lap is all the epochs and their scoring, from prototypes that have been placed.
class TrainingTrial final : public Trial {
 public:
  TrainingTrial(Context& context, const Subject& subject, const Method<EngineFactory>& method)
      : context_(context), subject_(subject), method_(method) {}

  void start(int /*lap*/) override {
    trainer_.emplace(context_, subject_.input.as<Dataset>(), method_, recipeIn(subject_.values),
                     subject_.values);
  }

  double step() override {
    point_ = trainer_->step().value_or(point_);
    return trainer_->progress();
  }

  void annotate(Lap& lap) override { lap.quality = point_.test.value_or(point_.train).accuracy; }

 private:
  Context& context_;
  const Subject& subject_;
  const Method<EngineFactory>& method_;
  std::optional<Trainer> trainer_;
  CurvePoint point_;
};

class TrainingWorkload final : public Workload {
 public:
  explicit TrainingWorkload(Subject subject) : subject_(std::move(subject)) {}

  void describe(Race& race) const override {
    const Dataset& dataset = *subject_.input.as<Dataset>();
    race.contest = Contest::Training;
    race.input = dataset.name;
    race.job = fmt::format("{} on {}", lvq::describe(recipeIn(subject_.values).algorithm).title,
                           counted(dataset.mainRows(), "sample"));
    race.classes = someClasses(dataset, dataset.mainRows());
  }

  std::vector<MethodVariant> variants() const override { return simplestFirst(infosOf(methods())); }

  std::unique_ptr<Trial> makeTrial(Context& context, const MethodVariant& variant) override {
    return std::make_unique<TrainingTrial>(context, subject_, methods()[variant.row]);
  }

 private:
  Subject subject_;
};

}  // namespace

std::unique_ptr<Workload> makeSearchWorkload(Context& context, const Subject& subject) {
  return std::make_unique<SearchWorkload>(context, subject);
}

std::unique_ptr<Workload> makeTrainingWorkload(const Subject& subject) {
  return std::make_unique<TrainingWorkload>(subject);
}

}  // namespace ks::lab

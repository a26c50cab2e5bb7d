#include "app/lvq/cli/lvq_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QJsonArray>
#include <algorithm>
#include <numeric>

#include "app/lvq/cli/class_report.h"
#include "gpu/lvq/tally.h"

namespace ks::app {
namespace {

Report describeInput(const lvq::Dataset& dataset, const lvq::Model& model) {
  const lvq::Schema& schema = dataset.schema;
  const auto [rows, columns, channels] = schema.image;
  QJsonArray names;
  for (const std::string& name : schema.classNames) names.append(textOf(name));
  const QJsonObject image{{"rows", rows}, {"columns", columns}, {"channels", channels}};
  const int classes = dataset.mainClasses();
  return {{{"samples", dataset.mainRows()},
           {"features", schema.features},
           {"classes", classes},
           {"class_names", names},
           {"image", schema.isImage() ? QJsonValue(image) : QJsonValue()},
           {"algorithm", textOf(lvq::describe(model.algorithm).name)},
           {"prototypes", model.size()}},
          fmt::format("{}: {}, {}{}, {}\n", dataset.name, countOf(dataset.mainRows(), "sample"),
                      countOf(schema.features, "feature"),
                      schema.isImage() ? fmt::format(" ({} × {} {} pixels)", columns, rows,
                                                     channels == 1 ? "grey" : "colour")
                                       : "",
                      classes == 0 ? "no labels" : countOf(classes, "class", "classes"))};
}

void addKeys(QJsonObject& json, const QJsonObject& more) {
  for (const QString& key : more.keys()) json[key] = more[key];
}

/// Returns the table of the pooled answers.
std::string addFolds(Report& report, const lvq::Snapshot& last) {
  constexpr std::size_t kMostListed = 20;
  report.json["cross_validation"] = QJsonValue();
  if (!last.validation) return {};
  const lvq::CrossValidation& validation = *last.validation;
  ClassReport classes = classReport(*last.dataset, last.model, validation.verdicts, "samples of all folds");
  const lvq::Tally tally(*last.dataset, last.model, validation.verdicts);
  QJsonArray folds;
  std::vector<double> percents;
  for (const lvq::Score& fold : validation.folds) {
    folds.append(QJsonObject{{"samples", fold.looked}, {"accuracy", fold.accuracy}});
    percents.push_back(100 * fold.accuracy);
  }
  addKeys(classes.json, {{"folds", folds},
                         {"mean_accuracy", validation.meanAccuracy()},
                         {"standard_deviation", validation.deviation()},
                         {"pooled_accuracy", tally.accuracy()}});
  report.json["cross_validation"] = classes.json;
  report.text += fmt::format(
      "Cross-validated accuracy {:.2f}% ± {:.2f} (mean and standard deviation of {} folds) on {}{}\n{}",
      100 * validation.meanAccuracy(), 100 * validation.deviation(), percents.size(),
      last.plan.subset ? "a subset of " : "", countOf(tally.samples(), "sample"), classes.baseline);
  if (percents.size() <= kMostListed)
    report.text += fmt::format("  Each fold: {:.2f}%\n", fmt::join(percents, "%, "));
  return classes.table;
}

void addPlan(Report& report, const lvq::Plan& plan) {
  const lvq::Recipe& recipe = plan.recipe;
  const Choice& start = lvq::starts()[static_cast<int>(recipe.start)];
  const Choice& scale = lvq::scales()[static_cast<int>(recipe.scale)];
  QJsonObject json{{"start", textOf(start.name)},     {"scale", textOf(scale.name)},
                   {"train_samples", plan.trainRows}, {"test_samples", plan.testRows},
                   {"held_out", plan.heldOut},        {"subset", plan.subset}};
  const std::map<const Parameter*, double> values{{&lvq::kPrototypes, plan.prototypes},
                                                  {&lvq::kEpochs, plan.epochs},
                                                  {&lvq::kSeed, plan.seed},
                                                  {&lvq::kRate, plan.rate},
                                                  {&lvq::kBatch, plan.batch},
                                                  {&lvq::kSteepness, plan.steepness},
                                                  {&lvq::kRank, plan.rank},
                                                  {&lvq::kWindow, plan.window},
                                                  {&lvq::kEpsilon, plan.epsilon}};
  report.text +=
      fmt::format("{}: start {}, scale {}", lvq::describe(recipe.algorithm).title, start.name, scale.name);
  for (const Parameter* parameter : lvq::parametersOf(recipe.algorithm)) {
    if (!values.contains(parameter)) continue;
    json[textOf(parameter->name)] = values.at(parameter);
    report.text += fmt::format(", {} {:.10g}", parameter->name, values.at(parameter));
  }
  report.text += '\n';
  report.json["plan"] = json;
}

/// Returns the tables of the classes.
std::string addScores(Report& report, const lvq::Snapshot& last) {
  const lvq::CurvePoint& point = last.point;
  const char* some = last.plan.subset ? "a subset of " : "";
  report.json["train_accuracy"] = point.train.accuracy;
  report.json["test_accuracy"] = point.test ? QJsonValue(point.test->accuracy) : QJsonValue();
  report.json["test_file"] =
      point.test && !last.plan.heldOut ? QJsonValue(textOf(last.dataset->testName)) : QJsonValue();
  report.text += fmt::format("Training accuracy {:.2f}% on {}{}\n", 100 * point.train.accuracy, some,
                             countOf(point.train.looked, "sample"));
  if (point.test) {
    report.text += fmt::format("Test accuracy {:.2f}% on {}{} {}\n", 100 * point.test->accuracy, some,
                               countOf(point.test->looked, "sample"),
                               last.plan.heldOut ? "held out, the same share of each class"
                                                 : fmt::format("from {}", last.dataset->testName));
  }
  const ClassReport classes =
      classReport(*last.dataset, last.model, last.verdicts, point.test ? "test samples" : "training samples");
  addKeys(report.json, classes.json);
  if (last.judgedByFolds()) return addFolds(report, last);
  report.text += classes.baseline;
  if (!point.test) report.text += "No samples were held out, so there is no test accuracy\n";
  return classes.table + addFolds(report, last);
}

void addTimes(Report& report, const lvq::Snapshot& last) {
  const lvq::CurvePoint& point = last.point;
  report.json["train_seconds"] = point.seconds;
  report.json["extrapolated_epoch_seconds"] =
      last.extrapolatedEpochSeconds ? QJsonValue(*last.extrapolatedEpochSeconds) : QJsonValue();
  if (!last.complete)
    report.text += fmt::format("The model is that of epoch {:.4g} of {}\n", point.epoch, last.plan.epochs);
  if (point.epoch > 0) {
    report.text += fmt::format("Training alone took {:.3f} s, {:.3f} ms an epoch\n", point.seconds,
                               1000 * point.seconds / point.epoch);
  }
  if (last.extrapolatedEpochSeconds) {
    report.text += fmt::format("An epoch over all samples would take {:.3f} s (extrapolated, not measured)\n",
                               *last.extrapolatedEpochSeconds);
  }
}

void addCurve(Report& report, std::span<const lvq::CurvePoint> curve) {
  QJsonArray points;
  for (const lvq::CurvePoint& point : curve) {
    points.append(QJsonObject{{"epoch", point.epoch},
                              {"seconds", point.seconds},
                              {"train_accuracy", point.train.accuracy},
                              {"train_loss", point.train.loss},
                              {"test_accuracy", point.test ? QJsonValue(point.test->accuracy) : QJsonValue()},
                              {"test_loss", point.test ? QJsonValue(point.test->loss) : QJsonValue()}});
  }
  report.json["curve"] = points;
}

void addRelevances(Report& report, const lvq::Model& model) {
  constexpr std::size_t kMostListed = 5;
  const std::vector<double> shares = model.relevances();
  if (shares.empty()) return;
  QJsonArray json;
  for (const double share : shares) json.append(share);
  report.json["relevances"] = json;
  if (model.schema.isImage()) return;
  std::vector<int> order(shares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&shares](int one, int other) { return shares[one] > shares[other]; });
  for (std::size_t at = 0; at < std::min(order.size(), kMostListed); ++at) {
    report.text += fmt::format("{} {} {:.0f}%", at == 0 ? "Most relevant:" : ",",
                               shortName(model.schema.featureName(order[at]), 30), 100 * shares[order[at]]);
  }
  report.text += '\n';
}

}  // namespace

Report trainingReport(const lvq::Snapshot& last, std::span<const lvq::CurvePoint> curve) {
  Report report = describeInput(*last.dataset, last.model);
  addPlan(report, last.plan);
  const std::string tables = addScores(report, last);
  addTimes(report, last);
  addCurve(report, curve);
  addRelevances(report, last.model);
  report.text += tables;
  return report;
}

Report classificationReport(const lvq::Classification& classification) {
  const lvq::Dataset& dataset = *classification.dataset;
  const lvq::Model& model = *classification.model;
  Report report = describeInput(dataset, model);
  std::vector<int> answers(dataset.schema.classNames.size());
  for (const lvq::Verdict& verdict : classification.verdicts) ++answers[model.labels[verdict.winner]];
  QJsonArray counts;
  for (const int count : answers) counts.append(count);
  report.json["answer_counts"] = counts;
  report.json["train_accuracy"] = QJsonValue();
  report.json["test_accuracy"] =
      classification.accuracy ? QJsonValue(*classification.accuracy) : QJsonValue();
  for (const char* key :
       {"confusion", "recall", "precision", "balanced_accuracy", "commonest_class", "commonest_class_share"})
    report.json[key] = QJsonValue();
  report.text += fmt::format("Classified by a model of {} prototypes\n", model.size());
  if (classification.accuracy) {
    report.text +=
        fmt::format("Accuracy {:.2f}% on the {} with a label\n", 100 * *classification.accuracy,
                    countOf(dataset.rows() - std::ranges::count(dataset.labels, lvq::kNoLabel), "sample"));
    const ClassReport classes = classReport(dataset, model, classification.verdicts, "labelled samples");
    addKeys(report.json, classes.json);
    report.text += classes.baseline + classes.table;
    return report;
  }
  report.text += fmt::format("\n{:<30} {:>8}\n", "Answer", "Samples");
  for (std::size_t label = 0; label < answers.size(); ++label) {
    if (answers[label] > 0)
      report.text +=
          fmt::format("{:<30} {:>8}\n", shortName(dataset.schema.classNames[label], 30), answers[label]);
  }
  return report;
}

}  // namespace ks::app

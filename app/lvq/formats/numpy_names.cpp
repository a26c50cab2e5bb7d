#include "app/lvq/formats/numpy_names.h"

#include <QRegularExpression>
#include <algorithm>

namespace ks::app {
namespace {

/// "trainX" and "x_train" both have the stem "train" and name samples.
struct ArrayName {
  explicit ArrayName(QString name) {
    static const QRegularExpression kHump("(?<=[a-z])(?=[A-Z])|(?i:(?<=^[xy])(?=train|test))");
    static const QRegularExpression kGap("[-_. ]+");
    static const QStringList kSamples{"x",    "xs",       "data",   "image",   "images",
                                      "imgs", "features", "inputs", "samples", "embeddings"};
    static const QStringList kLabels{"y", "ys", "label", "labels", "target", "targets"};
    if (name == "arr_0" || name == "arr_1") name = name == "arr_0" ? "x" : "y";  // as savez names them
    for (const QString& word : name.replace(kHump, "_").toLower().split(kGap, Qt::SkipEmptyParts)) {
      labels |= kLabels.contains(word);
      samples |= kSamples.contains(word);
      if (!kLabels.contains(word) && !kSamples.contains(word))
        stem << (word == "training" ? "train" : word == "testing" ? "test" : word);
    }
    stem.sort();
  }

  bool isPart() const { return stem.contains("train") || stem.contains("test") || stem.contains("val"); }

  QStringList stem;
  bool samples = false;
  bool labels = false;
};

template <class Test>
QStringList namesThat(QStringList names, const Test& test) {
  names.removeIf([&test](const QString& name) { return !test(ArrayName(name)); });
  return names;
}

}  // namespace

QStringList numpyLabelsFor(const QString& samples, const QStringList& names) {
  const ArrayName own(samples);
  if (own.labels) return {};
  QStringList paired =
      namesThat(names, [&](const ArrayName& name) { return name.labels && name.stem == own.stem; });
  if (!paired.isEmpty() || own.isPart()) return paired;
  return namesThat(names, [](const ArrayName& name) { return name.labels && name.stem.isEmpty(); });
}

QString numpyTestFor(const QString& samples, const QStringList& names) {
  ArrayName wanted(samples);
  if (!wanted.stem.removeOne("train")) return {};
  (wanted.stem << "test").sort();
  const QStringList found =
      namesThat(names, [&](const ArrayName& name) { return !name.labels && name.stem == wanted.stem; });
  return found.size() == 1 ? found.front() : QString();
}

QStringList numpySamplesIn(const QStringList& names) {
  const auto rank = [](const ArrayName& name) {
    if (name.labels) return -1;
    const bool plain = name.stem.isEmpty();
    return name.stem == QStringList{"train"} ? 4
           : name.stem.contains("train")     ? 3
           : plain                           ? 2
           : name.samples                    ? 1
                                             : 0;
  };
  int best = 0;
  for (const QString& name : names) best = std::max(best, rank(ArrayName(name)));
  return namesThat(names, [&](const ArrayName& name) { return rank(name) == best; });
}

}  // namespace ks::app

#pragma once

// How NumPy arrays find each other by name, in an .npz file or in a folder. Names are without their suffix.

#include <QStringList>

namespace ks::app {

/// The arrays that could hold the labels of `samples`: y_train for x_train, target for data, iris_labels for
/// iris, or failing that one that is only called y or labels.
QStringList numpyLabelsFor(const QString& samples, const QStringList& names);

/// x_test for x_train; empty if there is none.
QString numpyTestFor(const QString& samples, const QStringList& names);

/// The arrays that are likeliest to be the samples to train on.
QStringList numpySamplesIn(const QStringList& names);

}  // namespace ks::app

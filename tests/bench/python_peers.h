#pragma once

#include <QStringList>
#include <QTemporaryDir>

#include "app/io/file.h"
#include "tests/bench/bench.h"

namespace ks::bench {

struct PeerRun {
  std::string title;
  Spread milliseconds;
  std::vector<float> output;
};

/// Runs an embedded script on the job in `folder`, which is its first argument. For each peer it prints the
/// name of a file of floats, a title and its times, between tabs.
std::vector<PeerRun> runPythonPeers(const std::string& python, const QString& script,
                                    const QTemporaryDir& folder, const QStringList& arguments);

template <class T>
void writeRows(const QString& path, const std::vector<std::vector<T>>& rows) {
  app::OutputFile file(path);
  for (const std::vector<T>& row : rows) {
    file.write(std::string_view(reinterpret_cast<const char*>(row.data()), row.size() * sizeof(T)));
  }
  file.commit();
}

}  // namespace ks::bench

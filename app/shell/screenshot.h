#pragma once

#include <QWidget>

#include "app/io/file.h"

namespace ks::app {

/// A picture file, opened early so that a bad path is known before a long run. Failures throw Error.
class Screenshot {
 public:
  /// The suffix picks the format.
  explicit Screenshot(const QString& path);

  void save(QWidget& widget);

 private:
  QByteArray format_;
  OutputFile file_;
};

}  // namespace ks::app

#pragma once

#include <QProcessEnvironment>
#include <functional>
#include <string_view>

#include "app/io/reading.h"
#include "app/io/scratch_folder.h"

namespace ks::app {

/// Runs the programs of GDAL or FFmpeg on one file. They work in a folder of their own, and know the file
/// only by a plain name, so nothing in the user's can pass for an option or an address.
class Converter {
 public:
  struct Outcome {
    bool succeeded = false;
    QStringList complaints;  ///< the first lines of its standard error
  };

  /// Takes the standard output, a piece at a time. It ends the program by throwing.
  using Sink = std::function<void(const QByteArray&)>;

  /// `need` completes "... which is not installed", and `package` is what to install.
  Converter(const Reading& reading, std::string need, std::string package);

  /// Shows the programs the file at `path` as `name`.
  void link(const QString& path, const QString& name);

  /// Gives them a file with this content.
  void put(std::string_view bytes, const QString& name);

  /// Throws Cancelled if the reading is stopped. Fails it if the program is missing, crashes, or takes more
  /// processor time than input of this size can need.
  Outcome run(const QString& program, const QStringList& arguments, const Sink& sink,
              const QByteArray& input = {}) const;

  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  qint64 mostMemory = qint64{4} << 30;

 private:
  const Reading& reading_;
  std::string need_;
  std::string package_;
  ScratchFolder folder_;
  qint64 linkedBytes_ = 0;
};

}  // namespace ks::app

#pragma once

#include <QByteArrayList>
#include <QCborValue>
#include <QTemporaryDir>
#include <functional>
#include <span>

namespace ks::app {
class MainWindow;
struct Session;
}  // namespace ks::app

namespace ks::fuzz {

/// Where a target keeps its files. It is the working folder for as long as it lives.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// Returns the file's path.
  QString put(const QString& name, const QByteArray& bytes) const;
  QString path() const { return folder_.path(); }
  app::MainWindow& window();

 private:
  QTemporaryDir folder_;
  QString outside_;
  std::unique_ptr<app::Session> session_;
  std::unique_ptr<app::MainWindow> window_;
};

/// One parser.
struct Target {
  /// An input that is a tree is mutated as one, or nearly every mutant would end at its syntax.
  enum class Form { Bytes, Json, Cbor };

  const char* name;
  void (*read)(Sandbox&, const QByteArray&);
  std::function<QByteArrayList(Sandbox&)> seeds;
  Form form = Form::Bytes;

  /// False if the input is refused. Any exception that comes out is a fault, such as a broken invariant.
  bool accepts(Sandbox& sandbox, const QByteArray& input) const;

  /// The inputs that once found a fault, from tests/data/fuzz.
  QByteArrayList finds() const;
};

std::span<const Target> targets();

/// Null if the bytes are damaged: Qt crashes on writing the part that it could read.
inline QCborValue cborIn(const QByteArray& bytes) {
  QCborParserError error;
  const QCborValue value = QCborValue::fromCbor(bytes, &error);
  return error.error == QCborError::NoError ? value : nullptr;
}

}  // namespace ks::fuzz

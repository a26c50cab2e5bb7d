#include <QDate>
#include <QFileInfo>
#include <condition_variable>
#include <deque>
#include <thread>

#include "app/io/file.h"
#include "app/io/paths.h"
#include "app/storage/chunks.h"
#include "app/storage/codec.h"
#include "app/storage/inputs.h"
#include "app/storage/recording.h"
#include "app/storage/thinner.h"
#include "app/storage/values.h"

namespace ks::app {
namespace {

/// Writes the file, on whichever thread calls it.
class RecordingFile {
 public:
  explicit RecordingFile(const QString& path) : path_(path) {
    if (pathExists(path)) {
      if (!isFile(path)) fail("it is not an ordinary file");
      const OutputFile mayBeWritten(path);
      replaced_ = resolvedPath(path);
    }
    written_ = replaced_.isEmpty() ? path : partName();
    if (const QString why = openFile(file_, written_, QIODevice::WriteOnly); !why.isEmpty()) fail(why);
  }
  RecordingFile(const RecordingFile&) = delete;
  RecordingFile& operator=(const RecordingFile&) = delete;
  ~RecordingFile() {
    if (runs_ == 0) discard();
  }

  void begin(const Request& request, const Origins& origins) {
    end(std::nullopt);
    if (!request.input()) return;
    request_ = request;
    inputs_.origins = origins;
    thinner_.emplace(
        request, [this](const TimedUpdate& moment, Detail detail) { return writeMoment(moment, detail); });
  }

  void add(TimedUpdate moment) {
    if (thinner_) thinner_->add(std::move(moment));
  }

  void rest() {
    if (thinner_) thinner_->rest();
  }

  void end(std::optional<Outcome> outcome) {
    if (thinner_) thinner_->end();
    if (placed_ && outcome) write([&] { f_.maybe("outcome", outcome, storeOutcome); });
    thinner_.reset();
    request_ = {};
    inputs_.origins.clear();
    early_.clear();
    placed_ = false;
  }

  void addCeilings(const std::vector<lab::Ceilings>& more) {
    for (const lab::Ceilings& fresh : more) {
      std::erase_if(ceilings_,
                    [&](const lab::Ceilings& old) { return old.device.label() == fresh.device.label(); });
      ceilings_.push_back(fresh);
    }
    write([this] { f_.list("ceilings", ceilings_, storeCeilings); });
  }

  void finish() {
    end(std::nullopt);
    if (runs_ == 0) {
      discard();
      throw Error(path_.toStdString() + ": no run was recorded, so the file was not written");
    }
    write([this] { f_.put("finished", true); });
    file_.close();
    if (replaced_.isEmpty()) return;
    if (const QString why = replaceFile(replaced_, written_); !why.isEmpty()) fail(why);
  }

  const std::vector<std::string>& embedded() const { return inputs_.embedded; }

  [[noreturn]] void fail(const QString& cause) const {
    throw Error(QString("%1: cannot write: %2").arg(path_, cause).toStdString());
  }

 private:
  void discard() {
    if (!file_.isOpen()) return;
    file_.close();
    removeFile(written_);
  }

  /// An earlier part may be all that is left of a run that was killed.
  QString partName() const {
    QString name = replaced_ + ".part";
    for (int number = 2; pathExists(name) || isLink(name); ++number)
      name = replaced_ + ".part" + QString::number(number);
    return name;
  }

  qint64 write(Body body) {
    const QByteArray bytes =
        (file_.pos() == 0 ? ChunkWriter::header() : QByteArray()) + chunks_.frame(f_.write(body));
    if (file_.write(bytes) != bytes.size() || !file_.flush()) fail(qt_error_string());
    return bytes.size();
  }

  /// A run that fails before it has a device is not worth a place in the file.
  qint64 writeMoment(const TimedUpdate& moment, Detail detail) {
    if (!placed_ && !moment.update.location) {
      early_.insert(early_.end(), moment.update.warnings.begin(), moment.update.warnings.end());
      return 0;
    }
    std::optional<TimedUpdate> first;
    if (!std::exchange(placed_, true)) {
      f_.detail = Detail::Last;
      if (const Origin* origin = originOf(inputs_.origins, request_.input());
          origin == nullptr || !origin->isBuiltIn())
        request_ = workbenchOf(request_)->codec.withLeastInput(request_);
      write([this] {
        f_.put("date", QDate::currentDate().toString(Qt::ISODate));
        f_.part("request", request_, storeRequest);
      });
      std::vector<std::string>& warnings = first.emplace(moment).update.warnings;
      warnings.insert(warnings.begin(), early_.begin(), early_.end());
      ++runs_;
    }
    f_.detail = detail;
    return write(
        [&] { f_.group("moment", [&] { storeMoment(f_, first ? *first : toWrite(moment), request_); }); });
  }

  QString path_;
  QString replaced_;  ///< the file that was already there
  QString written_;
  QFile file_;
  ChunkWriter chunks_;
  InputStore inputs_{InputStore::Policy::Recording, path_};
  Fields f_{Fields::Form::Binary, inputs_};
  std::vector<lab::Ceilings> ceilings_;
  int runs_ = 0;

  Request request_;
  std::optional<Thinner> thinner_;
  std::vector<std::string> early_;  ///< warnings from before the location
  bool placed_ = false;
};

}  // namespace

class RecordingWriter::Thread {
 public:
  using Task = std::function<void(RecordingFile&)>;

  explicit Thread(const QString& path) : file_(path), thread_([this] { run(); }) {}
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread() {
    post([](RecordingFile& file) { file.end(std::nullopt); });
    join();
  }

  void post(Task task) {
    const std::scoped_lock lock(mutex_);
    if (closed_) return;
    tasks_.push_back(std::move(task));
    wake_.notify_one();
  }

  std::vector<std::string> finish() {
    post([](RecordingFile& file) { file.finish(); });
    join();
    if (!failure_.empty()) throw Error(failure_);
    return file_.embedded();
  }

 private:
  void join() {
    post(nullptr);
    if (thread_.joinable()) thread_.join();
  }

  Task next() {
    constexpr std::chrono::milliseconds kPatience(500);
    std::unique_lock lock(mutex_);
    if (!wake_.wait_for(lock, kPatience, [this] { return !tasks_.empty(); }))
      return [](RecordingFile& file) { file.rest(); };
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  void run() {
    try {
      while (const Task task = next()) task(file_);
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    tasks_.clear();
  }

  RecordingFile file_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Task> tasks_;  ///< a null one ends the thread
  bool closed_ = false;
  std::string failure_;
  std::thread thread_;
};

RecordingWriter::RecordingWriter(const QString& path) : thread_(std::make_unique<Thread>(path)) {}

RecordingWriter::~RecordingWriter() = default;

void RecordingWriter::begin(const Request& request, const Origin* origin) {
  const Origins origins = origin != nullptr ? Origins{*origin} : Origins();
  thread_->post([request, origins](RecordingFile& file) { file.begin(request, origins); });
}

void RecordingWriter::add(const TimedUpdate& moment) {
  thread_->post([copy = moment](RecordingFile& file) mutable { file.add(std::move(copy)); });
}

void RecordingWriter::end(const Outcome& outcome) {
  thread_->post([outcome](RecordingFile& file) { file.end(outcome); });
}

void RecordingWriter::addCeilings(const std::vector<lab::Ceilings>& ceilings) {
  thread_->post([ceilings](RecordingFile& file) { file.addCeilings(ceilings); });
}

std::vector<std::string> RecordingWriter::finish() {
  return thread_->finish();
}

}  // namespace ks::app

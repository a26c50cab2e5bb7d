#include "app/shell/background.h"

namespace ks::app {

Background::~Background() {
  stop_.request_stop();
  wait();
}

void Background::cancel() {
  std::exchange(stop_, {}).request_stop();
}

void Background::run(std::function<Sequel(const std::stop_token&)> work) {
  std::erase_if(threads_, [](const std::future<void>& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  ++pending_;
  // The work is let go of when it ends, since the future would keep all that it holds.
  threads_.push_back(
      std::async(std::launch::async, [this, work = std::move(work), stop = stop_.get_token()]() mutable {
        Sequel sequel;
        try {
          sequel = std::exchange(work, {})(stop);
        } catch (const std::bad_alloc&) {
          sequel = [this] { Q_EMIT failed("There is not enough memory for this file."); };
        } catch (const std::exception& error) {
          sequel = [this, why = QString(error.what())] { Q_EMIT failed(why); };
        }
        const auto conclude = [this, sequel, stop] {
          if (sequel && !stop.stop_requested()) sequel();
          --pending_;
          Q_EMIT changed();
        };
        QMetaObject::invokeMethod(this, conclude, Qt::QueuedConnection);
      }));
  Q_EMIT changed();
}

}  // namespace ks::app

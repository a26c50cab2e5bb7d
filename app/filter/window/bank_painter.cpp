#include "app/filter/window/bank_painter.h"

#include "gpu/jobs/request.h"
#include "ui/common/format.h"

namespace ks::app {

BankPainter::BankPainter() {
  thread_.setMaxThreadCount(1);
}

BankPainter::~BankPainter() {
  stop_.request_stop();
  thread_.waitForDone();
}

void BankPainter::request(const Request& request) {
  if (wanted_ == request) return;
  wanted_ = request;
  if (!running_) return start();
  // A step of a drag is worth showing even if it is a little late, or none would ever be. Another bank is
  // not.
  const bool edited = request.spec.kind == filter::BankSpec::Kind::Custom || request.spec == running_->spec;
  if (!edited || request.sampleRate != running_->sampleRate || request.form != running_->form)
    stop_.request_stop();
}

void BankPainter::start() {
  running_ = wanted_;
  stop_ = {};
  thread_.start([this, request = *running_, stop = stop_.get_token()] {
    std::shared_ptr<const filter::BankPicture> picture;
    QString why;
    try {
      picture = std::make_shared<const filter::BankPicture>(plotter_.plot(request, stop));
    } catch (const std::bad_alloc&) {
      why = "there is not enough memory to plot this bank";
    } catch (const std::exception& error) {
      why = ui::text(error.what());
    }
    const auto deliver = [this, picture, why, stop] {
      const bool late = stop.stop_requested() || wanted_ != running_;
      running_.reset();
      if (late) start();
      if (!stop.stop_requested()) Q_EMIT painted(picture, why);
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
  });
}

}  // namespace ks::app

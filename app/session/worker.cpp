#include "app/session/worker.h"

#include "gpu/runtime/probe.h"

namespace ks::app {

void Worker::start(const Order& order) {
  cancel(id_);
  id_ = order.id;
  mailbox_ = order.mailbox;
  paused_ = order.paused;
  const JobTools tools{*mailbox_, ledger_, order.stop,
                       [this](const DeviceChoice& choice) { return devicesFor(choice); }};
  job_ = order.request.job(tools);
  step();
}

void Worker::setPaused(RunId id, bool paused) {
  if (!holds(id)) return;
  paused_ = paused;
  schedule();
}

void Worker::stepOnce(RunId id) {
  if (!holds(id)) return;
  paused_ = true;
  step();
}

void Worker::command(RunId id, const Command& command) {
  if (holds(id)) job_->obey(command);
}

void Worker::cancel(RunId id) {
  if (holds(id)) end({.kind = Outcome::Kind::Cancelled});
}

void Worker::probe() {
  if (!devices_) devices_ = probeDevices();
  Q_EMIT probed(*devices_);
}

DeviceList Worker::devicesFor(const DeviceChoice& choice) {
  if (!devices_ && choice.kind == DeviceChoice::Kind::Cpu) return {probeCpu()};
  if (!devices_) probe();
  return *devices_;
}

void Worker::step() {
  try {
    job_->clock().resume();
    if (job_->step()) {
      const bool there = job_->takeArrival();
      paused_ = paused_ || there;
      schedule();
      if (there) Q_EMIT arrived(id_);
    } else {
      end({.kind = Outcome::Kind::Done});
    }
  } catch (const Cancelled&) {
    end({.kind = Outcome::Kind::Cancelled});
  } catch (const DeviceLost& error) {
    devices_ = {probeCpu(), {}, "the CUDA device was lost; restart Kernelscope to use it again"};
    Q_EMIT probed(*devices_);
    end({.kind = Outcome::Kind::Failed,
         .message = error.what() + std::string(". CUDA needs a restart of Kernelscope."),
         .remedies = {kOnTheCpu}});
  } catch (const DeviceError& error) {
    end({.kind = Outcome::Kind::Failed,
         .message = error.what() + std::string(". The CPU can do the same job."),
         .remedies = {kOnTheCpu}});
  } catch (const UsageError& error) {
    end({.kind = Outcome::Kind::Failed,
         .message = error.what(),
         .wrongUsage = true,
         .remedies = error.message().remedies});
  } catch (const Diverged& error) {
    end({.kind = Outcome::Kind::Failed, .message = error.what(), .diverged = true});
  } catch (const Error& error) {
    end({.kind = Outcome::Kind::Failed, .message = error.what(), .remedies = error.message().remedies});
  } catch (const std::bad_alloc&) {
    end({.kind = Outcome::Kind::Failed, .message = "out of main memory"});
  } catch (const std::exception& error) {
    end({.kind = Outcome::Kind::Failed, .message = error.what()});
  }
}

void Worker::schedule() {
  if (paused_) {
    job_->clock().pause();
    job_->flush();
  } else if (!std::exchange(scheduled_, true)) {
    const auto next = [this] {
      scheduled_ = false;
      if (job_ && !paused_) step();
    };
    QMetaObject::invokeMethod(this, next, Qt::QueuedConnection);
  }
}

void Worker::end(Outcome outcome) {
  outcome.id = id_;
  outcome.seconds = job_->clock().seconds();
  if (mailbox_.use_count() > 1) job_->flush();  // the client lets go of a run that it replaces
  const std::optional<Device> device =
      job_->device() != nullptr ? std::optional(*job_->device()) : std::nullopt;
  job_.reset();
  if (device) {
    lab::MemoryReading reading = lab::readMemory(ledger_, *device);
    mailbox_->post([&](Update& update) { update.memory.push_back(std::move(reading)); });
  }
  mailbox_.reset();
  Q_EMIT ended(outcome);
}

}  // namespace ks::app

#include "gpu/jobs/worker.h"

#include "gpu/runtime/probe.h"

namespace ks {

Worker::Worker(Ledger& ledger, Listener listener, std::optional<DeviceList> devices)
    : ledger_(ledger), listener_(std::move(listener)), devices_(std::move(devices)) {}

void Worker::start(Order order) {
  thread_.post([this, next = std::move(order)]() mutable {
    if (job_) end({.kind = Outcome::Kind::Cancelled});
    id_ = next.id;
    mailbox_ = std::move(next.mailbox);
    paused_ = next.paused;
    job_ = next.request.job(
        {*mailbox_, ledger_, next.stop, [this](const DeviceChoice& choice) { return devicesFor(choice); }});
    step();
  });
}

void Worker::postFor(RunId id, TaskQueue::Task task) {
  thread_.post([this, id, wanted = std::move(task)] {
    if (job_ && id == id_) wanted();
  });
}

void Worker::setPaused(RunId id, bool paused) {
  postFor(id, [this, paused] {
    paused_ = paused;
    schedule();
  });
}

void Worker::stepOnce(RunId id) {
  postFor(id, [this] {
    paused_ = true;
    step();
  });
}

void Worker::command(RunId id, Command command) {
  postFor(id, [this, given = std::move(command)] { job_->obey(given); });
}

void Worker::cancel(RunId id) {
  postFor(id, [this] { end({.kind = Outcome::Kind::Cancelled}); });
}

void Worker::probe() {
  thread_.post([this] {
    if (!devices_) devices_ = probeDevices();
    listener_.probed(*devices_);
  });
}

DeviceList Worker::devicesFor(const DeviceChoice& choice) {
  if (!devices_ && choice.kind == DeviceChoice::Kind::Cpu) return {probeCpu()};
  if (!devices_) listener_.probed(devices_.emplace(probeDevices()));
  return *devices_;
}

void Worker::step() {
  try {
    job_->clock().resume();
    if (job_->step()) {
      const bool there = job_->takeArrival();
      paused_ = paused_ || there;
      schedule();
      if (there) listener_.arrived(id_);
    } else {
      end({.kind = Outcome::Kind::Done});
    }
  } catch (const Cancelled&) {
    end({.kind = Outcome::Kind::Cancelled});
  } catch (const DeviceLost& error) {
    devices_ = {probeCpu(), {}, "the CUDA device was lost"};
    end({.kind = Outcome::Kind::Failed,
         .message = error.what() + std::string(". The card was lost."),
         .remedies = {kOnTheCpu},
         .lost = Outcome::Loss::Card});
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
    thread_.post(next);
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
  listener_.ended(outcome);
}

}  // namespace ks

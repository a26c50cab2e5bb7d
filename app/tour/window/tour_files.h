#pragma once

#include <functional>

#include "app/tour/window/tour_controller.h"

namespace ks::app {

/// The dialogs through which tours and edited cities leave the window. They return at once.
class TourFiles {
 public:
  /// Runs some work, shows the Error that it throws, and returns whether there was none.
  using Attempt = std::function<bool(const std::function<void()>&)>;

  TourFiles(QWidget* window, TourController& tours, Attempt attempt)
      : window_(window), tours_(tours), attempt_(std::move(attempt)) {}

  void exportTour();

  /// `then` is called once they have been written.
  void saveCities(const std::function<void()>& then = {});

  /// Calls `then` at once if no edits would be lost, and otherwise once the user has saved or discarded them.
  void protectEdits(const std::function<void()>& then);

 private:
  QWidget* window_;
  TourController& tours_;
  Attempt attempt_;
};

}  // namespace ks::app

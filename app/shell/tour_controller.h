#pragma once

#include "app/shell/controller.h"
#include "ui/tour/tour_page.h"

namespace ks::app {

class TourController final : public Controller {
 public:
  TourController();

  ui::TourPage* page() const override { return page_; }
  Request requestWith(const Input& input, const Settings& settings) const override;

  /// Writes the best tour so far as a TSPLIB file. Throws Error.
  void saveTour(const QString& path) const;

 private:
  const tour::Problem& problem() const;

  Values values() const override { return page_->form().values(); }
  void showValues(const Values& values) override { page_->form().setValues(values); }
  void showMethod() override { page_->setMethod(method()); }
  void showInput() override { page_->setProblem(problem()); }
  void clearRun() override { page_->clearRun(); }
  void showUpdate(const Update& update) override;

  ui::TourPage* page_ = new ui::TourPage;  ///< the window takes it over
};

}  // namespace ks::app

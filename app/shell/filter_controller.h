#pragma once

#include "app/shell/controller.h"
#include "ui/filter/filter_page.h"

namespace ks::app {

class FilterController final : public Controller {
 public:
  FilterController();

  ui::FilterPage* page() const override { return page_; }
  Request requestWith(const Input& input, const Settings& settings) const override;

 private:
  void showInput() override;
  void clearRun() override { page_->clearRun(); }
  void showUpdate(const Update& update) override;

  ui::FilterPage* page_ = new ui::FilterPage;  ///< the window takes it over
};

}  // namespace ks::app

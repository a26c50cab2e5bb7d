#pragma once

#include <QButtonGroup>
#include <QMenu>

#include "ui/filter/band_form.h"
#include "ui/filter/design_plot.h"

namespace ks::ui {

/// The bank's plots and their controls, beside the chosen band's fields.
class DesignView : public QFrame {
  Q_OBJECT

 public:
  struct Actions {
    QAction* undo;
    QAction* redo;
    QAction* addBand;
    QAction* removeBand;
    QAction* more;  ///< its menu is filled by the view's owner
  };

  DesignView();

  const Actions& commands() const { return commands_; }
  DesignPlot& plot() const { return *plot_; }
  BandForm& form() const { return *form_; }

  void showForm(filter::Form form);
  filter::Form shownForm() const { return static_cast<filter::Form>(forms_->currentIndex()); }
  const ResponseOptions& options() const { return options_; }

  /// None for a bank that cannot be edited.
  void setBands(const std::vector<filter::BandSpec>& bands, int chosen);

  /// Without a picture, `why` is shown in its place.
  void setPicture(const std::shared_ptr<const filter::BankPicture>& picture, const QString& why = {});

  /// Why the last edit was not made; empty once one is.
  void setRefusal(const QString& why);

 Q_SIGNALS:
  void needsChanged();  ///< the form, an option, or whether it can be seen
  void addWanted(double hertz);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  QWidget* makeHeader();
  void addSwitch(QLayout& row, const char* id, const QString& title, const QString& help,
                 bool ResponseOptions::*option);
  void showMenu(QPoint where, double hertz);
  void applyOptions();
  void showFooter();
  void recolour() const;

  Actions commands_;
  DesignPlot* plot_ = new DesignPlot;
  BandForm* form_;
  QBoxLayout* header_ = new QBoxLayout(QBoxLayout::LeftToRight);
  QComboBox* forms_;
  QComboBox* zooms_;
  std::vector<std::pair<QToolButton*, bool ResponseOptions::*>> switches_;
  ElidedLabel* readout_ = new ElidedLabel("small");
  ElidedLabel* note_ = new ElidedLabel("muted");

  ResponseOptions options_;
  std::array<ResponseOptions::Zoom, 7> zoomOfKind_{};
  QString refusal_;
  bool editable_ = false;
};

}  // namespace ks::ui

#pragma once

#include <QActionGroup>
#include <QPointer>
#include <QTimer>

#include "app/filter/window/bank_files.h"
#include "app/filter/window/bank_painter.h"
#include "gpu/filter/bank_edit.h"

namespace ks::ui {
class DesignView;
}

namespace ks::app {

/// Holds the filter workbench's bank with its history, keeps the design view's plots up to date, and reads
/// and writes bank files. Designing and files are on threads of its own, and nothing is plotted while the
/// view is hidden.
class BankDesigner : public QObject {
  Q_OBJECT

 public:
  BankDesigner();
  ~BankDesigner() override;

  QWidget* view() const;  ///< a card with its own controls; the page takes it over

  /// As of the last `bankChanged` or `showBank`.
  const filter::BankSpec& bank() const { return settled_; }

  /// A run has started with this bank, perhaps from the command line. Sends no signal.
  void showBank(const filter::BankSpec& spec);

  /// The user has picked or opened this bank. It can be undone, and sends `bankChanged`.
  void chooseBank(const filter::BankSpec& spec);

  void setSampleRate(int sampleRate);
  void setSpectrum(const filter::Curve& input);  ///< in dBFS; may be empty
  void setGains(const filter::Gains& gains);
  void setBand(int band);  ///< the chosen one, from 0; sends no signal

  /// Whether runs should ask for Snapshot::measured.
  bool wantsMeasured() const;

  /// What a run of the bank `of` made of an impulse; may be null. `location` is "METHOD on DEVICE".
  void setMeasured(const filter::BankSpec& of, std::shared_ptr<const filter::Bank> measured,
                   const QString& location);

  bool busy() const { return painter_.busy(); }  ///< a picture is being made

  // For the menus. Each action's object name is its id.
  QList<QAction*> bankActions() const { return banks_->actions(); }  ///< the built-in banks, checkable
  QAction* remaindersAction() const { return remainders_; }
  QList<QAction*> fileActions() const {
    return files_.actions();
  }                                     ///< open and save a bank, import and export taps
  QList<QAction*> editActions() const;  ///< undo, redo, add and remove a band

 Q_SIGNALS:
  void bankChanged();    ///< the hand has come to rest: filter again
  void measureWanted();  ///< the overlay was switched on, and there is no measurement of this bank
  void bandChosen(int band);
  void fileChosen(const QString& path);
  void failed(const QString& why);
  void noted(const QString& message);  ///< a file was written, or read with warnings

 private:
  struct State {
    filter::BankSpec spec;
    int chosen = 0;
  };

  void makeActions();
  void connectView();
  std::vector<filter::BandSpec> bandsOf(const filter::BankSpec& spec) const;

  /// What `change` makes of `from`; nothing if that is refused, and the view then says why.
  std::optional<State> edited(const State& from, const std::function<void(filter::BankEdit&)>& change);
  void edit(const std::function<void(filter::BankEdit&)>& change);
  void drag(int band, bool upper, double hertz, bool alone);
  void endDrag(bool kept);

  void remember(const State& state);
  void travel(std::vector<State>& from, std::vector<State>& to);
  void choose(int band);
  void show(const State& state);
  void settle();
  void updateView();
  BankPainter::Request shown() const;

  QPointer<ui::DesignView> view_;
  QActionGroup* banks_ = new QActionGroup(this);
  QAction* remainders_ = nullptr;

  State state_;                          ///< on screen
  filter::BankSpec settled_;             ///< as the workbench knows it
  std::vector<filter::BandSpec> bands_;  ///< of `state_`, to be edited
  std::vector<State> past_;
  std::vector<State> future_;
  std::optional<State> beforeDrag_;
  QTimer rest_;

  int sampleRate_ = 48000;
  filter::Gains gains_;
  filter::BankSpec measuredSpec_;
  std::shared_ptr<const filter::Bank> measured_;
  bool measuring_ = false;

  BankPainter painter_;
  BankFiles files_;
};

}  // namespace ks::app

#pragma once

#include <QDialog>
#include <QTimer>
#include <functional>
#include <utility>
#include <vector>

#include "ui/common/figure.h"

class QButtonGroup;
class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QPlainTextEdit;
class QSpinBox;

namespace ks::ui {

class FigurePreview;

/// Asks what a figure or an animation is to be like, and shows it. Save… accepts.
class FigureDialog : public QDialog {
  Q_OBJECT

 public:
  enum class Purpose { Figure, Animation };

  struct Choice {
    QString panel;
    FigureStyle style;
    FigureFormat format = FigureFormat::Png;
    QString preset;  ///< one of kFigurePresets, which then sets the size and scale, or "custom"
    bool captioned = false;
    bool withSettings = false;  ///< what a PNG file carries
    bool withData = false;
    QString animationFormat;  ///< "mp4", "gif" or "frames"
    double seconds = 10;
    int framesPerSecond = 30;
  };

  /// `panels` are names and titles. `start.style.caption` is the suggested text. For a very large figure,
  /// `preview` is asked for a smaller one with the same layout.
  FigureDialog(QWidget* parent, Purpose purpose, const std::vector<std::pair<QString, QString>>& panels,
               const Choice& start, bool hasFfmpeg, std::function<QImage(const Choice&)> preview);

  /// Its caption is empty unless it is captioned.
  Choice choice() const;

  void done(int result) override;

 Q_SIGNALS:
  void copyWanted();

 private:
  void addSize(QFormLayout& form);
  void addFormats(QFormLayout& form, bool hasFfmpeg);
  void addPace(QFormLayout& form);
  void addCaption(QFormLayout& form);
  QLayout* makeButtons();
  void applyPreset();
  void changed();
  void showSummary();
  void showPreview();

  Purpose purpose_;
  Choice start_;
  std::function<QImage(const Choice&)> draw_;
  QTimer due_;
  FigurePreview* preview_;
  QLabel* summary_;
  QComboBox* panel_;
  QComboBox* preset_;
  QSpinBox* width_ = nullptr;
  QSpinBox* height_ = nullptr;
  QDoubleSpinBox* scale_ = nullptr;
  QButtonGroup* formats_;
  QCheckBox* captioned_ = nullptr;
  QPlainTextEdit* caption_ = nullptr;
  QCheckBox* settings_ = nullptr;  ///< these two only for a figure
  QCheckBox* data_ = nullptr;
  QDoubleSpinBox* seconds_ = nullptr;  ///< these two only for an animation
  QSpinBox* rate_ = nullptr;
};

}  // namespace ks::ui

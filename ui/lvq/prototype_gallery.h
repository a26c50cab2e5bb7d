#pragma once

#include <memory>

#include "ui/common/painted_view.h"
#include "ui/lvq/vector_pictures.h"

namespace ks::ui {

/// The prototypes by class: as images, or for a table as profiles over its features.
class PrototypeGallery : public PaintedView {
  Q_OBJECT

 public:
  PrototypeGallery();

  void setModel(std::shared_ptr<const lvq::Model> model);  ///< null clears it
  void setWins(std::vector<int> wins);                     ///< Snapshot::wins, for the tooltips; may be empty

 private:
  /// One class's heading and prototypes.
  struct Group {
    int label = 0;
    std::vector<int> members;
    QRectF box;  ///< under the heading, before scrolling
  };

  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  void arrangeImages();
  void arrangeProfiles();
  QRectF tileOf(const Group& group, int member) const;
  void drawImages(QPainter& painter, const Group& group) const;
  void drawProfiles(QPainter& painter, const Group& group) const;
  void drawFeatureNames(QPainter& painter, const QRectF& panel) const;
  QString titleOf(int prototype) const;

  std::shared_ptr<const lvq::Model> model_;
  std::vector<int> wins_;

  std::vector<Group> groups_;
  ValueRange range_;
  QRectF area_;            ///< that scrolls
  int across_ = 1;         ///< groups in a row
  int tileColumns_ = 1;    ///< in a group
  QSizeF pitch_;           ///< of tiles
  double nameLength_ = 0;  ///< of slanted feature names; 0 if they lie level
};

}  // namespace ks::ui

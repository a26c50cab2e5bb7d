#pragma once

#include <QWidget>
#include <vector>

class QAbstractButton;
class QBoxLayout;
class QPushButton;
class QScrollArea;

namespace ks::ui {

/// What a new user sees first: a way to their own files, and the lessons, samples and recordings as pictures.
class StartPage : public QWidget {
  Q_OBJECT

 public:
  struct Tile {
    QString id, title, summary, group, aboutGroup;  ///< samples are listed under their groups
  };

  StartPage();

  /// Each becomes a button whose object name is "tile." and its id.
  void setTiles(std::vector<Tile> lessons, std::vector<Tile> samples, std::vector<Tile> recordings);

  /// Until then, a tile shows the embedded drawing that has its id, or a placeholder.
  void setPicture(const QString& id, const QImage& picture);

  /// Newest first. The first few become the buttons "recent1", "recent2" and so on.
  void setRecent(const QStringList& paths);

 Q_SIGNALS:
  void chosen(QString id);
  void openWanted();
  void recentChosen(QString path);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QBoxLayout* makeWelcome();
  void addShelf(const QString& heading, const QString& remark, std::vector<Tile> tiles, bool wide);
  QList<QAbstractButton*> buttons() const;  ///< in reading order
  void linkTabOrder();

  QScrollArea* scroll_;
  QPushButton* open_;
  QWidget* recent_ = new QWidget;
  QWidget* shelves_ = new QWidget;
};

}  // namespace ks::ui

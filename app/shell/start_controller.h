#pragma once

#include "app/session/load_request.h"
#include "app/shell/background.h"
#include "gpu/jobs/messages.h"
#include "ui/teach/start_page.h"

namespace ks::app {

/// The recordings that come with the program, as paths of resources with a title each.
struct BuiltInRecording {
  const char* name;
  const char* title;
  const char* summary;

  QString path() const;
};

std::span<const BuiltInRecording> builtInRecordings();

/// Fills the start page, whose pictures are drawn from the samples themselves when it is first shown.
class StartController : public QObject {
  Q_OBJECT

 public:
  StartController();

  ui::StartPage* page() const { return page_; }
  void drawPictures();
  bool busy() const { return painter_.busy(); }

 Q_SIGNALS:
  void sampleChosen(const ks::app::LoadRequest& sample);
  void lessonChosen(const QString& name);
  void fileChosen(const QString& path);

 private:
  void drawNext();

  ui::StartPage* page_ = new ui::StartPage;  ///< the window takes it over
  std::vector<LoadRequest> samples_;
  std::size_t drawn_ = 0;
  Background painter_;
};

}  // namespace ks::app

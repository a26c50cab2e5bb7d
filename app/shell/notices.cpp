#include "app/shell/notices.h"

#include "app/io/wording.h"
#include "ui/common/format.h"

namespace ks::app {

Notices::Notices() {
  setParent(notes_);                      // so that it can be found from the window
  errors_->setProperty("private", true);  // a failure may quote a server
  newsClock_.setSingleShot(true);
  newsClock_.callOnTimeout(this, [this] { announce(""); });
}

void Notices::complain(const QString& why, const Buttons& buttons) {
  errors_->setMessage("");  // so that a closed banner opens again
  errors_->setMessage(why);
  errors_->offer(buttons);
}

void Notices::offer(const QString& message, Buttons buttons) {
  for (ui::Banner::Button& button : buttons) {
    button.act = [this, act = button.act] {
      complain("");
      act();
    };
  }
  complain(message, buttons);
}

bool Notices::attempt(const std::function<void()>& work) {
  complain("");
  try {
    work();
    return true;
  } catch (const Error& error) {
    complain(inWindowWords(error.message()));
    return false;
  }
}

void Notices::setNotes(const Message& notes, const Buttons& buttons) {
  if (std::exchange(noted_, notes.text) == notes.text) return;
  notes_->setMessage(ui::text(notes.text));
  notes_->offer(buttons);
}

void Notices::announce(const QString& news) {
  using namespace std::chrono_literals;
  news_ = news;
  if (!news.isEmpty()) newsClock_.start(8s);
  Q_EMIT newsChanged();
}

void announce(QWidget* widget, const QString& news) {
  if (auto* notices = widget->window()->findChild<Notices*>()) notices->announce(news);
}

}  // namespace ks::app

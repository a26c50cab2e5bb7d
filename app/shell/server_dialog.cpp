#include "app/shell/server_dialog.h"

#include <QtMath>
#include <algorithm>

#include "ui/common/controls.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

constexpr int kServerDialogWidth = 540;

}  // namespace

ServerDialog::ServerDialog(QWidget* window, Engines& engines)
    : QDialog(window), route_(ui::makePicker("Server route")), connector_(engines) {
  setObjectName("serverDialog");
  setWindowTitle("Connect to a Server");
  setProperty("private", true);
  arrange();
  connect(route_, &QComboBox::currentIndexChanged, this, &ServerDialog::showRoute);
  connect(target_, &QLineEdit::textChanged, this, [this](const QString& text) {
    (byCommand() ? typed_.command : typed_.host) = text;
    next_->setEnabled(!text.trimmed().isEmpty());
  });
  connect(cancel_, &QPushButton::clicked, this, &QDialog::reject);
  connect(next_, &QPushButton::clicked, this, &ServerDialog::goOn);

  connect(&connector_, &Connector::progressed, this, [this] {
    stage_->setContent(connector_.progress());
    progress_->setRange(0, connector_.stage() == Connector::Stage::Copying ? 100 : 0);
    progress_->setValue(connector_.percent());
  });
  connect(&connector_, &Connector::asked, this, &ServerDialog::ask);
  connect(&connector_, &Connector::withdrawn, this, [this] {
    question_.reset();
    showState();
  });
  connect(&connector_, &Connector::failed, this, [this](const QString& why) {
    failure_ = why.left(1).toUpper() + why.mid(1);
    showState();
  });
  connect(&connector_, &Connector::connected, this, &QDialog::accept);
}

void ServerDialog::arrange() {
  route_->addItems({"Host", "Command"});
  route_->setToolTip(ui::tooltip("Reach a host through ssh, or run a command that starts an engine."));
  route_->setMinimumWidth(110);
  target_->setObjectName("serverName");
  hint_->setWordWrap(true);
  hint_->setFixedHeight(2 * hint_->fontMetrics().lineSpacing());
  hint_->setAlignment(Qt::AlignTop);
  auto* row = new QHBoxLayout;
  row->addWidget(route_);
  row->addWidget(target_, 1);
  for (QWidget* part : std::initializer_list<QWidget*>{route_, target_, secret_}) part->setFixedHeight(28);
  auto* form = new QVBoxLayout(form_);
  form->setContentsMargins(0, 0, 0, 0);
  form->setSpacing(ui::kGap);
  form->addLayout(row);
  form->addWidget(hint_);

  stage_->setObjectName("serverStage");
  progress_->setAccessibleName("Progress");
  progress_->setTextVisible(false);
  progress_->setFixedHeight(6);
  message_->setObjectName("serverMessage");
  message_->setAccessibleName("Message");
  message_->setReadOnly(true);
  message_->setTabChangesFocus(true);
  message_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  message_->setFrameShape(QFrame::NoFrame);
  message_->setFixedWidth(kServerDialogWidth);
  message_->document()->setDocumentMargin(ui::kGap);
  secret_->setObjectName("serverSecret");
  secret_->setAccessibleName("Answer");
  secret_->setToolTip(ui::tooltip("It is passed to ssh, and not kept."));
  secret_->setEchoMode(QLineEdit::Password);
  cancel_->setObjectName("serverCancel");
  next_->setObjectName("serverNext");
  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(cancel_);
  buttons->addWidget(next_);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(16, 14, 16, 14);
  layout->setSpacing(10);
  layout->setSizeConstraint(QLayout::SetFixedSize);
  layout->addStrut(kServerDialogWidth);
  for (QWidget* part : std::initializer_list<QWidget*>{form_, stage_, progress_, message_, secret_})
    layout->addWidget(part);
  layout->addLayout(buttons);
}

void ServerDialog::offer(const Server& suggestion) {
  typed_ = suggestion;
  failure_.clear();
  route_->setCurrentIndex(suggestion.command.isEmpty() ? 0 : 1);
  showRoute();
  showState();
  open();
}

void ServerDialog::connectTo(const Server& server, bool mayCopy) {
  offer(server);
  mayCopy_ = mayCopy;
  connector_.start(server);
  showState();
}

void ServerDialog::done(int result) {
  connector_.cancel();
  secret_->setText("");
  QDialog::done(result);
}

bool ServerDialog::byCommand() const {
  return route_->currentIndex() == 1;
}

void ServerDialog::showRoute() {
  target_->setText(QString(byCommand() ? typed_.command : typed_.host));
  target_->setAccessibleName(route_->currentText());
  target_->setPlaceholderText(byCommand() ? "ssh login srun --gres=gpu:1 kernelscope-engine" : "user@host");
  hint_->setText(byCommand() ? "A shell on this computer runs the command. It must start kernelscope-engine, "
                               "and pass its input and output on."
                             : "Your own ssh configuration, keys and jump hosts are used. Nothing needs to "
                               "be installed on the server.");
  target_->setToolTip(ui::tooltip(hint_->text()));
}

void ServerDialog::goOn() {
  if (question_) {
    question_.reset();
    connector_.accept(secret_->text());
  } else if (!connector_.active()) {
    const QString name = target_->text().trimmed();
    failure_.clear();
    mayCopy_ = false;
    connector_.start(byCommand() ? Server{.command = name} : Server{.host = name});
  }
  showState();
}

void ServerDialog::ask(const Question& question) {
  if (question.kind == Question::Kind::Copy && mayCopy_) return connector_.accept();
  question_ = question;
  showState();
}

void ServerDialog::showState() {
  using enum Question::Kind;
  constexpr int kMostHeight = 280;
  const bool editing = !connector_.active();
  const auto asks = [this](Question::Kind kind) { return question_ && question_->kind == kind; };
  const bool waiting = !editing && (!question_ || asks(Notice));

  form_->setEnabled(editing);
  stage_->setHidden(editing);
  progress_->setVisible(waiting);
  message_->setPlainText((question_ ? question_->text : failure_).trimmed());
  message_->setHidden(message_->document()->isEmpty());
  message_->ensurePolished();
  message_->document()->setTextWidth(kServerDialogWidth);
  const int needed = qCeil(message_->document()->size().height()) + 2;
  message_->setVerticalScrollBarPolicy(needed > kMostHeight ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  message_->setFixedHeight(std::min(kMostHeight, needed));
  secret_->setText("");
  secret_->setVisible(asks(Secret));
  next_->setText(editing ? "Connect" : (asks(Copy) ? "Copy the Engine" : (asks(Confirm) ? "Yes" : "Go On")));
  next_->setHidden(waiting);
  next_->setEnabled(!target_->text().trimmed().isEmpty());

  // A stray Enter must agree to nothing.
  QLineEdit* field = editing ? target_ : (asks(Secret) ? secret_ : nullptr);
  (field != nullptr ? static_cast<QWidget*>(field) : cancel_)->setFocus();
  (field != nullptr ? next_ : cancel_)->setDefault(true);
}

}  // namespace ks::app

#include "app/shell/table_dialog.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QPushButton>
#include <QTableWidget>
#include <utility>

#include "app/io/spreadsheet.h"
#include "app/io/wording.h"
#include "app/session/input_reader.h"
#include "app/session/run_log.h"
#include "app/session/table_options.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::app {
namespace {

class TableDialog : public QDialog {
 public:
  TableDialog(QWidget* parent, Ledger& ledger, LoadRequest source)
      : QDialog(parent), source_(std::move(source)), runner_(ledger) {
    setObjectName("tableDialog");
    setWindowTitle("Check the Reading");
    auto* pickers = new QGridLayout;
    pickers->setVerticalSpacing(2);
    addWorkbenches(*pickers);
    for (const InputOption* option : source_.workbench->reader.options) {
      if (!source_.workbench->reader.readsTables && option->type == InputOption::Type::Text)
        addOption(*pickers, ui::sentence(option->name).chopped(1).replace('-', ' '), *option);
    }
    addOption(*pickers, "Titles", kHeaderOption);
    addOption(*pickers, "Separator", kSeparatorOption);
    addOption(*pickers, "Decimal mark", kDecimalOption);
    addOption(*pickers, "Encoding", kEncodingOption,
              {"UTF-8", "windows-1250", "windows-1251", "windows-1252", "windows-1253", "windows-1254",
               "windows-1255", "windows-1256", "windows-1257", "macintosh", "Shift_JIS", "GB18030", "Big5",
               "EUC-KR"});
    addOption(*pickers, "Skip lines", kSkipLinesOption);
    addOption(*pickers, "Sheet", kSheetOption, {"1", "2", "3"});

    ui::makePlain(*table_);
    table_->setObjectName("tablePreview");
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    table_->setTabKeyNavigation(false);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    table_->horizontalHeader()->setDefaultSectionSize(kColumnWidth);
    table_->verticalHeader()->setDefaultSectionSize(22);
    verdict_->setObjectName("tableVerdict");
    verdict_->setWordWrap(true);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    open_ = buttons->button(QDialogButtonBox::Open);
    open_->setObjectName("tableOpen");
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* footer = new QHBoxLayout;
    footer->addLayout(offers_);
    footer->addWidget(buttons, 1);

    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    const QString name = source_.pastedText ? "the pasted text" : QFileInfo(source_.path).fileName().left(60);
    layout->addWidget(ui::makeLabel(QString("How is %1 to be read?").arg(name), "title"));
    layout->addLayout(pickers);
    layout->addWidget(card_, 1);
    layout->addWidget(verdict_);
    layout->addLayout(footer);
    resize(980, kHeight);
    connect(&runner_, &Runner::updated, this, [this](const Update& update) { log_.add(update); });
    connect(&runner_, &Runner::finished, this, &TableDialog::showReading);
    tryIt();
  }

  /// What was only doubted is confirmed, so that it is not asked again.
  LoadRequest answer() {
    if (!preview_.doubt.empty()) source_.workbench->reader.takeRoles(source_, preview_, {});
    return source_;
  }

 private:
  static constexpr int kHeight = 560;
  static constexpr int kColumnWidth = 118;
  static constexpr int kShownAtEachEnd = 30;

  static QString unsetText(const InputOption& option) {
    return &option == &kSkipLinesOption ? "none" : "auto";
  }

  static QComboBox* addPicker(QGridLayout& grid, const QString& name) {
    QComboBox* picker = ui::makePicker(name);
    picker->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    const int column = grid.count() / 2;
    grid.addWidget(ui::makeLabel(name, "muted"), 0, column);
    grid.addWidget(picker, 1, column);
    grid.setColumnStretch(column, 1);
    return picker;
  }

  void addWorkbenches(QGridLayout& grid) {
    readAs_ = addPicker(grid, "Read as");
    for (const Workbench* each : workbenches()) {
      if (source_.workbench->reader.readsTables ? each->reader.readsTables : each == source_.workbench)
        readAs_->addItem(each->reader.readsTables ? each->noun : "taps", positionOf(each));
    }
    connect(readAs_, &QComboBox::activated, this, [this] {
      for (const InputOption* option : source_.workbench->reader.options) source_.unset(*option);
      source_.workbench = workbenches()[readAs_->currentData().toInt()];
      tryIt();
    });
    readAs_->setCurrentIndex(readAs_->findData(positionOf(source_.workbench)));
  }

  void addOption(QGridLayout& grid, const QString& name, const InputOption& option,
                 const QStringList& suggested = {}) {
    QComboBox* picker = addPicker(grid, name);
    picker->setToolTip(option.help);
    const QStringList choices = QString(option.placeholder).split('|');
    picker->setEditable(choices.size() == 1);
    picker->addItems(QStringList(unsetText(option)) + (picker->isEditable() ? suggested : choices));
    pickers_.emplace_back(picker, &option);
    connect(picker, &QComboBox::textActivated, this, [this, &option](const QString& text) {
      changed_ = -1;
      text == unsetText(option) ? source_.unset(option) : source_.set(option, text.toStdString());
      tryIt();
    });
  }

  void tryIt() {
    runner_.start(source_);
    log_ = {};
    for (const auto& [picker, option] : pickers_) {
      const QString value = source_.has(*option) ? ui::text(source_.text(*option)) : unsetText(*option);
      // With only its text set, a picker would choose that item on losing the focus, and swallow the click.
      const int item = picker->findText(value, Qt::MatchFixedString);
      item >= 0 ? picker->setCurrentIndex(item) : picker->setCurrentText(value);
    }
    showVerdict({"Reading…"}, false);
  }

  void showReading(const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Cancelled) return;
    const auto loaded = log_.snapshot<Loaded>();
    const auto preview = loaded ? loaded->attachments.get<TablePreview>() : nullptr;
    preview_ = preview ? *preview : TablePreview();
    showTable();
    if (outcome.kind != Outcome::Kind::Done) {
      const QString why =
          inWindowWords(outcome.failure()).remove((source_.pastedText ? "Pasted text" : source_.path) + ": ");
      Remedies remedies = outcome.remedies;
      if (!preview_.delimited) std::ranges::copy(preview_.alternatives, std::back_inserter(remedies));
      return showVerdict({ui::sentence(why).toStdString(), remedies}, false);
    }
    Message verdict{"Read: " + loaded->understood + ".", preview_.alternatives};
    if (!preview_.doubt.empty())
      verdict.text += '\n' + ui::sentence(ui::text(preview_.doubt)).toStdString() + " Open keeps it so.";
    for (const Message& warning : loaded->warnings) {
      const bool asked = !preview_.doubt.empty() && warning.text.find(preview_.doubt) != std::string::npos;
      const InputOption* option =
          warning.remedies.empty() ? nullptr : optionFor(source_, warning.remedies.front());
      if (asked || (option != nullptr && option->type == InputOption::Type::Switch))
        verdict.remedies.push_back(warning.remedies.front());
    }
    showVerdict(verdict, true);
  }

  /// With a button for each remedy that needs no more to be said.
  void showVerdict(const Message& verdict, bool sound) {
    verdict_->setText(ui::text(verdict.text));
    open_->setEnabled(sound);
    for (QWidget* button : std::exchange(offered_, {})) {
      button->hide();
      button->deleteLater();
    }
    for (const Remedy& remedy : verdict.remedies) {
      if (optionFor(source_, remedy) == nullptr) continue;
      auto* button = new QPushButton(ui::menuText(ui::sentence(ui::text(remedy.action)).chopped(1)));
      button->setObjectName(QString("offer%1").arg(offered_.size() + 1));
      button->setAutoDefault(false);
      offers_->addWidget(offered_.emplace_back(button));
      button->show();
      connect(button, &QPushButton::clicked, this, [this, remedy] {
        applyRemedy(source_, remedy);
        tryIt();
      });
    }
    if (card_->isHidden()) {
      layout()->activate();
      resize(width(), heightForWidth(width()));
    }
  }

  /// Of a wide table, the columns at both ends. The first row has the roles.
  void showTable() {
    const int width = static_cast<int>(preview_.titles.size());
    const int shown = std::min(width, 2 * kShownAtEachEnd);
    const std::vector<const char*>& roles = source_.workbench->reader.columnRoles;
    const int top = roles.empty() ? 0 : 1;
    card_->setCaption(
        shown < width ? QString("The first and last %1 of %2 columns").arg(kShownAtEachEnd).arg(width) : "");
    if (card_->isHidden() && width > 0) resize(size().width(), kHeight);
    card_->setVisible(width > 0);
    readAs_->setEnabled(preview_.delimited);
    for (const auto& [picker, option] : pickers_)
      picker->setEnabled(preview_.delimited || option == &kEncodingOption);
    if (width > 0 && (source_.pastedText || !isSpreadsheet({source_.path})))
      pickers_.back().first->setEnabled(false);
    table_->setRowCount(0);
    table_->setColumnCount(shown);
    table_->setRowCount(top + static_cast<int>(preview_.rows.size()));
    if (top > 0) table_->setRowHeight(0, 32);
    for (int place = 0; place < shown; ++place) {
      const int column = place < kShownAtEachEnd ? place : width - shown + place;
      const QString title = ui::text(preview_.titles[column]);
      table_->setHorizontalHeaderItem(
          place,
          new QTableWidgetItem(title.isEmpty() ? QString("Column %1").arg(column + 1) : title.left(16)));

      for (int row = top; row < table_->rowCount(); ++row)
        table_->setItem(row, place, new QTableWidgetItem(ui::text(preview_.rows[row - top][column])));
      if (top == 0) continue;
      QComboBox* picker = ui::makePicker(QString("Role %1").arg(column + 1));
      for (const char* each : roles) picker->addItem(each);
      picker->setCurrentText(ui::text(preview_.roles[column]));
      connect(
          picker, &QComboBox::textActivated, this,
          [this, column](const QString& chosen) { changeRole(column, chosen); }, Qt::QueuedConnection);
      table_->setCellWidget(0, place, picker);
      if (std::cmp_equal(column, changed_)) picker->setFocus();
    }
  }

  void changeRole(std::size_t column, const QString& role) {
    if (column >= preview_.roles.size()) return;
    preview_.roles[column] = role.toStdString();
    changed_ = static_cast<int>(column);
    try {
      source_.workbench->reader.takeRoles(source_, preview_, column);
      tryIt();
    } catch (const UsageError& error) {
      runner_.abandon();
      showTable();
      showVerdict({ui::sentence(ui::text(error.what())).toStdString()}, false);
    }
  }

  LoadRequest source_;
  TablePreview preview_;
  int changed_ = -1;  ///< the column whose role was chosen last
  QComboBox* readAs_ = nullptr;
  std::vector<std::pair<QComboBox*, const InputOption*>> pickers_;
  QTableWidget* table_ = new QTableWidget;
  ui::Card* card_ = new ui::Card("First rows", table_);
  QLabel* verdict_ = ui::makeLabel("", "");
  QHBoxLayout* offers_ = new QHBoxLayout;
  std::vector<QWidget*> offered_;
  QPushButton* open_;
  RunLog log_;
  Runner runner_;
};

}  // namespace

void askHowToRead(QWidget* parent, Ledger& ledger, const LoadRequest& source,
                  const std::function<void(const LoadRequest&)>& chosen) {
  auto* dialog = new TableDialog(parent, ledger, source);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QDialog::accepted, parent, [dialog, chosen] { chosen(dialog->answer()); });
  dialog->open();
}

}  // namespace ks::app

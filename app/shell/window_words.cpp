#include "app/shell/window_words.h"

#include <QRegularExpression>
#include <vector>

#include "ui/common/format.h"

namespace ks::app {

QString inWindowWords(std::string_view message) {
  using Pattern = QRegularExpression;
  // The window has nothing like --ignore, but takes it when it starts.
  static const std::vector<std::pair<Pattern, QString>> kControls{
      {Pattern(R"(with --columns, such as --columns \S+ for)"), "with File > Choose Columns, such as"},
      {Pattern(R"(\(--columns \S+\))"), "(File > Choose Columns)"},
      {Pattern(R"((?<= )--label( \d+)?(?![\w-]| none))"), "File > Choose the Label Column"},
      {Pattern(R"((?<= )--skip-missing\b)"), "“Skip those rows”"},
      {Pattern(R"(with --scale common\b)"), "with a common scale"},
      {Pattern(R"((?<= )--ignore\b)"), "the command line's --ignore"}};
  QString words = ui::text(message);
  for (const auto& [flag, control] : kControls) words.replace(flag, control);
  return words;
}

}  // namespace ks::app

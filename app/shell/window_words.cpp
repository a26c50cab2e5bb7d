#include "app/shell/window_words.h"

#include <QRegularExpression>
#include <vector>

#include "ui/common/format.h"

namespace ks::app {

QString inWindowWords(std::string_view message) {
  using Pattern = QRegularExpression;
  static const QString kRoles = "File > Choose the Label and Features";
  static const std::vector<std::pair<Pattern, QString>> kControls{
      {Pattern(R"(with --columns, such as --columns \S+ for)"), "with File > Choose Columns, such as"},
      {Pattern(R"(\(--columns \S+\))"), "(File > Choose Columns)"},
      {Pattern(R"(with --ignore (.+), or make it the label with --label \1)"),
       "or make it the label with " + kRoles},
      {Pattern("with --label, and perhaps the other with --ignore"),
       "with " + kRoles + ", and perhaps leave the other out"},
      {Pattern("--label and --ignore are for"), "columns can be chosen only in"},
      {Pattern("--label none is for a file that --model classifies"), "name their column with " + kRoles},
      {Pattern(R"((?<= )--label(?![\w-]))"), kRoles},
      {Pattern(R"((?<= )--ignore .+?(?= leaves it out|$))"), kRoles},
      {Pattern(R"((?<= )--skip-missing\b)"), "“Skip those rows”"},
      {Pattern(R"(with --scale common\b)"), "with a common scale"}};
  QString words = ui::text(message);
  for (const auto& [flag, control] : kControls) words.replace(flag, control);
  return words;
}

}  // namespace ks::app

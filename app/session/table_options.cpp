#include "app/session/table_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/io/rows.h"
#include "app/io/text.h"
#include "app/session/input_reader.h"

namespace ks::app {
namespace {

/// The one of `marks` that the option gives, by its word or as itself; 0 if it is not given.
char markOf(const LoadRequest& request, const InputOption& option, std::string_view marks) {
  if (!request.has(option)) return 0;
  const std::string text = request.text(option);
  if (text.size() == 1 && marks.find(text) != std::string_view::npos) return text.front();
  const qsizetype index =
      QString(option.placeholder).split('|').indexOf(QString::fromStdString(text).toLower());
  if (index < 0)
    throw UsageError(fmt::format("--{} must be {}, not {}", option.name, option.placeholder, quote(text)));
  return marks[index];
}

}  // namespace

std::vector<const InputOption*> withTableOptions(std::vector<const InputOption*> options) {
  options.insert(options.end(), kTableOptions.begin(), kTableOptions.end());
  return options;
}

TableOptions tableOptionsOf(const LoadRequest& request) {
  TableOptions options{request.text(kEncodingOption), request.text(kSheetOption),
                       markOf(request, kSeparatorOption, ",;\t| "), markOf(request, kDecimalOption, ".,")};
  if (const char header = markOf(request, kHeaderOption, "yn"); header != 0) options.header = header == 'y';
  if (!options.encoding.empty() && !isKnownEncoding(options.encoding))
    throw UsageError(
        fmt::format("{} is not a known encoding, such as UTF-8 or windows-1252", quote(options.encoding)));
  const std::string lines = request.text(kSkipLinesOption);
  for (Rows list(lines, ','); list.next();) {
    for (const std::string_view line : list.cells())
      options.skippedLines.push_back(parseCount(line).value_or(0));
  }
  std::ranges::sort(options.skippedLines);
  if (!lines.empty() && (options.skippedLines.empty() || options.skippedLines.front() < 1))
    throw UsageError(
        fmt::format("--skip-lines takes numbers from 1 with commas between them, not {}", quote(lines)));
  return options;
}

const InputOption* optionFor(const LoadRequest& request, const Remedy& remedy) {
  const auto options = withTableOptions(request.workbench->reader.options);
  const auto found = std::ranges::find(options, remedy.setting, &InputOption::name);
  return found == options.end() || (remedy.value.empty() && (*found)->type != InputOption::Type::Switch)
             ? nullptr
             : *found;
}

void applyRemedy(LoadRequest& request, const Remedy& remedy) {
  const std::string& value = remedy.value;  // a title has the quotes that a shell needs
  if (const InputOption* option = optionFor(request, remedy))
    request.set(*option, value.starts_with('\'') ? value.substr(1, value.size() - 2) : value);
}

}  // namespace ks::app

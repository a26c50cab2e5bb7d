#include "app/session/table_options.h"

#include <fmt/format.h>

#include "app/io/text.h"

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

TableOptions tableOptionsOf(const LoadRequest& request) {
  TableOptions options{request.text(kEncodingOption), request.text(kSheetOption),
                       markOf(request, kSeparatorOption, ",;\t| "), markOf(request, kDecimalOption, ".,")};
  if (const char header = markOf(request, kHeaderOption, "yn"); header != 0) options.header = header == 'y';
  if (!options.encoding.empty() && !isKnownEncoding(options.encoding))
    throw UsageError(
        fmt::format("{} is not a known encoding, such as UTF-8 or windows-1252", quote(options.encoding)));
  return options;
}

}  // namespace ks::app

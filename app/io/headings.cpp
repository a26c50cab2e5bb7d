#include "app/io/headings.h"

#include <QRegularExpression>
#include <array>

namespace ks::app {
namespace {

QString headingText(std::string_view heading) {
  return QString::fromUtf8(heading.data(), std::ssize(heading));
}

/// In lower case, and without units: "stopLat (deg)" gives "stop" and "lat". Too long a text gives none.
QStringList wordsOf(std::string_view heading) {
  constexpr std::size_t kLongest = 60;
  if (heading.size() > kLongest) return {};
  static const QRegularExpression kBreaks(R"(\(.*\)|\[.*\]|[\s_.:/#%°"'-]|(?<=[a-z])(?=[A-Z]))");
  QStringList words = headingText(heading).split(kBreaks, Qt::SkipEmptyParts);
  for (QString& word : words) word = word.toLower();
  return words;
}

Role roleOfWord(const QString& word) {
  static const QRegularExpression kRole(
      "^(?:coord|pos|point|gps|geo|decimal)?"
      "(?:(x|easting)|(y|northing)|(lon|long|lng|longitude?|longitudine|längengrad)|"
      "(lat|latitude?|latitudine|breitengrad))"
      "(?:coord|coords|coordinate|pos|position|deg|degrees|dd?|m|km|mm)?$");
  const QRegularExpressionMatch match = kRole.match(word);
  return match.hasMatch() ? static_cast<Role>(match.lastCapturedIndex() - 1) : kOther;
}

}  // namespace

Role roleOf(std::string_view heading) {
  return roleOfWord(wordsOf(heading).join(""));
}

Role hintOf(std::string_view heading) {
  Role hint = kOther;
  for (QString& word : wordsOf(heading)) {
    while (word.size() > 1 && word.back().isDigit()) word.chop(1);
    const Role role = roleOfWord(word);
    if (role == kOther) continue;
    if (hint != kOther) return kOther;
    hint = role;
  }
  return hint;
}

std::optional<int> nameRank(std::string_view heading) {
  static const std::array<QRegularExpression, kIdRank + 1> kRanks{
      QRegularExpression("^(name|nom|nombre|nome|naam|label|title)$"),
      QRegularExpression("^(city|town|place|location|site|station|stop|ort|stadt|ville|ciudad) ?(name)?$"),
      QRegularExpression("^(name .*|.* name|address)$"),
      QRegularExpression("^(id|no|nr|number|node|code|.* id)$")};
  const QString words = plainHeading(heading);
  for (int rank = 0; rank <= kIdRank; ++rank) {
    if (words.contains(kRanks[rank])) return rank;
  }
  return std::nullopt;
}

QString plainHeading(std::string_view heading) {
  return wordsOf(heading).join(' ');
}

bool announcesTotals(std::string_view cell) {
  static const QRegularExpression kTotal("^((grand |sub)?totals?|sum|summe|gesamt|average|mean):?$",
                                         QRegularExpression::CaseInsensitiveOption);
  return kTotal.match(headingText(cell)).hasMatch();
}

bool sameHeading(std::string_view one, std::string_view other) {
  return headingText(one).compare(headingText(other), Qt::CaseInsensitive) == 0;
}

}  // namespace ks::app

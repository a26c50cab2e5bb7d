#include "app/lessons/claim.h"

#include <QRegularExpression>

#include "app/lessons/words.h"

namespace ks::app {
namespace {

bool standsSo(const Fact& left, QChar sign, const Fact& right) {
  if (left.unit == Fact::Unit::Text || right.unit == Fact::Unit::Text)
    return sign == '=' && left.text() == right.text();
  if (sign == '=') return std::abs(left.value - right.value) <= 1e-9 * std::abs(right.value);
  return sign == '<' ? left.value < right.value : left.value > right.value;
}

}  // namespace

Claim Claim::parse(const QString& text) {
  static const QRegularExpression kSide(R"~(\s*+(?:"([^"]*+)"\s*+|([^<>="]++))([<>=]|$))~");
  Claim claim{text.simplified()};
  for (qsizetype at = 0; claim.sides.size() == static_cast<std::size_t>(claim.signs.size());) {
    const QRegularExpressionMatch side =
        kSide.match(text, at, QRegularExpression::NormalMatch, QRegularExpression::AnchorAtOffsetMatchOption);
    if (!side.hasMatch() || (at == 0 && side.capturedLength(3) == 0))
      refuse("write 'expect FACT < FACT', with '<', '>' or '='");
    if (side.hasCaptured(1)) {
      claim.sides.emplace_back(side.captured(1));
    } else {
      claim.sides.emplace_back(Formula::parse(side.captured(2)));
    }
    claim.signs += side.captured(3);
    at = side.capturedEnd();
  }
  return claim;
}

QString Claim::refutation(const Formula::Lookup& lookup) const {
  std::vector<Fact> facts;
  for (const auto& side : sides) {
    const auto* formula = std::get_if<Formula>(&side);
    facts.push_back(formula != nullptr ? formula->evaluate(lookup) : Fact{.before = std::get<QString>(side)});
  }
  bool holds = true;
  QString found = facts.front().text();
  for (qsizetype index = 0; index < signs.size(); ++index) {
    holds = holds && standsSo(facts[index], signs[index], facts[index + 1]);
    found += QString(" %1 %2").arg(signs[index], facts[index + 1].text());
  }
  return holds ? QString() : found;
}

}  // namespace ks::app

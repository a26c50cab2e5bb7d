#include "app/tour/formats/gpx.h"

#include <QXmlStreamReader>
#include <algorithm>
#include <array>

#include "app/io/text.h"
#include "app/tour/formats/city_limits.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

/// From the most wanted to the least.
constexpr std::array kPointElements{u"wpt", u"rtept", u"trkpt"};

constexpr int kMaxDepth = 1024;  // as Qt has for JSON
constexpr int kMaxAttributes = 1024;
constexpr int kMaxEntityLength = 256;

/// Qt compares each attribute of an element with all the others, before the element can be looked at.
void checkAttributeCounts(const Reading& reading, std::string_view text) {
  bool inTag = false;
  char quote = 0;
  int count = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    const char mark = text[at];
    if (mark == '<') {
      std::tie(inTag, quote, count) = std::tuple(text[at + 1] != '!' && text[at + 1] != '?', '\0', 0);
    } else if (quote != 0) {
      if (mark == quote) quote = 0;
    } else if (mark == '>') {
      inTag = false;
    } else if (inTag && (mark == '"' || mark == '\'')) {
      quote = mark;
      if (++count <= kMaxAttributes) continue;
      reading.fail(1 + std::count(text.begin(), text.begin() + at, '\n'),
                   fmt::format("an element has more attributes than the limit of {}", kMaxAttributes));
    }
  }
}

class GpxParser {
 public:
  GpxParser(Reading& reading, std::string_view text)
      : reading_(reading),
        linesAbove_(std::count(text.data(), trim(text).data(), '\n')),
        size_(static_cast<double>(text.size())),
        xml_(QString::fromUtf8(trim(text).data(), std::ssize(trim(text)))) {
    xml_.setEntityExpansionLimit(kMaxEntityLength);
  }

  tour::Problem parse() {
    if (!xml_.readNextStartElement() || xml_.name() != u"gpx") {
      if (xml_.name() == u"svg") reading_.fail("this is an SVG drawing; save it as PNG to make cities of it");
      reading_.fail("this is a web page, or XML other than GPX and KML, and not a file of cities");
    }
    for (depth_ = 1; !xml_.atEnd();) {
      if (next() != QXmlStreamReader::StartElement) continue;
      const std::size_t kind =
          std::find(kPointElements.begin(), kPointElements.end(), xml_.name()) - kPointElements.begin();
      if (kind < kPointElements.size()) readPoint(kind);
      if (xml_.isStartElement() && xml_.name() == u"extensions") leaveElement();
    }
    if (xml_.hasError())
      reading_.fail(line(), "the GPX is not valid XML: " + xml_.errorString().toStdString());
    if (problem_.cities.empty())
      reading_.fail("there are no cities: the GPX has no waypoints, routes or tracks");
    reading_.understood.push_back(
        fmt::format("GPX {}", std::array{"waypoints", "route points", "track points"}[kind_]));
    warnOfOthers();
    if (kind_ > 0) {
      reading_.warn(fmt::format("there are no waypoints, so the {} points are the cities.",
                                kind_ == 1 ? "route" : "track"));
      dropWayHome();
    }
    return std::move(problem_);
  }

 private:
  std::int64_t line() const { return linesAbove_ + xml_.lineNumber(); }

  QXmlStreamReader::TokenType next() {
    const QXmlStreamReader::TokenType token = xml_.readNext();
    if (token == QXmlStreamReader::EndElement) --depth_;
    if (token == QXmlStreamReader::StartElement && ++depth_ > kMaxDepth)
      reading_.fail(line(), fmt::format("elements are nested deeper than the limit of {}", kMaxDepth));
    return token;
  }

  /// Qt's own way to gather the text calls itself for each level.
  void leaveElement(QString* text = nullptr) {
    for (const int inside = depth_; depth_ >= inside && !xml_.atEnd();) {
      next();
      if (text != nullptr && (xml_.isCharacters() || xml_.isEntityReference())) *text += xml_.text();
    }
  }

  std::string readName() {
    QString name;
    leaveElement(&name);
    return oneLine(name.toStdString());
  }

  double attribute(const char* name) const {
    const std::string text = xml_.attributes().value(QLatin1String(name)).toString().toStdString();
    const std::optional<double> number = parseNumber(trim(text));
    if (number) return *number;
    reading_.fail(line(), text.empty() ? fmt::format("a point has no {}", name)
                                       : fmt::format("{} {} is not a number", name, quote(text)));
  }

  void readPoint(std::size_t kind) {
    if (++points_ % 4096 == 0) reading_.progress(static_cast<double>(xml_.characterOffset()) / size_);
    if (kind > kind_) {
      const QXmlStreamAttributes all = xml_.attributes();
      others_.push_back({all.value("lon").toDouble(), all.value("lat").toDouble()});
      return;
    }
    if (std::exchange(kind_, kind) != kind) {
      others_.insert(others_.end(), problem_.cities.begin(), problem_.cities.end());
      problem_ = {reading_.fileName(), tour::Rule::GreatCircle};
    }
    const std::int64_t start = line();
    const tour::City city{attribute("lon"), attribute("lat")};
    std::string name;
    for (const int inside = depth_; depth_ >= inside && !xml_.atEnd();) {
      if (next() != QXmlStreamReader::StartElement) continue;
      if (xml_.qualifiedName() == u"name" || (xml_.name() == u"name" && name.empty())) {
        name = readName();
      } else {
        leaveElement();
      }
    }
    addCity(reading_, start, problem_, city, std::move(name));
  }

  /// A route that only joins the waypoints, as in an exported tour, loses nothing.
  void warnOfOthers() {
    if (others_.empty()) return;
    const auto place = [](const tour::City& city) { return std::pair(city.x, city.y); };
    std::vector<tour::City> kept = problem_.cities;
    std::ranges::sort(kept, {}, place);
    const auto count = std::ranges::count_if(others_, [&](const tour::City& city) {
      return !std::ranges::binary_search(kept, place(city), {}, place);
    });
    if (count == 0) return;
    const std::string lost = fmt::format("{} {} of {}", count, nounFor(count, "point"),
                                         kind_ == 0 ? "routes or tracks" : "tracks");
    reading_.understood.push_back(lost + " left out");
    reading_.warn(fmt::format("{} {} left out.", lost, nounFor(count, "was", "were")));
  }

  /// A round trip lists its start again at the end.
  void dropWayHome() {
    if (problem_.size() < 2 || problem_.cities.front() != problem_.cities.back()) return;
    problem_.cities.pop_back();
    if (!problem_.names.empty()) problem_.names.pop_back();
  }

  Reading& reading_;
  std::int64_t linesAbove_;
  double size_;
  QXmlStreamReader xml_;
  tour::Problem problem_;
  std::size_t kind_ = kPointElements.size();  ///< of the points in `problem_`
  std::vector<tour::City> others_;            ///< the points of less wanted kinds
  std::int64_t points_ = 0;
  int depth_ = 0;
};

}  // namespace

tour::Problem readGpx(Reading& reading, std::string_view text) {
  checkAttributeCounts(reading, text);
  return GpxParser(reading, text).parse();
}

}  // namespace ks::app

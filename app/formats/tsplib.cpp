#include "app/formats/tsplib.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_set>

#include "app/formats/city_limits.h"
#include "app/formats/text.h"

namespace ks::app {
namespace {

using tour::Rule;

struct WeightType {
  std::string_view name;
  Rule rule;
  int coordinates;
};

constexpr std::array<WeightType, 9> kWeightTypes{{{"EUC_2D", Rule::RoundedEuclidean, 2},
                                                  {"EUC_3D", Rule::RoundedEuclidean, 3},
                                                  {"CEIL_2D", Rule::CeiledEuclidean, 2},
                                                  {"MAN_2D", Rule::Manhattan, 2},
                                                  {"MAN_3D", Rule::Manhattan, 3},
                                                  {"MAX_2D", Rule::Maximum, 2},
                                                  {"MAX_3D", Rule::Maximum, 3},
                                                  {"ATT", Rule::Att, 2},
                                                  {"GEO", Rule::Geo, 2}}};

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return trim(line);
}

std::string upperCase(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return upper;
}

/// "KEY : value", "KEY: value", "KEY value" or "KEY".
std::pair<std::string, std::string_view> splitKeyword(std::string_view line) {
  const std::string_view key = line.substr(0, line.find_first_of(": \t"));
  std::string_view value = trim(line.substr(key.size()));
  if (value.starts_with(':')) value = trim(value.substr(1));
  return {upperCase(trim(key)), value};
}

class Parser {
 public:
  explicit Parser(Reading& reading) : reading_(reading) {}

  tour::Problem parse(std::string_view text) {
    const auto size = static_cast<double>(text.size());
    for (line_ = 1; !text.empty(); ++line_) {
      if (line_ % 4096 == 0) reading_.progress(1 - static_cast<double>(text.size()) / size);
      const std::string_view line = takeLine(text);
      if (line.empty() || line.front() == '#') continue;
      if (ended_) {
        reading_.warn(fmt::format("line {} and what follows come after EOF, and were ignored.", line_));
        break;
      }
      if (std::isalpha(static_cast<unsigned char>(line.front())) != 0) {
        readKeyword(line);
      } else if (section_ == Section::Coordinates) {
        readCity(line);
      } else if (section_ == Section::None) {
        fail(fmt::format("expected a keyword such as NODE_COORD_SECTION, not {}", quote(line)));
      }
    }
    return finish();
  }

 private:
  enum class Section { None, Coordinates, Skipped };

  [[noreturn]] void fail(const std::string& cause) const { reading_.fail(line_, cause); }

  void readKeyword(std::string_view line) {
    auto [key, value] = splitKeyword(line);
    const Section before = std::exchange(section_, Section::None);
    if (key == "EOF") {
      ended_ = true;
    } else if (key == "TYPE") {
      readType(upperCase(takeWord(value)));
    } else if (key == "DIMENSION") {
      readDimension(takeWord(value));
    } else if (key == "EDGE_WEIGHT_TYPE") {
      readWeightType(upperCase(takeWord(value)));
    } else if (key == "NODE_COORD_SECTION") {
      section_ = Section::Coordinates;
    } else if (key == "DISPLAY_DATA_SECTION") {
      section_ = Section::Skipped;
    } else if (key.ends_with("_SECTION")) {
      fail(fmt::format("{} is not supported: the cities must be given by coordinates alone", quote(key)));
    } else if (before == Section::Coordinates && line.find(':') == std::string_view::npos) {
      fail(fmt::format("expected a city's number and coordinates, not {}", quote(line)));
    }
  }

  void readType(const std::string& type) const {
    if (type == "TOUR") fail("this is a tour, not a list of cities; open the problem's .tsp file");
    if (type != "TSP") fail(fmt::format("TYPE {} is not supported, only TSP", quote(type)));
  }

  void readDimension(std::string_view word) {
    const std::optional<double> count = parseNumber(word);
    if (!count || *count < 1 || *count != std::floor(*count)) {
      fail(fmt::format("DIMENSION must be a positive whole number, not {}", quote(word)));
    }
    if (*count > tour::kMaxCities)
      fail(fmt::format("DIMENSION {} is past the limit of {} cities", *count, tour::kMaxCities));
    dimension_ = static_cast<int>(*count);
  }

  void readWeightType(const std::string& name) {
    const auto* type = std::find_if(kWeightTypes.begin(), kWeightTypes.end(),
                                    [&name](const WeightType& known) { return known.name == name; });
    if (type == kWeightTypes.end()) {
      fail(
          fmt::format("EDGE_WEIGHT_TYPE {} is not supported: the cities must be given by coordinates, under "
                      "EUC_2D, EUC_3D, CEIL_2D, MAN_2D, MAN_3D, MAX_2D, MAX_3D, ATT or GEO",
                      quote(name)));
    }
    type_ = type;
  }

  void readCity(std::string_view line) {
    std::array<double, 4> numbers{};
    int count = 0;
    for (std::string_view word = takeWord(line); !word.empty(); word = takeWord(line)) {
      const std::optional<double> number = parseNumber(word);
      if (!number) fail(quote(word) + " is not a number");
      if (count == std::ssize(numbers))
        fail("too many numbers: expected a city's number and its coordinates");
      numbers[count++] = *number;
    }
    if (count == 1 && numbers[0] == -1) return;  // some writers end the section so
    if (firstCityLine_ == 0) {
      firstCityLine_ = line_;
      coordinates_ = count - 1;
    }
    const int expected = type_ != nullptr ? type_->coordinates : std::max(2, coordinates_);
    if (count != 1 + expected) {
      fail(fmt::format("expected a city's number and {} coordinates, but found {} numbers", expected, count));
    }
    // Numbers that only rise cannot repeat, and large files need no set for them.
    if (numbers_.empty() && (problem_.cities.empty() || numbers[0] > rising_.back())) {
      rising_.push_back(numbers[0]);
    } else if (std::binary_search(rising_.begin(), rising_.end(), numbers[0]) ||
               !numbers_.insert(numbers[0]).second) {
      fail(fmt::format("city {} is listed twice", numbers[0]));
    }
    addCity(reading_, line_, problem_, {numbers[1], numbers[2], numbers[3]});
  }

  tour::Problem finish() {
    if (problem_.cities.empty()) reading_.fail("there are no cities: NODE_COORD_SECTION is missing or empty");
    if (type_ == nullptr)
      reading_.fail("EDGE_WEIGHT_TYPE is missing; for points in a plane add 'EDGE_WEIGHT_TYPE : EUC_2D'");
    if (coordinates_ != type_->coordinates) {
      reading_.fail(firstCityLine_,
                    fmt::format("{} needs {} coordinates for each city", type_->name, type_->coordinates));
    }
    if (dimension_ && *dimension_ != problem_.size()) {
      reading_.fail(fmt::format("DIMENSION is {}, but NODE_COORD_SECTION lists {} cities", *dimension_,
                                problem_.size()));
    }
    problem_.name = reading_.fileName();
    problem_.rule = type_->rule;
    if (problem_.rule == Rule::Geo) {
      for (tour::City& city : problem_.cities) std::swap(city.x, city.y);  // the file has latitude first
    }
    return std::move(problem_);
  }

  Reading& reading_;
  tour::Problem problem_;
  std::int64_t line_ = 0;
  Section section_ = Section::None;
  bool ended_ = false;
  std::optional<int> dimension_;
  const WeightType* type_ = nullptr;
  std::int64_t firstCityLine_ = 0;
  int coordinates_ = 0;
  std::vector<double> rising_;
  std::unordered_set<double> numbers_;
};

}  // namespace

bool isTsplib(std::string_view text) {
  constexpr int kLinesToTry = 200;
  for (int line = 0; line < kLinesToTry && !text.empty(); ++line) {
    constexpr std::size_t kLongestKeyword = 64;
    const std::string key = splitKeyword(takeLine(text).substr(0, kLongestKeyword)).first;
    for (const std::string_view own :
         {"EDGE_WEIGHT_TYPE", "NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "TOUR_SECTION"}) {
      if (key == own) return true;
    }
  }
  return false;
}

tour::Problem readTsplib(Reading& reading, std::string_view text) {
  return Parser(reading).parse(text);
}

std::string tsplibTour(const tour::Problem& problem, const tour::Snapshot& tour) {
  std::string text = fmt::format(
      "NAME : {}\nCOMMENT : Length {}\nTYPE : TOUR\nDIMENSION : {}\nTOUR_SECTION\n",
      QString::fromStdString(problem.name).simplified().toStdString(), tour.length, problem.size());
  for (const int city : tour.order) text.append(std::to_string(city + 1)).push_back('\n');
  return text + "-1\nEOF\n";
}

}  // namespace ks::app

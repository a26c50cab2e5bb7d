#include "app/tour/formats/tsplib.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "app/io/text.h"
#include "app/tour/formats/city_limits.h"
#include "app/tour/formats/fixed_edges.h"
#include "app/tour/formats/tsplib_matrix.h"
#include "app/tour/formats/tsplib_nodes.h"
#include "gpu/tour/scaling.h"

namespace ks::app {
namespace {

using tour::Rule;

struct WeightType {
  std::string_view name;
  Rule rule;
  int coordinates;  ///< 0: two or three, only for drawing
};

constexpr std::array<WeightType, 10> kWeightTypes{{{"EUC_2D", Rule::RoundedEuclidean, 2},
                                                   {"EUC_3D", Rule::RoundedEuclidean, 3},
                                                   {"CEIL_2D", Rule::CeiledEuclidean, 2},
                                                   {"MAN_2D", Rule::Manhattan, 2},
                                                   {"MAN_3D", Rule::Manhattan, 3},
                                                   {"MAX_2D", Rule::Maximum, 2},
                                                   {"MAX_3D", Rule::Maximum, 3},
                                                   {"ATT", Rule::Att, 2},
                                                   {"GEO", Rule::Geo, 2},
                                                   {"EXPLICIT", Rule::Explicit, 0}}};

class TsplibParser {
 public:
  explicit TsplibParser(Reading& reading) : reading_(reading) {}

  tour::Problem parse(std::string_view text) {
    const auto size = static_cast<double>(text.size());
    for (line_ = 1; !text.empty(); ++line_) {
      if (line_ % 256 == 0) reading_.progress(1 - static_cast<double>(text.size()) / size);
      const std::string_view line = takeLine(text);
      if (line.empty() || line.front() == '#') continue;
      if (ended_) {
        reading_.warn(fmt::format("line {} and what follows come after EOF, and were ignored.", line_));
        break;
      }
      std::isalpha(static_cast<unsigned char>(line.front())) != 0 ? readKeyword(line) : readData(line);
    }
    if (type_ == nullptr && !weights_.empty()) type_ = &kWeightTypes.back();
    tour::Problem problem = isExplicit() ? fromMatrix() : fromCoordinates();
    problem.name = reading_.fileName();
    addFixedEdges(problem);
    for (const auto& [number, name] : names_) {
      if (number < 1 || number > problem.size()) continue;
      problem.names.resize(problem.cities.size());
      problem.names[number - 1] = oneLine(name);
    }
    return problem;
  }

  void checkHeader(std::string_view start) {
    for (line_ = 1; start.find('\n') != std::string_view::npos && section_ == Section::None && !ended_;
         ++line_) {
      const std::string_view line = takeLine(start);
      if (!line.empty() && std::isalpha(static_cast<unsigned char>(line.front())) != 0) readKeyword(line);
    }
  }

 private:
  enum class Section { None, Coordinates, Display, Weights, FixedEdges, Skipped };

  struct EdgeEnd {
    double number;
    std::int64_t line;
  };

  [[noreturn]] void fail(const std::string& cause) const { reading_.fail(line_, cause); }
  bool isExplicit() const { return type_ != nullptr && type_->rule == Rule::Explicit; }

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
    } else if (key == "EDGE_WEIGHT_FORMAT") {
      format_ = upperCase(takeWord(value));
    } else if (key == "COMMENT" && takeWord(value) == "NODE_NAME") {
      const int number = parseCount(takeWord(value)).value_or(0);
      names_.emplace_back(number, value);
    } else if (key.ends_with("_SECTION") || key == "FIXED_EDGES") {
      section_ = sectionOf(key);
      if (!value.empty()) readData(value);
    } else if (before != Section::None && line.find(':') == std::string_view::npos) {
      fail(fmt::format("expected {}, not {}",
                       before == Section::Coordinates ? "a city's number and coordinates" : "numbers",
                       quote(line)));
    }
  }

  Section sectionOf(const std::string& key) const {
    if (key == "NODE_COORD_SECTION") return Section::Coordinates;
    if (key == "DISPLAY_DATA_SECTION")
      return type_ == nullptr || isExplicit() ? Section::Display : Section::Skipped;
    if (key == "FIXED_EDGES_SECTION" || key == "FIXED_EDGES") return Section::FixedEdges;
    if (key == "TOUR_SECTION") return Section::Skipped;
    if (key != "EDGE_WEIGHT_SECTION") fail(fmt::format("{} is no part of a TSP or an ATSP", quote(key)));
    checkMatrixSize();
    return Section::Weights;
  }

  void checkMatrixSize() const {
    if (dimension_.value_or(0) <= tour::kMaxMatrixCities &&
        std::ssize(weights_) <= std::int64_t{tour::kMaxMatrixCities} * tour::kMaxMatrixCities)
      return;
    reading_.fail(fmt::format("the limit for a matrix is {} cities", tour::kMaxMatrixCities));
  }

  void readType(const std::string& type) {
    if (type != "TSP" && type != "ATSP")
      fail(fmt::format("TYPE {} is not supported, only TSP and ATSP", quote(type)));
    saidSymmetric_ = type == "TSP";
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
          fmt::format("EDGE_WEIGHT_TYPE {} is not supported: use "
                      "EUC_2D, EUC_3D, CEIL_2D, MAN_2D, MAN_3D, MAX_2D, MAX_3D, ATT, GEO or EXPLICIT",
                      quote(name)));
    }
    type_ = type;
  }

  template <class RunRecord>
  void forEachNumber(std::string_view line, const RunRecord& take) const {
    for (std::string_view word = takeWord(line); !word.empty(); word = takeWord(line)) {
      const std::optional<double> number = parseNumber(word);
      if (!number) fail(quote(word) + " is not a number");
      take(*number);
    }
  }

  void readData(std::string_view line) {
    if (section_ == Section::None)
      fail(fmt::format("expected a keyword such as NODE_COORD_SECTION, not {}", quote(line)));
    if (section_ == Section::Coordinates) readNode(line, nodes_);
    if (section_ == Section::Display) readNode(line, display_);
    if (section_ == Section::FixedEdges) {
      forEachNumber(line, [this](double number) {
        if (number != -1) edgeEnds_.push_back({number, line_});
      });
    }
    if (section_ == Section::Weights) {
      forEachNumber(line, [this](double number) {
        weights_.push_back(number);
        if (weights_.size() % 65536 != 0) return;
        throwIfStopped(reading_.stop);
        checkMatrixSize();
      });
    }
  }

  void readNode(std::string_view line, TsplibNodes& nodes) {
    std::array<double, 4> numbers{};
    int count = 0;
    forEachNumber(line, [&](double number) {
      if (count == std::ssize(numbers))
        fail("too many numbers: expected a city's number and its coordinates");
      numbers[count++] = number;
    });
    if (count == 1 && numbers[0] == -1) return;  // some writers end the section so
    if (nodes.firstLine == 0) {
      nodes.firstLine = line_;
      nodes.coordinates = count - 1;
    }
    const int expected =
        type_ != nullptr && !isExplicit() ? type_->coordinates : std::max(2, nodes.coordinates);
    if (count != 1 + expected) {
      fail(fmt::format("expected a city's number and {} coordinates, but found {} numbers", expected, count));
    }
    if (!nodes.addNumber(numbers[0])) fail(fmt::format("city {} is listed twice", numbers[0]));
    addCity(reading_, line_, nodes.problem, {numbers[1], numbers[2], numbers[3]});
  }

  tour::Problem fromCoordinates() {
    tour::Problem problem = std::move(nodes_.problem);
    if (!weights_.empty())
      reading_.fail(fmt::format("there is an EDGE_WEIGHT_SECTION, but EDGE_WEIGHT_TYPE is {}, not EXPLICIT",
                                type_->name));
    if (problem.cities.empty()) reading_.fail("there are no cities: NODE_COORD_SECTION is missing or empty");
    if (type_ == nullptr)
      reading_.fail("EDGE_WEIGHT_TYPE is missing; for points in a plane add 'EDGE_WEIGHT_TYPE : EUC_2D'");
    if (nodes_.coordinates != type_->coordinates) {
      reading_.fail(nodes_.firstLine,
                    fmt::format("{} needs {} coordinates for each city", type_->name, type_->coordinates));
    }
    if (dimension_ && *dimension_ != problem.size()) {
      reading_.fail(fmt::format("DIMENSION is {}, but NODE_COORD_SECTION lists {} cities", *dimension_,
                                problem.size()));
    }
    problem.rule = type_->rule;
    if (problem.rule == Rule::Geo) {
      for (tour::City& city : problem.cities) std::swap(city.x, city.y);  // the file has latitude first
    }
    if (!nodes_.countFromOne()) {
      for (const double number : nodes_.numbers) problem.names.push_back(fmt::format("{}", number));
    }
    return problem;
  }

  tour::Problem fromMatrix() {
    if (!dimension_) reading_.fail("DIMENSION is missing, and a matrix needs it");
    checkMatrixSize();
    tour::Problem problem{.rule = Rule::Explicit};
    problem.matrix = std::make_shared<const tour::Matrix>(
        unpackMatrix(reading_, format_, *dimension_, std::move(weights_)));
    if (saidSymmetric_ && !problem.isSymmetric())
      reading_.warn("TYPE is TSP, but the matrix is not symmetric, so it was read as an ATSP.");

    const TsplibNodes& drawn = display_.numbers.empty() ? nodes_ : display_;
    firstRow_ = drawn.find(0) ? 0 : 1;
    for (int row = 0; row < *dimension_; ++row) {
      if (const std::optional<int> node = drawn.find(firstRow_ + row))
        problem.cities.push_back(drawn.problem.cities[*node]);
    }
    if (problem.size() == *dimension_) return problem;
    if (!drawn.numbers.empty())
      reading_.warn("not every city has coordinates, so all were placed by the matrix.");
    problem.cities = tour::placeByScaling(*problem.matrix, reading_.stop);
    return problem;
  }

  int cityAt(const EdgeEnd& end, int size) const {
    const double row = end.number - firstRow_;
    if (isExplicit() && row >= 0 && row < size && row == std::floor(row)) return static_cast<int>(row);
    if (const std::optional<int> city = nodes_.find(end.number); city && !isExplicit()) return *city;
    reading_.fail(end.line, fmt::format("a fixed edge has city {}, which is not in the file", end.number));
  }

  void addFixedEdges(tour::Problem& problem) const {
    if (edgeEnds_.empty()) return;
    if (edgeEnds_.size() % 2 != 0) reading_.fail(edgeEnds_.back().line, "a fixed edge needs two cities");
    const bool directed = !problem.isSymmetric();
    FixedEdges edges(problem.size(), directed);
    for (std::size_t at = 0; at < edgeEnds_.size(); at += 2) {
      const EdgeEnd& from = edgeEnds_[at];
      const EdgeEnd& to = edgeEnds_[at + 1];
      const auto refuse = [&](const std::string& cause) {
        reading_.fail(to.line, fmt::format("the fixed edge {} {} {}", from.number, to.number, cause));
      };
      const tour::Edge edge{cityAt(from, problem.size()), cityAt(to, problem.size())};
      if (edge.from == edge.to) refuse("joins a city to itself");

      using enum FixedEdges::Verdict;
      const FixedEdges::Verdict verdict = edges.add(edge);
      if (verdict == FullAtFrom)
        refuse(fmt::format("is the {} city {}", directed ? "second out of" : "third at", from.number));
      if (verdict == FullAtTo)
        refuse(fmt::format("is the {} city {}", directed ? "second into" : "third at", to.number));
      if (verdict == ShortCycle) refuse("closes a loop that leaves other cities out");
      if (verdict == Added) problem.fixedEdges.push_back(edge);
    }
  }

  Reading& reading_;
  std::int64_t line_ = 0;
  Section section_ = Section::None;
  bool ended_ = false;

  bool saidSymmetric_ = false;
  std::optional<int> dimension_;
  const WeightType* type_ = nullptr;
  std::string format_;
  TsplibNodes nodes_;
  TsplibNodes display_;
  std::vector<double> weights_;
  int firstRow_ = 1;  ///< the number of a matrix's first city
  std::vector<EdgeEnd> edgeEnds_;
  std::vector<std::pair<int, std::string_view>> names_;  ///< by position from 1, as Save Cities writes them
};

/// The first of `keys` that begins one of the first lines; empty if none does.
std::string_view firstKeyword(std::string_view text, std::initializer_list<std::string_view> keys) {
  constexpr int kLinesToTry = 200;
  for (int line = 0; line < kLinesToTry && !text.empty(); ++line) {
    constexpr std::size_t kLongestKeyword = 64;
    const auto* key =
        std::find(keys.begin(), keys.end(), splitKeyword(takeLine(text).substr(0, kLongestKeyword)).first);
    if (key != keys.end()) return *key;
  }
  return {};
}

}  // namespace

std::pair<std::string, std::string_view> splitKeyword(std::string_view line) {
  const std::string_view key = line.substr(0, line.find_first_of(": \t"));
  std::string_view value = trim(line.substr(key.size()));
  if (value.starts_with(':')) value = trim(value.substr(1));
  return {upperCase(trim(key)), value};
}

bool isTsplib(std::string_view text) {
  return !firstKeyword(text, {"EDGE_WEIGHT_TYPE", "NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION",
                              "EDGE_DATA_SECTION", "TOUR_SECTION"})
              .empty();
}

bool isTsplibTour(std::string_view text) {
  return firstKeyword(text, {"NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "TOUR_SECTION"}) == "TOUR_SECTION";
}

void checkTsplibHeader(Reading& reading, std::string_view start) {
  TsplibParser(reading).checkHeader(start);
}

tour::Problem readTsplib(Reading& reading, std::string_view text) {
  return TsplibParser(reading).parse(text);
}

}  // namespace ks::app

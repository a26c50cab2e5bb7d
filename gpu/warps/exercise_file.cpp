#include "gpu/warps/exercise_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <locale>
#include <set>
#include <sstream>
#include <utility>

#include "gpu/warps/launch_plan.h"
#include "gpu/warps/limits.h"

namespace ks::warps {
namespace {

constexpr std::string_view kHead = "kernelscope exercise";
constexpr std::string_view kReference = "reference";
constexpr std::size_t kMaxParameters = 8;  // of each kind
constexpr std::size_t kMaxCases = 64;
constexpr std::size_t kMaxName = 40;

/// In the order of Fill::Kind.
constexpr std::array<std::string_view, 9> kFillNames{"unwritten", "zeros",   "index", "whole",   "addends",
                                                     "orders",    "uniform", "tones", "low-pass"};

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// Removes the text up to `mark` and the mark, and returns that text.
std::string_view takeUntil(std::string_view& text, std::string_view mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + mark.size(), text.size()));
  return taken;
}

std::string_view takeWord(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trimmed(text.substr(word.size()));
  return word;
}

bool isLetter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool isNameWith(std::string_view name, char sign) {
  const auto fits = [sign](char c) { return isLetter(c) || (c >= '0' && c <= '9') || c == sign; };
  return !name.empty() && name.size() <= kMaxName && isLetter(name[0]) && std::ranges::all_of(name, fits);
}

std::string signatureOf(const Exercise& exercise) {
  std::vector<std::string> parameters;
  parameters.reserve(exercise.buffers.size() + exercise.sizes.size());
  for (const BufferRule& buffer : exercise.buffers) {
    parameters.push_back(fmt::format("{}{}* {}", &buffer == &exercise.buffers.back() ? "" : "const ",
                                     buffer.type == Buffer::Type::Int ? "int" : "float", buffer.name));
  }
  for (const SizeRule& size : exercise.sizes) parameters.push_back(fmt::format("int {}", size.name));
  return fmt::format("__global__ void kernel({})", fmt::join(parameters, ", "));
}

class ExerciseParser {
 public:
  Exercise parse(std::string_view text) {
    if (std::ssize(text) > kMaxSourceBytes)
      refuse(fmt::format("An exercise is limited to {} KiB.", kMaxSourceBytes >> 10));
    std::string* section = nullptr;
    while (!text.empty()) {
      ++line_;
      const std::string_view whole = takeUntil(text, "\n");
      const std::string_view line = trimmed(whole);
      if (headed_ && whole.starts_with("---")) {
        section = openSection(trimmed(line.substr(std::min(line.find_first_not_of('-'), line.size()))));
      } else if (section != nullptr) {
        section->append(whole).append("\n");
      } else if (!line.empty() && line[0] != '#') {
        readSetting(line);
      }
    }
    line_ = 0;
    complete();
    return std::move(exercise_);
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const { throw Refusal(line_, cause); }

  void noteOnce(std::string_view key) {
    if (!lines_.emplace(key, line_).second) refuse(fmt::format("`{}` is given twice.", key));
  }

  std::string* openSection(std::string_view name) {
    if (name != kReference && name != "starter")
      refuse("A section begins with `--- reference` or `--- starter`.");
    noteOnce(name);
    return name == "starter" ? &exercise_.starter : &exercise_.reference.assign(line_, '\n');
  }

  void readSetting(std::string_view rest) {
    if (!std::exchange(headed_, true)) {
      if (rest != kHead) refuse(fmt::format("An exercise begins with the line `{}`.", kHead));
      return;
    }
    const std::string_view key = takeWord(rest);
    if (key == "task") {
      exercise_.task.text.append(exercise_.task.text.empty() ? "" : " ").append(rest);
    } else if (key == "size") {
      readSize(rest);
    } else if (key == "input" || key == "output") {
      readBuffer(rest, key == "output");
    } else if (key == "limit") {
      readLimit(rest);
    } else if (key == "case") {
      caseLines_.emplace_back(rest, line_);
      if (caseLines_.size() > kMaxCases) refuse(fmt::format("An exercise has at most {} cases.", kMaxCases));
    } else {
      readSingle(key, rest);
    }
  }

  void readSingle(std::string_view key, std::string_view value) {
    const std::map<std::string_view, std::string*> texts{{"name", &exercise_.task.exercise},
                                                         {"title", &exercise_.task.title},
                                                         {"grid", &exercise_.grid},
                                                         {"block", &exercise_.block},
                                                         {"work", &exercise_.work}};
    if (texts.contains(key)) {
      if (value.empty()) refuse(fmt::format("`{}` needs a value.", key));
      *texts.at(key) = value;
    } else if (key == "tolerance") {
      exercise_.tolerance = value == kReference ? std::nullopt : std::optional(number(value, 0, 1));
    } else if (key == "budget") {
      exercise_.budget = whole(value, 1'000'000'000);
    } else if (key == "show" && value == "response") {
      exercise_.response = true;
    } else {
      refuse(
          fmt::format("`{:.40}` is no setting of an exercise. They are: name, title, task, size, input, "
                      "output, grid, block, tolerance, limit, case, budget, work and `show response`.",
                      key));
    }
    noteOnce(key);
    if (key == "name" && !isExerciseName(value))
      refuse(fmt::format("A name is up to {} letters, digits and hyphens, such as `row-sums`.", kMaxName));
  }

  double number(std::string_view text, double least, double most) const {
    std::istringstream stream{std::string(trimmed(text))};
    stream.imbue(std::locale::classic());
    double value = 0;
    if (!(stream >> value) || !stream.eof() || value < least || value > most)
      refuse(fmt::format("A number from {} to {} belongs where `{:.40}` is.", least, most, trimmed(text)));
    return value;
  }

  int whole(std::string_view text, int most) const {
    const double value = number(text, 1, most);
    if (value != std::floor(value)) refuse(fmt::format("`{:.40}` is not a whole number.", text));
    return static_cast<int>(value);
  }

  std::string parameterName(std::string_view name, std::size_t earlier) {
    if (earlier == kMaxParameters)
      refuse(fmt::format("An exercise has at most {0} buffers and {0} sizes.", kMaxParameters));
    if (!isNameWith(name, '_')) refuse(fmt::format("`{:.40}` cannot be the name of a parameter.", name));
    if (!parameters_.insert(name).second) refuse(fmt::format("There is a parameter `{}` already.", name));
    return std::string(name);
  }

  /// `n 2000, most 4096, real 1000000`
  void readSize(std::string_view rest) {
    std::string_view part = takeUntil(rest, ",");
    SizeRule size{.name = parameterName(takeWord(part), exercise_.sizes.size())};
    if (size.name == "x" || std::ranges::count(kLaunchWords, size.name) > 0)
      refuse(fmt::format("`{}` has a meaning in the launch comment, so it cannot name a size.", size.name));
    size.usual = whole(part, kMaxElements);
    while (!rest.empty()) {
      part = takeUntil(rest, ",");
      const std::string_view key = takeWord(part);
      if (key != "most" && key != "real") refuse("A size is written as `size n 500, most 9000, real 9000`.");
      (key == "most" ? size.most : size.real) = whole(part, key == "most" ? kMaxElements : kMaxRealElements);
    }
    if (size.usual > size.most) refuse(fmt::format("`{}` is more than its most.", size.name));
    exercise_.sizes.push_back(std::move(size));
  }

  /// `float in[rows][columns], uniform 0..1, constant constantIn`
  void readBuffer(std::string_view rest, bool output) {
    constexpr const char* kForm = "A buffer is written as `float in[n]` or `int table[rows][columns]`.";
    if (lines_.contains("output")) refuse("There is one output, and it comes after the inputs.");
    if (output) noteOnce("output");
    std::string_view part = takeUntil(rest, ",");
    const std::string_view type = takeWord(part);
    if ((type != "float" && type != "int") || !part.ends_with(']')) refuse(kForm);
    BufferRule buffer{.name = parameterName(trimmed(takeUntil(part, "[")), exercise_.buffers.size()),
                      .type = type == "int" ? Buffer::Type::Int : Buffer::Type::Float,
                      .line = line_};
    for (; !part.empty(); takeUntil(part, "[")) buffer.extents.emplace_back(takeUntil(part, "]"));
    if (buffer.extents.empty() || buffer.extents.size() > 2) refuse(kForm);
    buffer.fill = fillOf(output ? "unwritten" : type == "int" ? "whole -99..99" : "uniform -1..1", buffer);
    while (!rest.empty()) {
      const std::string_view all = part = takeUntil(rest, ",");
      if (takeWord(part) != "constant") {
        buffer.fill = fillOf(all, buffer);
        continue;
      }
      if (output || !isNameWith(part, '_')) refuse("`constant` names an array for a copy of an input.");
      buffer.constantArray = part;
    }
    exercise_.buffers.push_back(std::move(buffer));
  }

  Fill fillOf(std::string_view text, const BufferRule& buffer) const {
    constexpr double kGreatest = 1e30;
    const std::string_view name = takeWord(text);
    const auto place = std::ranges::find(kFillNames, name) - kFillNames.begin();
    if (place == std::ssize(kFillNames))
      refuse(fmt::format("A buffer cannot hold `{:.40}`. It holds: {}.", name, fmt::join(kFillNames, ", ")));
    Fill fill{.kind = static_cast<Fill::Kind>(place), .line = line_};
    if (fill.kind >= Fill::Kind::Uniform && buffer.type == Buffer::Type::Int)
      refuse(fmt::format("`{}` is for floats, and `{}` holds ints.", name, buffer.name));
    if (fill.kind == Fill::Kind::Uniform || fill.kind == Fill::Kind::Whole) {
      fill.first = takeUntil(text, "..");
      fill.last = text;
      if (text.empty()) refuse(fmt::format("`{0}` needs its ends, as in `{0} -1..1`.", name));
    } else if (fill.kind == Fill::Kind::Index && text.starts_with('%')) {
      fill.last = text.substr(1);
    } else if (!text.empty()) {
      refuse(fmt::format("A comma belongs between `{}` and `{:.40}`.", name, text));
    }
    if (fill.kind != Fill::Kind::Uniform) return fill;
    fill.low = number(fill.first, -kGreatest, kGreatest);
    fill.high = number(fill.last, fill.low, kGreatest);
    return fill;
  }

  void readLimit(std::string_view rest) {
    const std::string_view measure = takeWord(rest);
    if (!isMeasure(measure)) {
      refuse(
          fmt::format("`{:.40}` cannot be limited. There are: {}, and the keys of the counts, such as "
                      "global_load_sectors.",
                      measure, namesOfMeasures()));
    }
    noteOnce(measure);
    exercise_.limits.push_back({std::string(measure), number(rest, 0, 1e15)});
  }

  /// With each size changed from its usual value.
  template <class Change>
  Case caseWith(std::string_view title, Change change) const {
    Case made{.title = std::string(title), .line = line_};
    for (const SizeRule& size : exercise_.sizes)
      made.sizes.push_back({size.name, std::min(change(size.usual), size.most)});
    return made;
  }

  /// `Very many taps: n 40, tapCount 1024, taps uniform -1..1`
  Case caseOf(std::string_view rest) const {
    Case made = caseWith(trimmed(takeUntil(rest, ":")), std::identity());
    if (made.title.empty() || rest.empty()) refuse("A case is written as `case One element: n 1`.");
    while (!rest.empty()) {
      std::string_view part = takeUntil(rest, ",");
      const std::string_view name = takeWord(part);
      const auto size = std::ranges::find(exercise_.sizes, name, &SizeRule::name);
      const auto buffer = std::ranges::find(exercise_.buffers, name, &BufferRule::name);
      if (size != exercise_.sizes.end()) {
        made.sizes[size - exercise_.sizes.begin()].value = whole(part, size->most);
      } else if (buffer != exercise_.buffers.end()) {
        made.fills[buffer->name] = fillOf(part, *buffer);
      } else {
        refuse(fmt::format("`{:.40}` is neither a size nor a buffer of this exercise.", name));
      }
    }
    return made;
  }

  void addCases() {
    std::vector<Case>& cases = exercise_.cases;
    cases.push_back(caseWith("The usual sizes", std::identity()));
    if (caseLines_.empty()) {
      cases.push_back(caseWith("Sizes that fill no block", [](int usual) { return (usual + 1) | 1; }));
      cases.push_back(caseWith("Less than a warp", [](int usual) { return std::min(usual, 6); }));
      cases.push_back(caseWith("One element", [](int) { return 1; }));
    }
    for (const auto& [text, line] : caseLines_) {
      line_ = line;
      cases.push_back(caseOf(text));
    }
  }

  void checkLaunch() const {
    try {
      planOf(Directives(""), exercise_);
    } catch (const Refusal& refusal) {
      const auto given = lines_.find(lines_.contains("grid") ? "grid" : "block");
      throw Refusal(given != lines_.end() ? given->second : exercise_.buffers.back().line, refusal.what());
    }
  }

  void complete() {
    if (!headed_) refuse(fmt::format("An exercise begins with the line `{}`.", kHead));
    for (const char* key : {"name", "output"})
      if (!lines_.contains(key)) refuse(fmt::format("The exercise has no `{}` line.", key));
    Task& task = exercise_.task;
    if (task.title.empty()) task.title = task.exercise;
    task.signature = signatureOf(exercise_);
    for (const Limit& limit : exercise_.limits) task.text.append(" ").append(sentenceOf(limit));
    if (exercise_.grid.empty()) {
      exercise_.grid =
          fmt::format("(({}) + block - 1) / block", fmt::join(exercise_.buffers.back().extents, ") * ("));
    }
    if (exercise_.starter.empty()) exercise_.starter = emptyKernelFor(task);
    // So that a copy which is saved beside the exercise finds it.
    if (Directives(exercise_.starter).find("exercise") == nullptr)
      exercise_.starter.insert(0, fmt::format("// kernelscope: exercise {}\n", task.exercise));
    addCases();
    for (const BufferRule& buffer : exercise_.buffers)
      for (const std::string& extent : buffer.extents)
        valueOf(extent, buffer.line, exercise_, exercise_.cases[0].sizes);
    checkLaunch();
  }

  Exercise exercise_;
  int line_ = 0;
  bool headed_ = false;
  std::map<std::string_view, int> lines_;  ///< of what may be given once
  std::set<std::string_view> parameters_;
  std::vector<std::pair<std::string_view, int>> caseLines_;  ///< they may name what is declared later
};

}  // namespace

Exercise parseExercise(const ExerciseFile& file) {
  Exercise exercise = ExerciseParser().parse(file.text);
  exercise.ptx = file.ptx;
  return exercise;
}

bool isExerciseName(std::string_view name) {
  return isNameWith(name, '-');
}

}  // namespace ks::warps

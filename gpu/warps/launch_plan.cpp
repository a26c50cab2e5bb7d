#include "gpu/warps/launch_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

namespace ks::warps {
namespace {

std::string withCommas(std::span<const std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : ", ").append(name);
  return text;
}

/// Works out the comment's values. They may name each other, in any order.
class Planner {
 public:
  Planner(const Directives& directives, const Exercise& exercise, Sizes fixed, Scale scale)
      : directives_(directives), exercise_(exercise), fixed_(fixed), onModel_(scale == Scale::Model) {}

  int valueOf(std::string_view text, int line) {
    subject_ = "The exercise";
    return static_cast<int>(evaluate(commentWords(text, line), line));
  }

  Launch plan() {
    checkNames();
    Launch launch;
    for (const SizeRule& rule : exercise_.sizes) launch.sizes.push_back({rule.name, size(rule)});
    launch.block = shape("block");
    launch.grid = shape("grid");
    if (onModel_ && launch.grid.count() * launch.block.count() > kMaxThreads) {
      throw Refusal(lineOf("grid"), fmt::format("The launch has {} threads, and the model takes at most {}.",
                                                launch.grid.count() * launch.block.count(), kMaxThreads));
    }
    if (const Directive* shared = directives_.find("shared"))
      launch.sharedBytes = within(evaluate(shared->value, shared->name.line), "shared", 0, kMaxSharedBytes);
    return launch;
  }

 private:
  /// An expression that is being read.
  struct Cursor {
    std::span<const SourceWord> all;
    int line = 0;
    std::string_view subject;
    std::size_t next = 0;

    std::string_view peek() const { return next < all.size() ? all[next].text : std::string_view(); }
    std::string_view take() {
      const std::string_view word = peek();
      ++next;
      return word;
    }
    [[noreturn]] void refuse(std::string_view cause) const {
      throw Refusal(line, fmt::format("{} cannot use `{:.60}`: {}.", subject, textOf(all), cause));
    }
  };

  static constexpr int kMaxInt = std::numeric_limits<int>::max();
  static constexpr int kMaxDepth = 64;
  static constexpr int kMaxOperands = 10'000;
  static constexpr int kMaxBlockDepth = 64;     // a card's limit for block.z
  static constexpr int kMaxGridHeight = 65535;  // and for grid.y and grid.z

  int lineOf(std::string_view name) const {
    const Directive* directive = directives_.find(name);
    return directive != nullptr ? directive->name.line : launchLine(directives_);
  }

  void checkNames() const {
    std::vector<std::string_view> known(kLaunchWords.begin(), kLaunchWords.end());
    for (const SizeRule& rule : exercise_.sizes) known.push_back(rule.name);
    for (const Directive& directive : directives_.launch) {
      if (std::ranges::count(known, directive.name.text) > 0) continue;
      throw Refusal(directive.name.line,
                    fmt::format("The launch comment cannot set `{}`. For the exercise `{}` it sets: {}.",
                                directive.name.text, exercise_.task.exercise, withCommas(known)));
    }
  }

  int within(std::int64_t value, std::string_view name, int least, int most) const {
    if (value >= least && value <= most) return static_cast<int>(value);
    throw Refusal(lineOf(name.substr(0, name.find('.'))),
                  fmt::format("`{}` is {}, but must be from {} to {}.", name, value, least, most));
  }

  int size(const SizeRule& rule) {
    const auto fixed = std::ranges::find(fixed_, rule.name, &Size::name);
    const Directive* given = directives_.find(rule.name);
    const std::int64_t value = fixed != fixed_.end() ? fixed->value
                               : given != nullptr    ? evaluate(given->value, given->name.line)
                                                     : rule.usual;
    return within(value, rule.name, 1, onModel_ ? rule.most : kMaxInt);
  }

  Dim3 shape(std::string_view name) {
    const bool block = name == "block";
    const int line = lineOf(name);
    const Directive* given = directives_.find(name);
    const auto parts = splitAt(
        given != nullptr ? given->value : commentWords(block ? exercise_.block : exercise_.grid, line), "x");
    if (parts.size() > 3 || std::ranges::any_of(parts, &SourceWords::empty))
      throw Refusal(line, fmt::format("A {0} has one to three dimensions, as in `{0} 32x8`.", name));
    const std::array most = block ? std::array{kMaxBlockThreads, kMaxBlockThreads, kMaxBlockDepth}
                                  : std::array{onModel_ ? static_cast<int>(kMaxThreads) : kMaxInt,
                                               kMaxGridHeight, kMaxGridHeight};
    std::array sides{1, 1, 1};
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
      const std::string side =
          parts.size() == 1 ? std::string(name) : fmt::format("{}.{}", name, "xyz"[axis]);
      sides[axis] = within(evaluate(parts[axis], line), side, 1, most[axis]);
    }
    const Dim3 result{sides[0], sides[1], sides[2]};
    within(result.count(), name, 1, most[0]);
    return result;
  }

  std::int64_t evaluate(std::span<const SourceWord> words, int line) {
    Cursor cursor{words, line, subject_};
    const std::int64_t value = expression(cursor, 1);
    if (!cursor.peek().empty())
      cursor.refuse(fmt::format("an operator or a comma belongs before `{}`", cursor.peek()));
    return value;
  }

  static int precedenceOf(std::string_view sign) {
    if (sign == "*" || sign == "/" || sign == "%") return 3;
    if (sign == "+" || sign == "-") return 2;
    return sign == "<<" || sign == ">>" ? 1 : 0;
  }

  std::int64_t expression(Cursor& cursor, int precedence) {
    std::int64_t value = operand(cursor);
    while (precedenceOf(cursor.peek()) >= precedence) {
      const std::string_view sign = cursor.take();
      const std::int64_t right = expression(cursor, precedenceOf(sign) + 1);
      if ((sign == "/" || sign == "%") && right == 0) cursor.refuse("it divides by zero");
      if (precedenceOf(sign) == 1 && (right < 0 || right > 31)) cursor.refuse("a shift is from 0 to 31");
      value = sign == "+"    ? value + right
              : sign == "-"  ? value - right
              : sign == "*"  ? value * right
              : sign == "/"  ? value / right
              : sign == "%"  ? value % right
              : sign == "<<" ? value << right
                             : value >> right;
      if (std::abs(value) > kMaxInt) cursor.refuse("it is too large for an int");
    }
    return value;
  }

  std::int64_t operand(Cursor& cursor) {
    if (++depth_ > kMaxDepth || ++operands_ > kMaxOperands)
      cursor.refuse("it depends on itself, or is too deeply nested");
    const std::string_view word = cursor.take();
    std::int64_t value = 0;
    if (word == "-") {
      value = -operand(cursor);
    } else if (word == "(") {
      value = expression(cursor, 1);
      if (cursor.take() != ")") cursor.refuse("a bracket is not closed");
    } else if (word == "sizeof") {
      value = sizeOfType(cursor);
    } else if (const auto number = SourceWord{word}.number()) {
      value = *number;
    } else {
      value = named(word, cursor);
    }
    --depth_;
    return value;
  }

  static int sizeOfType(Cursor& cursor) {
    static const std::map<std::string_view, int> sizes{
        {"char", 1},   {"short", 2}, {"int", 4},    {"unsigned", 4}, {"float", 4},
        {"double", 8}, {"int2", 8},  {"float2", 8}, {"int4", 16},    {"float4", 16}};
    const bool opened = cursor.take() == "(";
    const auto size = sizes.find(cursor.take());
    if (!opened || size == sizes.end() || cursor.take() != ")")
      cursor.refuse("`sizeof` takes a plain type here, such as `float`");
    return size->second;
  }

  std::int64_t named(std::string_view name, const Cursor& cursor) {
    const auto rule = std::ranges::find(exercise_.sizes, name, &SizeRule::name);
    if (rule != exercise_.sizes.end()) return size(*rule);
    for (const std::string_view whole : {"block", "grid"}) {
      if (!name.starts_with(whole)) continue;
      std::string_view part = name.substr(whole.size());
      if (part.empty()) return shape(whole).count();
      if (part.starts_with("Dim")) part.remove_prefix(3);
      if (part == ".x") return shape(whole).x;
      if (part == ".y") return shape(whole).y;
      if (part == ".z") return shape(whole).z;
    }
    if (const SourceConstant* constant = directives_.constant(name))
      return evaluate(constant->value, cursor.line);
    if (name.empty()) cursor.refuse("it ends too soon");
    std::vector<std::string_view> sizes(exercise_.sizes.size());
    std::ranges::transform(exercise_.sizes, sizes.begin(), &SizeRule::name);
    cursor.refuse(
        fmt::format("`{:.40}` is not an int, a constant of the source, or one of {}, block and grid", name,
                    withCommas(sizes)));
  }

  const Directives& directives_;
  const Exercise& exercise_;
  Sizes fixed_;
  bool onModel_;
  std::string_view subject_ = "The launch comment";
  int depth_ = 0;
  int operands_ = 0;
};

std::shared_ptr<const Exercise> parsed(const ExerciseFile& file) {
  try {
    return std::make_shared<const Exercise>(parseExercise(file));
  } catch (const Refusal& refusal) {
    throw Refusal(0, fmt::format("Line {} of the exercise: {}", refusal.diagnostic().line, refusal.what()));
  }
}

}  // namespace

std::shared_ptr<const Exercise> exerciseOf(const Directives& directives, const ExerciseFile* own) {
  std::vector<std::shared_ptr<const Exercise>> known;
  if (own != nullptr) known.push_back(parsed(*own));
  for (const BuiltInExercise& builtIn : builtInExercises()) known.push_back(builtIn.exercise);
  const Directive* named = directives.find("exercise");
  std::vector<std::string_view> names;
  for (const std::shared_ptr<const Exercise>& exercise : known) {
    if (named == nullptr || exercise->task.exercise == textOf(named->value)) return exercise;
    names.push_back(exercise->task.exercise);
  }
  throw Refusal(named->name.line,
                fmt::format("There is no exercise `{0:.60}`. The exercises are: {1}. Any other is read from "
                            "`{0:.60}.exercise`, beside the kernel's file, when that is opened.",
                            textOf(named->value), withCommas(names)));
}

Launch planOf(const Directives& directives, const Exercise& exercise, Sizes fixed, Scale scale) {
  if (directives.problem) throw Refusal(directives.problem->line, directives.problem->message);
  return Planner(directives, exercise, fixed, scale).plan();
}

int valueOf(std::string_view expression, int line, const Exercise& exercise, Sizes sizes) {
  return Planner(Directives(""), exercise, sizes, Scale::Card).valueOf(expression, line);
}

int launchLine(const Directives& directives) {
  return directives.launch.empty() ? 0 : directives.launch.front().name.line;
}

}  // namespace ks::warps

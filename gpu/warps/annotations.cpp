#include "gpu/warps/annotations.h"

#include <algorithm>
#include <string>

#include "gpu/warps/launch_plan.h"

namespace ks::warps {
namespace {

constexpr std::string_view kBlock = "block";

struct Edit {
  std::string_view old;  ///< within the source
  std::int64_t value = 0;
};

std::string edited(std::string_view source, std::vector<Edit> edits) {
  std::ranges::sort(edits, std::greater(), [](const Edit& edit) { return edit.old.data(); });
  std::string text(source);
  for (const Edit& edit : edits)
    text.replace(edit.old.data() - source.data(), edit.old.size(), std::to_string(edit.value));
  return text;
}

bool mentions(std::span<const SourceWord> words, std::string_view start) {
  return std::ranges::any_of(words, [&](const SourceWord& word) { return word.text.starts_with(start); });
}

/// Whether some term multiplies the block's number by its size, so that the grid is one long row of threads.
bool numbersThreadsThrough(std::span<const SourceWord> code) {
  bool index = false;
  bool size = false;
  for (const SourceWord& word : code) {
    if (word == ";" || word == "+" || word == ",") index = size = false;
    index = index || word == "blockIdx";
    size = size || word == "blockDim";
    if (index && size) return true;
  }
  return false;
}

/// Changes the block's last dimension, and with it what in the comment was written for that size.
class BlockSlider {
 public:
  /// Throws Refusal.
  BlockSlider(std::string_view source, const ExerciseFile* own)
      : exercise_(exerciseOf(Directives(source), own)),
        source_(withBlock(source)),
        directives_(source_),
        plan_(planOf(directives_, *exercise_)) {
    const Directive* block = directives_.find(kBlock);
    if (block == nullptr) throw Refusal(0, "The source ends inside a comment or a string.");
    const std::vector<SourceWords> sides = splitAt(block->value, "x");
    axis_ = sides.size() - 1;
    number_ = sides.back();
    constant_ = number_.size() == 1 ? directives_.constant(number_[0].text) : nullptr;
    if (constant_ != nullptr) number_ = constant_->value;
  }
  BlockSlider(const BlockSlider&) = delete;
  BlockSlider& operator=(const BlockSlider&) = delete;
  ~BlockSlider() = default;

  int threads() const { return static_cast<int>(plan_.block.count()); }

  /// None if the kernel may depend on the size that it has.
  std::optional<std::string> at(int threadCount) const {
    const auto old = literalOf(number_);
    if (!old || threadCount < 1 || threadCount % (threads() / *old) != 0) return std::nullopt;
    const int side = threadCount / (threads() / *old);
    std::vector<Edit> edits{{textOf(number_), side}};
    if (!codeAllows() || !gridFollows(*old, side, edits)) return std::nullopt;
    std::string text = edited(source_, edits);
    try {
      planOf(Directives(text), *exercise_);
    } catch (const Refusal&) {
      return std::nullopt;
    }
    return text;
  }

 private:
  /// At the end, so that no line moves.
  std::string withBlock(std::string_view source) const {
    const Directives directives(source);
    std::string text(source);
    if (directives.find(kBlock) != nullptr) return text;
    if (!text.ends_with('\n')) text += '\n';
    return text.append("// kernelscope: block ").append(exercise_->block).append("\n");
  }

  bool namesSize(std::span<const SourceWord> words) const {
    return mentions(words, kBlock) || (constant_ != nullptr && mentions(words, constant_->name.text));
  }

  /// The code must learn the size as it runs, and its shared memory must grow with it.
  bool codeAllows() const {
    const SourceWords& code = directives_.code;
    if (constant_ != nullptr) return constant_->choices.empty();  // a knob has its own slider
    if (!mentions(code, "blockDim")) return false;
    const Directive* shared = directives_.find("shared");
    return !mentions(code, "__shared__") || (shared != nullptr && namesSize(shared->value));
  }

  bool gridFollows(int old, int side, std::vector<Edit>& edits) const {
    const Directive* given = directives_.find("grid");
    if (given == nullptr) return true;
    const std::vector<SourceWords> sides = splitAt(given->value, "x");
    if (axis_ >= sides.size()) return false;
    const SourceWords& grid = sides[axis_];
    const std::int64_t covered =
        std::int64_t{old} * std::array{plan_.grid.x, plan_.grid.y, plan_.grid.z}[axis_];
    const bool roundsUp = mentions(grid, "+");
    const bool fits = covered % side == 0;
    if (namesSize(grid)) return roundsUp || fits;

    // As in `(n + 127) / 128`, where the divisor is the work of a block.
    const auto slash = std::ranges::find(grid, "/", &SourceWord::text);
    const int work = slash == grid.end() || slash + 1 == grid.end() ? 0 : slash[1].number().value_or(0);
    if (work > 0 && work % old == 0) {
      const std::int64_t scaled = std::int64_t{work} / old * side;
      edits.push_back({slash[1].text, scaled});
      for (auto word = grid.begin() + 1; word < slash; ++word) {
        const int less = work - word->number().value_or(-1);
        if (word[-1] == "+" && (less == 0 || less == 1)) edits.push_back({word->text, scaled - less});
      }
      return roundsUp || fits;
    }
    if (slash != grid.end()) return false;

    // A block for each piece of work keeps its grid. A row of threads keeps its length.
    if (!numbersThreadsThrough(directives_.code)) return constant_ == nullptr;
    edits.push_back({textOf(grid), covered / side});
    return literalOf(grid) && fits;
  }

  std::shared_ptr<const Exercise> exercise_;
  std::string source_;
  Directives directives_;
  Launch plan_;
  std::size_t axis_ = 0;
  SourceWords number_;
  const SourceConstant* constant_ = nullptr;  ///< if the comment names one as the size
};

std::optional<Knob> blockKnob(std::string_view source, const Directive* block, const ExerciseFile* own) {
  try {
    const BlockSlider slider(source, own);
    Knob knob{
        std::string(kBlock), block != nullptr ? block->name.line : 0, slider.threads(), {slider.threads()}};
    for (int threads = kLanes; threads <= kMaxBlockThreads; threads *= 2)
      if (threads != knob.value && slider.at(threads)) knob.choices.push_back(threads);
    std::ranges::sort(knob.choices);
    return knob.choices.size() > 1 ? std::optional(knob) : std::nullopt;
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Knob> knobsOf(std::string_view source, const ExerciseFile* own) {
  const Directives directives(source);
  std::vector<Knob> knobs;
  for (const SourceConstant& constant : directives.constants) {
    if (constant.choices.empty()) continue;
    knobs.push_back(
        {std::string(constant.name.text), constant.name.line, *literalOf(constant.value), constant.choices});
  }
  if (std::ranges::count(knobs, kBlock, &Knob::name) > 0) return knobs;
  if (const auto block = blockKnob(source, directives.find(kBlock), own)) knobs.push_back(*block);
  return knobs;
}

std::string withKnob(std::string_view source, std::string_view name, int value, const ExerciseFile* own) {
  const Directives directives(source);
  for (const SourceConstant& constant : directives.constants) {
    if (!constant.choices.empty() && constant.name == name)
      return edited(source, {{textOf(constant.value), value}});
  }
  try {
    return (name == kBlock ? BlockSlider(source, own).at(value) : std::nullopt).value_or(std::string(source));
  } catch (const Refusal&) {
    return std::string(source);
  }
}

}  // namespace ks::warps

// Floating point. An `.approx` instruction is computed as well as the host can, so a card's last bits differ.

#include <fmt/format.h>

#include <cmath>

#include "gpu/warps/instructions/table.h"

namespace ks::warps {
namespace {

template <class F>
void addArithmetic(InstructionTable& table) {
  const std::string type = fmt::format(".{} ", typeName<F>());
  const std::string bits = ".b" + std::to_string(8 * sizeof(F));
  table.add("mov" + type, *table.find("mov" + bits));
  table.add("selp" + type, *table.find("selp" + bits));

  const Width width = sizeof(F) == 8 ? Width::Wide : Width::Float;
  table.add("fma" + type + "mad" + type,
            Meaning{sizeof(F) == 8 ? vectorLoops().fuseDoubles : vectorLoops().fuseFloats,
                    std::vector(4, width), 2});
  table.add(
      "add" + type, [](F a, F b) { return a + b; }, 1);
  table.add(
      "sub" + type, [](F a, F b) { return a - b; }, 1);
  table.add(
      "mul" + type, [](F a, F b) { return a * b; }, 1);
  table.add(
      "div" + type + "div.full" + type + "div.approx" + type, [](F a, F b) { return a / b; }, 1);
  table.add(
      "rcp" + type + "rcp.approx" + type, [](F a) { return 1 / a; }, 1);
  table.add(
      "sqrt" + type + "sqrt.approx" + type, [](F a) { return std::sqrt(a); }, 1);
  table.add(
      "rsqrt.approx" + type, [](F a) -> F { return 1 / std::sqrt(static_cast<double>(a)); }, 1);
  table.add("neg" + type, [](F a) { return -a; });
  table.add("abs" + type, [](F a) { return std::fabs(a); });
  table.add("copysign" + type, [](F sign, F a) { return std::copysign(a, sign); });
  // A NaN gives way to a number, and -0 is less than +0.
  table.add(
      "min" + type, [](F a, F b) { return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b; },
      1);
  table.add(
      "max" + type, [](F a, F b) { return a > b || std::isnan(b) || (a == b && std::signbit(b)) ? a : b; },
      1);
}

template <class F>
void addComparisons(InstructionTable& table) {
  const std::string type = fmt::format(".{}", typeName<F>());
  table.add("setp.eq" + type, [](F a, F b) { return a == b; });
  table.add("setp.ne" + type, [](F a, F b) { return std::islessgreater(a, b); });
  table.add("setp.lt" + type, [](F a, F b) { return a < b; });
  table.add("setp.le" + type, [](F a, F b) { return a <= b; });
  table.add("setp.gt" + type, [](F a, F b) { return a > b; });
  table.add("setp.ge" + type, [](F a, F b) { return a >= b; });
  // These hold for a NaN too.
  table.add("setp.equ" + type, [](F a, F b) { return !std::islessgreater(a, b); });
  table.add("setp.neu" + type, [](F a, F b) { return a != b; });
  table.add("setp.ltu" + type, [](F a, F b) { return !(a >= b); });
  table.add("setp.leu" + type, [](F a, F b) { return !(a > b); });
  table.add("setp.gtu" + type, [](F a, F b) { return !(a <= b); });
  table.add("setp.geu" + type, [](F a, F b) { return !(a < b); });
  table.add("setp.num" + type, [](F a, F b) { return !std::isunordered(a, b); });
  table.add("setp.nan" + type, [](F a, F b) { return std::isunordered(a, b); });
  table.add("testp.finite" + type, [](F a) { return std::isfinite(a); });
  table.add("testp.infinite" + type, [](F a) { return std::isinf(a); });
  table.add("testp.notanumber" + type, [](F a) { return std::isnan(a); });
}

}  // namespace

void addFloatInstructions(InstructionTable& table) {
  addArithmetic<float>(table);
  addArithmetic<double>(table);
  addComparisons<float>(table);
  addComparisons<double>(table);
  table.add(
      "sin.approx.f32", [](float a) { return std::sin(a); }, 1);
  table.add(
      "cos.approx.f32", [](float a) { return std::cos(a); }, 1);
  table.add(
      "tanh.approx.f32", [](float a) { return std::tanh(a); }, 1);
  table.add(
      "ex2.approx.f32", [](float a) { return std::exp2(a); }, 1);
  table.add(
      "lg2.approx.f32", [](float a) { return std::log2(a); }, 1);

  // `.ftz` and `.sat` are made of these.
  table.add("flush.f32",
            [](float a) { return std::fpclassify(a) == FP_SUBNORMAL ? std::copysign(0.0F, a) : a; });
  table.add("saturate.f32", [](float a) { return a > 1 ? 1 : a > 0 ? a : 0; });
  table.add("saturate.f64", [](double a) { return a > 1 ? 1 : a > 0 ? a : 0; });
}

}  // namespace ks::warps

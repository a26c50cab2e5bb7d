#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ks::warps::ptx {

/// PTX as words, strings and single marks, without its comments. A word includes its dots, as in
/// `ld.global.f32`. What finds something unexpected throws Refusal.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  bool atEnd() const { return next_ >= tokens_.size(); }
  std::string_view peek(std::size_t ahead = 0) const;  ///< empty past the end
  int ptxLine() const;
  bool atNumber() const;

  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view word();

  /// With its sign. For `0f` and `0d` literals, the bits.
  std::int64_t number();

  /// Takes a number only if it has a decimal point.
  std::optional<double> real();

  void skipLine();
  void rewind() { next_ = 0; }

  [[noreturn]] void refuse(const std::string& cause) const;

  int sourceLine = 0;  ///< for refusals

 private:
  struct Token {
    std::string_view text;
    int ptxLine = 0;
  };

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace ks::warps::ptx

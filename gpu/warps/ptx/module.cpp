#include "gpu/warps/ptx/module.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <map>
#include <memory>
#include <unordered_map>

#include "gpu/warps/kernel.h"
#include "gpu/warps/ptx/tokens.h"

namespace ks::warps::ptx {
namespace {

constexpr std::size_t kMaxScopes = 16;
constexpr std::int64_t kMaxDeclared = std::int64_t{1} << 40;

std::optional<Symbol::Space> spaceOf(std::string_view word) {
  using enum Symbol::Space;
  static const std::map<std::string_view, Symbol::Space> kSpaces{{".reg", Register},   {".param", Parameter},
                                                                 {".local", Local},    {".shared", Shared},
                                                                 {".const", Constant}, {".global", Global}};
  const auto found = kSpaces.find(word);
  return found == kSpaces.end() ? std::nullopt : std::optional(found->second);
}

/// The compiler gives no line to what it has moved or merged. That joins the next instruction of its basic
/// block which has one, or else the one before. A store ends a statement, so it joins the one before.
void fillLines(std::vector<Statement>& body) {
  for (std::size_t index = body.size(); index-- > 1;) {
    Statement& earlier = body[index - 1];
    const bool ends = std::ranges::any_of(std::array<const char*, 4>{"br", "st.", "atom.", "red."},
                                          [&](const char* stem) { return earlier.opcode.starts_with(stem); });
    if (earlier.line == 0 && !ends && body[index].label.empty()) {
      earlier.line = body[index].line;
    }
  }
  for (std::size_t index = 1; index < body.size(); ++index) {
    if (body[index].line == 0) body[index].line = body[index - 1].line;
  }
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  Module run() {
    findSourceFile();
    for (bool external = false; !tokens_.atEnd();) {
      const std::string_view word = tokens_.peek();
      if (word == ".visible" || word == ".weak" || word == ".common" || word == ".extern") {
        external = tokens_.take() == ".extern";
        continue;
      }
      if (word == ".version" || word == ".target" || word == ".file" || word == ".alias") {
        tokens_.skipLine();
      } else if (tokens_.accept(".address_size")) {
        tokens_.expect("64");
      } else if (word == ".section") {
        while (tokens_.take() != "}") continue;
      } else if (word == ".entry" || word == ".func") {
        readFunction();
      } else {
        declare(external);
        tokens_.expect(";");
      }
      external = false;
    }
    return std::move(module_);
  }

 private:
  struct Scope {
    std::unordered_map<std::string_view, int> symbols;
    std::unordered_map<std::string_view, Symbol> families;  ///< `%r<9>` is %r0 to %r8
  };

  void findSourceFile() {
    const std::string ending = fmt::format("{}\"", kSourceName);
    while (!tokens_.atEnd()) {
      if (tokens_.take() != ".file" || !tokens_.atNumber()) continue;
      const std::int64_t file = tokens_.number();
      if (tokens_.peek().ends_with(ending) || tokens_.peek(1).ends_with(ending)) sourceFile_ = file;
    }
    tokens_.rewind();
  }

  std::int64_t readCount() {
    const std::int64_t count = tokens_.number();
    if (count < 0 || count > kMaxDeclared) tokens_.refuse("a size is out of range");
    return count;
  }

  /// Returns the last symbol of the declaration.
  int declare(bool external = false) {
    const auto space = spaceOf(tokens_.peek());
    if (!space) tokens_.refuse(fmt::format("it does not know '{}'", tokens_.peek().substr(0, 40)));
    tokens_.take();
    Symbol common;
    common.space = *space;
    common.external = external;
    while (tokens_.peek().starts_with('.')) {
      const std::string_view word = tokens_.take();
      if (word == ".align") {
        common.alignment = static_cast<int>(std::clamp<std::int64_t>(readCount(), 1, 1024));
      } else if (const auto bytes = bytesOfType(word.substr(1))) {
        common.typeBytes = *bytes;
      } else if (word != ".pred" && word != ".ptr" && !spaceOf(word)) {
        tokens_.refuse(fmt::format("it has no variables of type '{}'", word.substr(0, 40)));
      }
    }
    if (common.typeBytes == 0 && *space != Symbol::Space::Register) tokens_.refuse("a variable has no type");
    declareOne(common);
    while (*space == Symbol::Space::Register && tokens_.accept(",")) declareOne(common);
    return static_cast<int>(module_.symbols.size()) - 1;
  }

  void declareOne(Symbol symbol) {
    symbol.name = tokens_.word();
    if (symbol.space == Symbol::Space::Register && tokens_.accept("<")) {
      symbol.elements = readCount();
      tokens_.expect(">");
      scopes_.back().families[symbol.name] = symbol;
      return;
    }
    if (symbol.space != Symbol::Space::Register && tokens_.accept("[")) {
      symbol.elements = tokens_.atNumber() ? readCount() : 0;
      tokens_.expect("]");
    }
    if (tokens_.accept("=")) {
      const bool list = tokens_.accept("{");
      do {
        const bool generic = tokens_.peek(1) == "(" && tokens_.accept("generic") && tokens_.accept("(");
        Operand& item = symbol.initialiser.emplace_back(readTerm());
        if (generic) tokens_.expect(")");
        if (generic && tokens_.accept("+")) item.value = tokens_.number();
      } while (list && tokens_.accept(","));
      if (list) tokens_.expect("}");
    }
    add(scopes_.back(), std::move(symbol));
  }

  int add(Scope& scope, Symbol symbol) {
    const int index = static_cast<int>(module_.symbols.size());
    scope.symbols[symbol.name] = index;
    module_.symbols.push_back(std::move(symbol));
    return index;
  }

  int lookUp(std::string_view name) {
    const std::size_t stem = name.find_last_not_of("0123456789") + 1;
    std::int64_t number = kMaxDeclared;
    std::from_chars(name.data() + stem, name.data() + name.size(), number);
    for (std::size_t depth = scopes_.size(); depth-- > 0;) {
      Scope& scope = scopes_[depth];
      if (const auto found = scope.symbols.find(name); found != scope.symbols.end()) return found->second;
      const auto family = scope.families.find(name.substr(0, stem));
      if (family == scope.families.end() || number >= *family->second.elements) continue;
      Symbol member = family->second;
      member.name = name;
      member.elements.reset();
      return add(scope, std::move(member));
    }
    return -1;
  }

  Operand readTerm() {
    Operand term;
    if (tokens_.atNumber()) {
      term.real = tokens_.real();
      if (!term.real) term.value = tokens_.number();
      return term;
    }
    term.negated = tokens_.accept("!");
    term.name = tokens_.word();
    term.symbol = lookUp(term.name);
    term.kind = term.symbol < 0 ? Operand::Kind::Name : Operand::Kind::Symbol;
    if (tokens_.accept("+") || tokens_.peek() == "-") term.value = tokens_.number();
    return term;
  }

  Operand readOperand() {
    Operand operand;
    if (tokens_.accept("[")) {
      operand = readTerm();
      operand.indirect = true;
      tokens_.expect("]");
      return operand;
    }
    operand.kind = Operand::Kind::List;
    if (tokens_.peek() == "{" || tokens_.peek() == "(") {
      const std::string_view end = tokens_.take() == "{" ? "}" : ")";
      while (!tokens_.accept(end)) {
        if (!operand.items.empty()) tokens_.expect(",");
        operand.items.push_back(readTerm());
      }
      return operand;
    }
    operand.items.push_back(readTerm());
    if (!tokens_.accept("|")) return operand.items.front();
    operand.items.push_back(readTerm());
    return operand;
  }

  std::vector<int> readParameters() {
    std::vector<int> parameters;
    if (!tokens_.accept("(")) return parameters;
    while (!tokens_.accept(")")) {
      if (!parameters.empty()) tokens_.expect(",");
      if (tokens_.peek() != ".param") tokens_.expect(".param");
      parameters.push_back(declare());
    }
    return parameters;
  }

  void readFunction() {
    Function function;
    function.entry = tokens_.take() == ".entry";
    scopes_.emplace_back();
    function.results = readParameters();
    function.name = tokens_.word();
    function.parameters = readParameters();
    while (tokens_.peek().starts_with('.')) {
      const bool bounds = tokens_.take() == ".maxntid";
      std::int64_t product = 1;
      while (tokens_.atNumber()) {
        product = std::min<std::int64_t>(product * readCount(), kMaxBlockThreads);
        tokens_.accept(",");
      }
      if (bounds) function.mostThreads = product;
    }
    if (tokens_.accept(";")) {
      scopes_.pop_back();
      return;
    }
    tokens_.expect("{");
    line_ = 0;
    while (scopes_.size() > 1) readInBody(function.body);
    fillLines(function.body);
    module_.functions.push_back(std::move(function));
  }

  void readInBody(std::vector<Statement>& body) {
    if (tokens_.accept("{")) {
      if (scopes_.size() >= kMaxScopes) tokens_.refuse("braces are nested too deeply");
      scopes_.emplace_back();
    } else if (tokens_.accept("}")) {
      scopes_.pop_back();
    } else if (tokens_.peek() == ".loc") {
      readLocation();
    } else if (tokens_.accept(".pragma")) {
      while (tokens_.take() != ";") continue;
    } else if (tokens_.peek().starts_with('.')) {
      declare();
      tokens_.expect(";");
    } else if (!tokens_.accept(";")) {
      Statement statement = readStatement();
      // The labels that only debuggers use would cut basic blocks apart.
      const auto names = [&](std::string_view stem) {
        return statement.label.starts_with(fmt::format("L{}", stem)) ||
               statement.label.starts_with(fmt::format("$L__{}", stem));
      };
      if (statement.label.empty() || (!names("tmp") && !names("func_"))) body.push_back(std::move(statement));
    }
  }

  void readLocation() {
    const int ptxLine = tokens_.ptxLine();
    tokens_.take();
    const std::int64_t file = tokens_.number();
    const std::int64_t line = tokens_.number();
    if (tokens_.ptxLine() == ptxLine) tokens_.skipLine();
    line_ = file == sourceFile_ && line > 0 && line <= kMaxSourceBytes ? static_cast<int>(line) : 0;
    if (line_ > 0) tokens_.sourceLine = line_;
  }

  Statement readStatement() {
    Statement statement;
    statement.ptxLine = statement.lastPtxLine = tokens_.ptxLine();
    if (tokens_.peek(1) == ":") {
      statement.label = tokens_.word();
      tokens_.take();
      if (tokens_.accept(".callprototype")) {
        while (tokens_.take() != ";") continue;
      }
      if (!tokens_.accept(".branchtargets")) return statement;
    } else {
      statement.line = line_;
      if (tokens_.accept("@")) statement.guard = readTerm();
      statement.opcode = tokens_.word();
    }
    while (tokens_.peek() != ";") {
      if (!statement.operands.empty()) tokens_.expect(",");
      statement.operands.push_back(readOperand());
    }
    statement.lastPtxLine = tokens_.ptxLine();
    tokens_.take();
    return statement;
  }

  Tokens tokens_;
  Module module_;
  std::vector<Scope> scopes_{1};
  std::int64_t sourceFile_ = 1;
  int line_ = 0;
};

}  // namespace

Module parse(std::string_view text) {
  return Parser(text).run();
}

std::optional<int> bytesOfType(std::string_view type) {
  if (type.empty() || std::string_view("bsuf").find(type[0]) == std::string_view::npos) return std::nullopt;
  const std::string_view bits = type.substr(1);
  if (bits == "32") return 4;
  if (bits == "64") return 8;
  if (type[0] == 'f') return std::nullopt;
  if (bits == "8") return 1;
  if (bits == "16") return 2;
  return std::nullopt;
}

std::string demangled(std::string_view mangled) {
  constexpr std::size_t kLongest = 200;  // a longer name may expand to any length
  std::string name(mangled.substr(0, kLongest));
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : name;
}

std::string sourceName(std::string_view mangled) {
  std::string name;
  int depth = 0;
  for (const char c : demangled(mangled)) {
    if (c == '(' || c == '<') ++depth;
    if (depth == 0 && (c == ':' || c == ' ')) name.clear();
    if (depth == 0 && c != ':' && c != ' ') name += c;
    if (c == ')' || c == '>') --depth;
  }
  return name;
}

}  // namespace ks::warps::ptx

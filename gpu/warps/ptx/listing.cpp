#include "gpu/warps/model.h"
#include "gpu/warps/ptx/module.h"

namespace ks::warps {
namespace {

/// Without comments, and with single spaces.
void append(std::string& text, std::string_view line) {
  text += ' ';
  for (const char c : line.substr(0, line.find("//"))) {
    const bool blank = static_cast<unsigned char>(c) <= ' ';
    if (!blank || text.back() != ' ') text += blank ? ' ' : c;
  }
  if (text.back() == ' ') text.pop_back();
}

}  // namespace

std::vector<PtxLine> listingOf(std::string_view ptx) {
  constexpr std::size_t kLongest = 400;
  ptx::Module module;
  try {
    module = ptx::parse(ptx);
  } catch (const Refusal&) {
    return {};
  }
  std::vector<std::string_view> lines{{}};
  while (!ptx.empty()) {
    lines.push_back(ptx.substr(0, ptx.find('\n')));
    ptx.remove_prefix(std::min(ptx.size(), lines.back().size() + 1));
  }

  std::vector<PtxLine> listing;
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Statement& statement : function.body) {
      if (!listing.empty() && listing.back().ptxLine == statement.ptxLine) continue;
      std::string text;
      for (int line = statement.ptxLine; line <= statement.lastPtxLine; ++line) append(text, lines[line]);
      listing.push_back(
          {statement.ptxLine, statement.line, text.substr(std::min<std::size_t>(1, text.size()), kLongest)});
    }
  }
  return listing;
}

}  // namespace ks::warps

#include "gpu/warps/ptx/block_order.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace ks::warps {
namespace {

std::vector<int> reversePostorder(const std::vector<std::vector<int>>& successors) {
  std::vector<int> order;
  std::vector<bool> seen(successors.size());
  std::vector<std::pair<int, std::size_t>> path{{0, successors[0].size()}};
  seen[0] = true;
  while (!path.empty()) {
    auto& [block, left] = path.back();
    if (left == 0) {
      order.push_back(block);
      path.pop_back();
    } else if (const int next = successors[block][--left]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, successors[next].size());
    }
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace

std::vector<Placed> orderBlocks(const std::vector<std::vector<int>>& successors) {
  // From here on, a block goes by its rank in this order.
  const std::vector<int> blocks = reversePostorder(successors);
  const int count = static_cast<int>(blocks.size());
  std::vector<int> rankOf(successors.size());
  for (int rank = 0; rank < count; ++rank) rankOf[blocks[rank]] = rank;
  std::vector<std::vector<int>> predecessors(count);
  for (int rank = 0; rank < count; ++rank) {
    for (const int next : successors[blocks[rank]]) predecessors[rankOf[next]].push_back(rank);
  }

  // Inner loops first, each loop is found by walking back from its back edges, and is merged into its header.
  std::vector<int> merged(count);
  std::iota(merged.begin(), merged.end(), 0);
  const auto outermost = [&](int rank) {
    while (merged[rank] != rank) rank = merged[rank] = merged[merged[rank]];
    return rank;
  };
  std::vector<std::vector<int>> members(count);
  std::vector<bool> isHeader(count);
  for (int header = count - 1; header >= 0; --header) {
    std::vector<int> open = std::exchange(predecessors[header], {});
    while (!open.empty()) {
      const int from = open.back();
      open.pop_back();
      if (from < header) {
        predecessors[header].push_back(from);
        continue;
      }
      isHeader[header] = true;
      const int member = outermost(from);
      if (member == header) continue;
      merged[member] = header;
      members[header].push_back(member);
      const std::vector<int> entries = std::exchange(predecessors[member], {});
      open.insert(open.end(), entries.begin(), entries.end());
    }
    std::ranges::sort(members[header], std::greater());
  }

  std::vector<Placed> order;
  std::vector<Placed> waiting;
  for (int rank = count - 1; rank >= 0; --rank) {
    if (merged[rank] == rank) waiting.push_back({rank, false});
  }
  while (!waiting.empty()) {
    const auto [rank, latch] = waiting.back();
    waiting.pop_back();
    order.push_back({blocks[rank], latch});
    if (latch || !isHeader[rank]) continue;
    waiting.push_back({rank, true});
    for (const int member : members[rank]) waiting.push_back({member, false});
  }
  return order;
}

}  // namespace ks::warps

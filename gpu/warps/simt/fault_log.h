#pragma once

#include "gpu/warps/simt/memory.h"

namespace ks::warps {

/// Words what the checks find. A fault that recurs on the same lines is kept once, and counted.
class FaultLog {
 public:
  /// An access of one thread.
  struct Party {
    const Instruction& instruction;
    Moment moment;  ///< an earlier party's has no step
  };

  FaultLog(const Launch& launch, const Memory& memory) : launch_(launch), memory_(memory) {}

  /// `warp` is the moment of lane 0.
  void badAddresses(const Request& request, const Moment& warp);
  void race(const Party& later, const Party& earlier, int array, std::int64_t offset);
  void uninitialised(const Party& party, int array, std::int64_t offset);

  /// A read that seemed uninitialised has turned out to be a race. It is dropped if it is new since `settle`.
  void retractUninitialised(int line, int array);
  void settle() { settled_ = faults_.size(); }

  /// `message` is called only for a fault that is new.
  template <class Words>
  void add(Fault fault, const Words& message) {
    if (!isNew(fault)) return;
    fault.message = message();
    faults_.push_back(std::move(fault));
  }

  /// Such as "thread (3, 1) of block 2".
  std::string who(const Moment& moment) const;
  std::string blockName(int block) const;

  const std::vector<Fault>& faults() const { return faults_; }

 private:
  Fault* find(const Fault& fault);
  bool isNew(const Fault& fault);
  Fault about(Fault::Kind kind, const Party& party, int array, std::int64_t offset) const;
  std::string deed(const Party& party, const Fault& fault) const;
  std::string outside(const Party& party, const Fault& fault, std::int64_t offset) const;

  const Launch& launch_;
  const Memory& memory_;
  std::vector<Fault> faults_;
  std::map<std::pair<int, std::pair<int, int>>, int> reaches_;  ///< of each race, by its array and its lines
  std::size_t settled_ = 0;
};

/// With its first letter as a capital.
std::string sentence(std::string text);

}  // namespace ks::warps

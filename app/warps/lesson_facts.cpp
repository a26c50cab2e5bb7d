// All but `input` follow the word `kernel`, which leaves their own names free for a lesson's `keep`.

#include "app/warps/lesson_facts.h"

#include "app/warps/verdict.h"
#include "gpu/warps/annotations.h"
#include "gpu/warps/card_run.h"

namespace ks::app::facts {
namespace {

using warps::Counts;
using CountsReader = std::function<Fact(const Counts&)>;

constexpr Parameter kFactLine{"a line", "", "", Parameter::Type::Whole, 1, 1e6};
constexpr Parameter kFactFault{"a fault's number", "", "", Parameter::Type::Whole, 1, 1e6};

Fact ratio(std::int64_t part, std::int64_t whole) {
  return {Unit::Number, whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : NAN};
}

const warps::Result& examined(const Results& results) {
  return snapshotOf<warps::Result>(results);
}

/// A lesson must not quote the zeros of a kernel that has not run.
const warps::Result& launched(const Results& results) {
  if (const std::string why = whyNotRun(results); !why.empty()) refuse(ui::text(why));
  return examined(results);
}

warps::RecordedTime recordedIn(const Results& results) {
  const std::optional<warps::RecordedTime> time = warps::recordedTimeOf(*results.input.as<warps::Kernel>());
  if (!time)
    refuse("only a built-in kernel that is unchanged, and not one of 'free', was recorded on a card");
  return *time;
}

Fact recordedMs(const Results& results) {
  const warps::RecordedTime time = recordedIn(results);
  return {Unit::Milliseconds, time.failure.empty() ? time.ms : NAN};
}

Fact recordedOutcome(const Results& results) {
  const warps::RecordedTime time = recordedIn(results);
  return text(time.failure.empty() ? "its output was right" : time.failure);
}

// clang-format off
const FactTable<Counts> kOfCounts{
    {"sectors", [](const Counts& c) { return count(c.sectors()); }},
    {"wavefronts", [](const Counts& c) { return count(c.wavefronts()); }},
    {"sectors-a-request", [](const Counts& c) { return ratio(c.sectors(), c.globalLoadRequests + c.globalStoreRequests + c.globalAtomicRequests); }},
    {"wavefronts-a-request", [](const Counts& c) { return ratio(c.wavefronts(), c.sharedLoadRequests + c.sharedStoreRequests); }},
    {"lanes", [](const Counts& c) { return ratio(c.activeLanes, c.instructions); }},
    {"operations-per-byte", [](const Counts& c) { return Fact{Unit::Number, c.operationsPerByte()}; }},
    {"excess-sectors", [](const Counts& c) { return Fact{Unit::Percent, c.excessSectors()}; }},
    {"conflicts", [](const Counts& c) { return Fact{Unit::Percent, c.conflicts()}; }},
    {"idle-lanes", [](const Counts& c) { return Fact{Unit::Percent, c.idleLanes()}; }},
};

const FactTable<Results> kOfLaunch{
    {"exercise", [](const Results& r) { return text(examined(r).exercise); }},
    {"verdict", [](const Results& r) { return text(verdictOf(examined(r))); }},
    {"faults", [](const Results& r) { return count(launched(r).report.faults.size()); }},
    {"wrong", [](const Results& r) { const auto& compared = launched(r).comparison; return compared ? count(compared->wrong.size()) : count(NAN); }},
    {"elements", [](const Results& r) { return count(launched(r).report.buffers[launched(r).output].words.size()); }},
    {"blocks", [](const Results& r) { return count(launched(r).launch.grid.count()); }},
    {"threads", [](const Results& r) { return count(launched(r).launch.block.count()); }},
    {"shared", [](const Results& r) { return Fact{Unit::Bytes, 1.0 * launched(r).report.sharedBytes}; }},
    {"recorded-card", [](const Results& r) { return text(recordedIn(r).card); }},
    {"recorded-time", recordedMs},
    {"recorded-outcome", recordedOutcome},
};

const FactTable<warps::Fault> kOfFault{
    {"kind", [](const warps::Fault& fault) { return text(nameOf(fault.kind)); }},
    {"line", [](const warps::Fault& fault) { return count(fault.line); }},
    {"other-line", [](const warps::Fault& fault) { return fault.otherLine > 0 ? count(fault.otherLine) : count(NAN); }},
    {"message", [](const warps::Fault& fault) { return text(fault.message); }},
    {"block", [](const warps::Fault& fault) { return count(fault.moment.block); }},
    {"thread", [](const warps::Fault& fault) { return count(fault.moment.thread); }},
    {"index", [](const warps::Fault& fault) { return fault.array < 0 ? count(NAN) : count(fault.index); }},
    {"times", [](const warps::Fault& fault) { return count(fault.times); }},
};
// clang-format on

QStringList namesOfCounts() {
  QStringList names;
  for (const warps::Counter& counter : warps::kCounters) names << QString(counter.key).replace('_', '-');
  return names + namesIn(kOfCounts);
}

CountsReader countAt(std::size_t position) {
  if (position >= warps::kCounters.size()) return kOfCounts[position - warps::kCounters.size()].read;
  return [member = warps::kCounters[position].member](const Counts& counts) { return count(counts.*member); };
}

FactReader factOfLine(Words& words) {
  const auto line = static_cast<int>(words.number(kFactLine));
  return [line, read = countAt(words.pick("count", namesOfCounts()))](const Results& results) {
    const std::vector<warps::LineCounts>& lines = launched(results).report.lines;
    const auto found = std::ranges::find(lines, line, &warps::LineCounts::line);
    if (found == lines.end()) refuse(QString("no instruction of line %1 has run").arg(line));
    return read(found->counts);
  };
}

FactReader factOfFault(Words& words) {
  const auto number = static_cast<int>(words.number(kFactFault));
  return [number, read = pickField(words, "fact of a fault", kOfFault)](const Results& results) {
    const std::vector<warps::Fault>& faults = launched(results).report.faults;
    if (number > std::ssize(faults)) refuse("the kernel has " + ui::countOf(faults.size(), "fault"));
    return read(faults[number - 1]);
  };
}

/// Of a size of the launch, or a knob.
FactReader factOfValue(Words& words) {
  return [name = words.take("the name of a size or a knob")](const Results& results) {
    std::vector<warps::Size> values = launched(results).launch.sizes;
    for (const warps::Knob& knob : warps::knobsOf(results.input.as<warps::Kernel>()->source,
                                                  results.input.as<warps::Kernel>()->exercise.get()))
      values.push_back({knob.name, knob.value});
    return count(values[pickName("size or knob", name, namesIn(values))].value);
  };
}

FactReader factOfKernel(Words& words, const FactScope& /*scope*/) {
  const QStringList counts = namesOfCounts();
  const QStringList names = counts + namesIn(kOfLaunch) + QStringList{"line", "fault", "value"};
  const int position = words.pick("fact of a kernel", names);
  if (names[position] == "line") return factOfLine(words);
  if (names[position] == "fault") return factOfFault(words);
  if (names[position] == "value") return factOfValue(words);
  if (position >= counts.size()) return kOfLaunch[position - counts.size()].read;
  return [read = countAt(position)](const Results& results) { return read(launched(results).report.counts); };
}

Fact noTime(const Results& /*results*/) {
  refuse("the model gives no times");
}

}  // namespace

std::string whyNotRun(const Results& results) {
  const auto& diagnostics = examined(results).diagnostics;
  const auto error = std::ranges::find_if(diagnostics, &warps::Diagnostic::error);
  if (error == diagnostics.end()) return {};
  return "the kernel has not run; its line " + std::to_string(error->line) + " has: " + error->message;
}

void addKernelFacts(Vocabulary& vocabulary) {
  vocabulary.ofInput = {{"input", [](const Results& r) { return text(r.input.as<warps::Kernel>()->name); }}};
  vocabulary.ofRun = {{"device", [](const Results&) { return text(Device::model().label()); }},
                      {"seconds", noTime},
                      {"kernel-time", noTime}};
  vocabulary.families = {{"kernel", true, factOfKernel}};
}

}  // namespace ks::app::facts

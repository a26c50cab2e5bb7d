#include <QRegularExpression>
#include <numeric>

#include "app/lab/lesson_facts.h"
#include "app/lessons/fact_tables.h"
#include "app/lessons/script.h"
#include "app/lessons/vocabulary.h"
#include "gpu/lab/occupancy.h"

namespace ks::app {
namespace {

using namespace facts;
using Row = TimingTable::Row;

double bytesIn(const lab::MemoryReading& reading) {
  return static_cast<double>(std::transform_reduce(reading.buffers.begin(), reading.buffers.end(),
                                                   std::size_t{0}, std::plus(),
                                                   std::mem_fn(&Ledger::Entry::bytes)));
}

const RunLocation& locationOf(const Results& results) {
  if (!results.run.location) refuse("the run has not begun");
  return *results.run.location;
}

template <class Figure>
double sumOver(const Results& results, std::initializer_list<Activity> activities, Figure Row::*figure) {
  double sum = 0;
  for (const Row& row : results.run.timings.rows())
    sum += std::ranges::count(activities, row.activity) > 0 ? static_cast<double>(row.*figure) : 0;
  return sum;
}

Fact secondsOf(const Results& results) {
  const LessonLog& run = results.run;
  if (run.outcome && run.outcome->kind == Outcome::Kind::Done)
    return milliseconds(1e3 * run.outcome->seconds);
  return milliseconds(run.curve.empty() ? 0 : 1e3 * results.scope.workbench->runs.secondsAtEnd(run.curve));
}

Fact kernelTimeOf(const Results& results) {
  using enum Activity;
  const bool card = locationOf(results).device.backend == Backend::Cuda;
  return milliseconds(card ? sumOver(results, {Kernel, LibraryCall}, &Row::totalMs)
                           : sumOver(results, {CpuStage}, &Row::totalMs));
}

lab::Occupancy occupancyOf(const Results& results, const Row& row) {
  if (row.activity != Activity::Kernel)
    refuse(cite(ui::text(row.name)) + " is not one of our kernels on a card");
  return lab::occupancyOf(locationOf(results).device, row.shape, row.footprint);
}

// clang-format off
const FactTable<Results> kOfAnyRun{
    {"device", [](const Results& r) { return text(locationOf(r).device.name); }},
    {"cpu", [](const Results& r) { return text(locationOf(r).cpu.name); }},
    {"method", [](const Results& r) { return text(locationOf(r).method); }},
    {"source", [](const Results& r) { return text(r.run.recorded ? "recorded" : "live"); }},
    {"seconds", secondsOf},
    {"launches", [](const Results& r) { return count(sumOver(r, {Activity::Kernel, Activity::LibraryCall}, &Row::calls)); }},
    {"copies", [](const Results& r) { return count(sumOver(r, {Activity::Copy}, &Row::calls)); }},
    {"kernel-time", kernelTimeOf},
};

const FactTable<Results> kAllocations{
    {"in-set-up", [](const Results& r) { return count(r.run.allocations.inSetUp); }},
    {"in-steps", [](const Results& r) { return count(r.run.allocations.inSteps); }},
    {"a-step", [](const Results& r) {
       return Fact{Unit::Number, 1.0 * r.run.allocations.inSteps / std::max<std::int64_t>(1, r.run.allocations.steps)}; }},
};

const FactTable<Results> kMemory{
    {"peak", [](const Results& r) { return Fact{Unit::Bytes, bytesIn(r.run.peak)}; }},
    {"card", [](const Results& r) { return Fact{Unit::Bytes, 1.0 * r.run.peak.bytesOf(Memory::Device)}; }},
    {"buffers", [](const Results& r) { return count(r.run.peak.buffers.size()); }},
    {"left", [](const Results& r) { return Fact{Unit::Bytes, r.run.memory ? bytesIn(*r.run.memory) : NAN}; }},
};

const FactTable<Results, Row> kOfKernel{
    {"calls", [](const Results&, const Row& row) { return count(row.calls); }},
    {"time", [](const Results&, const Row& row) { return milliseconds(row.totalMs); }},
    {"mean", [](const Results&, const Row& row) { return milliseconds(row.meanMs()); }},
    {"share", [](const Results& r, const Row& row) { return Fact{Unit::Percent, r.run.timings.share(row)}; }},
    {"shape", [](const Results&, const Row& row) { return text(row.shapeText()); }},
    {"blocks", [](const Results&, const Row& row) { return count(row.shape.blocks); }},
    {"threads", [](const Results&, const Row& row) { return count(row.shape.threads); }},
    {"registers", [](const Results&, const Row& row) { return count(row.footprint.registers); }},
    {"shared", [](const Results&, const Row& row) {
       return Fact{Unit::Bytes, 1.0 * row.shape.sharedBytes + row.footprint.staticSharedBytes}; }},
    {"occupancy", [](const Results& r, const Row& row) { return Fact{Unit::Percent, occupancyOf(r, row).share()}; }},
    {"busy-lanes", [](const Results& r, const Row& row) { return Fact{Unit::Percent, occupancyOf(r, row).busyLanes}; }},
    {"waves", [](const Results& r, const Row& row) { return Fact{Unit::Number, occupancyOf(r, row).waves}; }},
};
// clang-format on

FactReader kernel(Words& words, const FactScope& /*scope*/) {
  const QString name = hyphenated(words.take("a kernel's name"));
  return [name, read = pickField(words, "fact of a kernel", kOfKernel)](const Results& results) {
    const std::vector<Row>& rows = results.run.timings.rows();
    QStringList names = namesIn(rows);
    std::ranges::transform(names, names.begin(), hyphenated);
    return read(results, rows[pickName("kernel", name, names)]);
  };
}

FactReader setting(Words& words, const FactScope& scope) {
  const Parameters parameters = scope.workbench->parameters();
  return [parameter = parameters[words.pick("parameter", namesIn(parameters))]](const Results& results) {
    const std::optional<double> value = parameter->in(results.setup.values);
    if (!value) refuse(ui::text(parameter->name) + " has not been set");
    if (parameter->isChoice()) return text(parameter->text(*value));
    const bool whole = parameter->type != Parameter::Type::Real;
    return Fact{whole ? Unit::Count : Unit::Exact, *value};
  };
}

// clang-format off
constexpr std::array<Family, 7> kFamilies{{
    {"setting", false, setting},
    {"allocations", true, [](Words& words, const FactScope&) { return FactReader(pickField(words, "fact of allocations", kAllocations)); }},
    {"memory", true, [](Words& words, const FactScope&) { return FactReader(pickField(words, "fact of memory", kMemory)); }},
    {"kernel", true, kernel},
    {"race", false, race},
    {"sweep", false, sweep},
    {"crossover", false, crossover},
}};
// clang-format on

QStringList namesFor(const Workbench* workbench) {
  const Vocabulary& own = workbench->vocabulary;
  return namesIn(own.ofInput) + namesIn(own.ofRun) + namesIn(kOfAnyRun) + namesIn(kFamilies) +
         namesIn(own.families);
}

FactReader findAfter(const QString& first, Words& rest, const FactScope& scope) {
  if (const auto kept = scope.kept.find(first); kept != scope.kept.end())
    return [fact = kept->second](const Results&) { return fact; };
  if (scope.workbench == nullptr) refuse(QString("there is no fact %1 before 'load'").arg(cite(first)));
  QStringList names = namesFor(scope.workbench);
  if (!names.contains(first)) {
    for (const auto& [name, fact] : scope.kept) names.append(name);
    pickName("fact", first, names);
  }

  const auto named = [&first](const auto& row) { return first == row.name; };
  const FactTable<Results>& inputs = scope.workbench->vocabulary.ofInput;
  if (const auto field = std::ranges::find_if(inputs, named); field != inputs.end()) return field->read;
  std::vector<Family> families = scope.workbench->vocabulary.families;
  families.insert(families.end(), kFamilies.begin(), kFamilies.end());
  const auto family = std::ranges::find_if(families, named);
  if (!scope.ran && (family == families.end() || family->needsRun))
    refuse(QString("the fact %1 needs a 'run' since the last 'load'").arg(cite(first)));
  if (family != families.end()) return family->find(rest, scope);
  const FactTable<Results>& own = scope.workbench->vocabulary.ofRun;
  const auto field = std::ranges::find_if(own, named);
  return field != own.end() ? field->read : std::ranges::find_if(kOfAnyRun, named)->read;
}

}  // namespace

void LessonLog::follow(const Update& update) {
  add(update);
  for (const Timing& timing : update.timings) {
    if (!firstCallMs.contains(timing.work.name.view()))
      firstCallMs.emplace(timing.work.name.view(), timing.startMs);
  }
  for (const lab::MemoryReading& reading : update.memory) {
    if (bytesIn(reading) > bytesIn(peak)) peak = reading;
  }
}

void Results::note(const LessonLog& log, Slot slot) {
  if (slot == Slot::Race) {
    race = log.snapshot<lab::Race>();
    scope.raced = race != nullptr;
  } else if (slot == Slot::Sweep) {
    sweep = log.snapshot<lab::Sweep>();
    scope.swept = sweep ? sweep->knob : nullptr;
  } else if (slot == Slot::Ladder) {
    ladder = log.result;
    scope.laddered = static_cast<bool>(ladder);
  } else {
    run = log;
    scope.ran = true;
  }
}

Formula::Lookup Results::lookup() const {
  return [this](const QStringList& words) { return findFact(words, scope)(*this); };
}

FactReader findFact(const QStringList& words, const FactScope& scope) {
  Words rest(words.mid(1).join(' '));
  FactReader reader = findAfter(words.front(), rest, scope);
  if (!rest.done())
    refuse(QString("%1 is one word too many in %2").arg(cite(rest.peek()), cite(words.join(' '))));
  return reader;
}

bool isFactName(const QString& word) {
  return std::ranges::any_of(workbenches(),
                             [&](const Workbench* each) { return namesFor(each).contains(word); });
}

QString hyphenated(const QString& name) {
  static const QRegularExpression kOthers("[^\\p{L}\\p{N} -]");
  return name.toLower().remove(kOthers).simplified().replace(' ', '-');
}

}  // namespace ks::app

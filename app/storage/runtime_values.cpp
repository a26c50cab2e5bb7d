#include <fmt/format.h>

#include "app/io/text.h"
#include "app/storage/values.h"

namespace ks::app {
namespace {

constexpr std::array kBackends{"cpu", "cuda"};
constexpr std::array kActivities{"kernel", "library", "copy", "stage"};
constexpr std::array kTransfers{"none", "to-card", "from-card"};
constexpr std::array kMemories{"host", "pinned", "device"};

constexpr Limits kOnChip{0, 1 << 24};  // sums and products of these fit an int
constexpr Limits kRegisters{0, 1 << 12};
constexpr std::size_t kMostTimingNames = 4096;

/// The columns that single timings and their sums have in common.
template <class Row>
void storeLaunches(Fields& f, std::vector<Row>& rows) {
  f.namedColumn("activity", rows, &Row::activity, kActivities);
  f.namedColumn("transfer", rows, &Row::transfer, kTransfers);
  f.column(
      "blocks", rows, [](Row & row) -> auto& { return row.shape.blocks; }, kNotNegative);
  f.column(
      "threads", rows, [](Row & row) -> auto& { return row.shape.threads; }, kOnChip);
  f.column(
      "shared_bytes", rows, [](Row & row) -> auto& { return row.shape.sharedBytes; }, kOnChip);
  f.column(
      "registers", rows, [](Row & row) -> auto& { return row.footprint.registers; }, kRegisters);
  f.column(
      "local_bytes", rows, [](Row & row) -> auto& { return row.footprint.localBytes; }, kOnChip);
  f.column(
      "static_bytes", rows, [](Row & row) -> auto& { return row.footprint.staticSharedBytes; }, kOnChip);
  f.column(
      "resident", rows, [](Row & row) -> auto& { return row.footprint.residentBlocks; }, kRegisters);
}

void storeNames(Fields& f, std::vector<Timing>& timings) {
  std::vector<std::string> names;
  std::vector<int> positions(timings.size());
  for (std::size_t index = 0; !f.reading() && index < timings.size(); ++index) {
    const std::string_view name = timings[index].work.name.view();
    positions[index] = static_cast<int>(std::find(names.begin(), names.end(), name) - names.begin());
    if (positions[index] == std::ssize(names)) names.emplace_back(name);
    f.check(names.size() <= kMostTimingNames, "name", "there are too many different names");
  }
  for (const std::string& name : names)
    f.check(QByteArrayView(name).isValidUtf8(), "name", "a name is no text");
  f.textColumn("name", names, positions);
  if (!f.reading()) return;
  f.timingNames.insert(names.begin(), names.end());
  f.check(f.timingNames.size() <= kMostTimingNames, "name", "there are too many different names");
  for (std::size_t index = 0; index < timings.size(); ++index) {
    const std::string& name = names[positions[index]];
    f.check(name.size() < sizeof(Name), "name", "a name is too long");
    timings[index].work.name = Name::of(name);
  }
}

}  // namespace

void storeDevice(Fields& f, Fields::Key key, Device& device) {
  f.pooled(key, "devices", [&] {
    f.choice("backend", device.backend, kBackends);
    f("index", device.index, kOnChip);
    f("name", device.name);
    f("processors", device.processors, {1, 1 << 16});
    f("memory_bytes", device.memoryBytes);
    f("shared_bytes", device.sharedBytes, kOnChip);
    if (f.present("remote", device.remote)) f("remote", device.remote);
    f.group("limits", [&] {
      f("threads", device.limits.threads, kOnChip);
      f("blocks", device.limits.blocks, kRegisters);
      f("registers", device.limits.registers, kOnChip);
      f("shared_bytes", device.limits.sharedBytes, kOnChip);
      f("reserved_bytes", device.limits.reservedSharedBytes, kOnChip);
    });
  });
}

void storeDeviceChoice(Fields& f, DeviceChoice& choice) {
  std::string text = std::array{"auto", "cpu", "cuda"}[static_cast<int>(choice.kind)];
  if (choice.kind == DeviceChoice::Kind::Cuda && choice.index >= 0) text += fmt::format(":{}", choice.index);
  f("device", text);
  try {
    if (f.reading()) choice = DeviceChoice::parse(text);
  } catch (const UsageError& error) {
    f.fail("device", error.what());
  }
}

void storeWorkbench(Fields& f, Fields::Key key, const Workbench*& workbench) {
  std::vector<const char*> names(workbenches().size());
  std::ranges::transform(workbenches(), names.begin(), &Workbench::name);
  int index = workbench != nullptr ? positionOf(workbench) : 0;
  f.choice(key, index, names);
  if (f.reading()) workbench = workbenches()[index];
}

void storeValues(Fields& f, Values& values, const Parameters& known) {
  for (const Parameter* parameter : known) {
    if (!parameter->isChoice()) continue;
    int chosen = parameter->chosenIn(values);
    storeChoice(f, std::string(parameter->name).c_str(), chosen, parameter->choices);
    if (f.reading()) parameter->set(values, chosen);
  }
  f.group("values", [&] {
    for (const Parameter* parameter : known) {
      const std::string name(parameter->name);
      if (parameter->isChoice() || !f.present(name.c_str(), values.contains(name))) continue;
      double value = f.reading() ? 0 : values.at(name);
      try {
        if (!f.reading()) parameter->validate(value);
        f(name.c_str(), value);
        if (f.reading()) parameter->validate(values[name] = value);
      } catch (const UsageError& error) {
        f.check(false, name.c_str(), error.what());  // on writing it is left out, so that the file opens
      }
    }
  });
}

void storeSettings(Fields& f, Settings& settings, const Workbench& workbench) {
  storeDeviceChoice(f, settings.device);
  f("method", settings.method);
  const std::vector<MethodInfo>& methods = workbench.methods;
  f.check(settings.method == "auto" || std::ranges::count(methods, settings.method, &MethodInfo::name) > 0,
          "method", fmt::format("{} is none of auto, {}", quote(settings.method), methodNames(methods)));
  storeValues(f, settings.values, workbench.parameters());
}

void storeTimings(Fields& f, Fields::Key key, std::vector<Timing>& timings) {
  f.table(key, timings, [&] {
    const Grain nanosecond = f.from(Detail::Last, {.step = 1e-6});
    storeNames(f, timings);
    f.column("start_ms", timings, &Timing::startMs, {-kTime.most, kTime.most}, nanosecond);
    f.column("ms", timings, &Timing::durationMs, {-kTime.most, kTime.most}, nanosecond);
    f.column("lane", timings, &Timing::lane, {0, 255});
    f.column(
        "bytes", timings, [](Timing & row) -> auto& { return row.work.bytes; }, kNotNegative);
    f.column(
        "operations", timings, [](Timing & row) -> auto& { return row.work.operations; }, kNotNegative);
    f.column("part", timings, [](Timing & row) -> auto& { return row.work.part; }, {-1});
    storeLaunches(f, timings);
  });
}

void storeSums(Fields& f, Fields::Key key, std::vector<TimingTable::Row>& rows) {
  using Row = TimingTable::Row;
  f.table(key, rows, [&] {
    std::vector<std::string> names;
    for (std::size_t index = 0; !f.reading() && index < rows.size(); ++index)
      names.push_back(rows[index].name);
    f("name", names);
    f.checkSize("name", names.size(), std::ssize(rows));
    f.check(names.size() <= kMostTimingNames, "name", "there are too many different names");
    for (std::size_t index = 0; f.reading() && index < rows.size(); ++index) rows[index].name = names[index];
    const Grain nanosecond = f.from(Detail::Last, {.step = 1e-6});
    f.column("calls", rows, &Row::calls, {1, 1e14});
    f.column("last_ms", rows, &Row::lastMs, {}, nanosecond);
    f.column("total_ms", rows, &Row::totalMs, {}, nanosecond);
    f.column("bytes", rows, &Row::bytes, kNotNegative);
    f.column("operations", rows, &Row::operations, kNotNegative);
    storeLaunches(f, rows);
  });
}

void storeMemory(Fields& f, lab::MemoryReading& reading) {
  f("seconds", reading.seconds, kTime);
  f("resident_bytes", reading.residentBytes);
  f("card_free_bytes", reading.cardFreeBytes);
  f.pooled("ledger", "ledgers", [&] {
    f.list("buffers", reading.buffers, [&f](Fields&, Ledger::Entry& entry) {
      f("name", entry.name);
      f.choice("kind", entry.kind, kMemories);
      f("bytes", entry.bytes);
    });
  });
}

void storeCeilings(Fields& f, lab::Ceilings& ceilings) {
  constexpr Limits kRate{0, 1e30};
  storeDevice(f, "device", ceilings.device);
  f("memory", ceilings.memory, kRate);
  f("cache", ceilings.cache, kRate);
  f("first_cache", ceilings.firstCache, kRate);
  f("to_card", ceilings.toCard, kRate);
  f("from_card", ceilings.fromCard, kRate);
  f("single_precision", ceilings.singlePrecision, kRate);
  f("double_precision", ceilings.doublePrecision, kRate);
  f("tensor", ceilings.tensor, kRate);
  f("one_core", ceilings.oneCore, kRate);
  f("scalar", ceilings.scalar, kRate);
}

void checkOrder(const Fields& f, Fields::Key key, std::span<const int> order, int count) {
  f.checkBy([&] { checkPermutation(key, order, count); });
}

}  // namespace ks::app

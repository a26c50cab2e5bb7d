#include "app/session/input_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QScopeGuard>

#include "app/io/file.h"
#include "app/io/packed_file.h"
#include "app/io/paths.h"
#include "app/io/picture_format.h"
#include "app/io/spreadsheet.h"
#include "app/io/text.h"
#include "app/io/wording.h"
#include "app/session/table_options.h"

namespace ks::app {
namespace {

FileHead headOf(const Reading& reading) {
  constexpr qint64 kTextBytes = 2 << 20;
  if (isFolder(reading.path)) return {.folder = true};
  if (Reading sheet = reading; isSpreadsheet(sheet)) {
    const std::string text = readText(sheet).substr(0, kTextBytes);
    const QByteArray start = QByteArray::fromStdString(text.substr(0, kSniffBytes));
    return {false, start, start, std::ssize(text) < kTextBytes ? text : text.substr(0, text.rfind('\n'))};
  }
  FileHead head{.start = openForReading(reading)->peek(kSniffBytes)};
  head.unpacked = unlessItFails([&] { return unpackedStart(reading, kSniffBytes); }).value_or(QByteArray());
  std::string encoding = reading.table.encoding;
  if (head.unpacked.isEmpty() || (encoding.empty() && !looksLikeText(head.unpacked)) ||
      pictureFormat(head.unpacked) != nullptr)
    return head;
  const QByteArray bytes =
      unlessItFails([&] { return unpackedStart(reading, kTextBytes); }).value_or(head.unpacked);
  head.text = decodeText(bytes.toStdString(), &encoding);
  if (bytes.size() == kTextBytes) head.text.resize(std::min(head.text.size(), head.text.rfind('\n')));
  return head;
}

bool hasOptionsOf(const Workbench& workbench, const LoadRequest& request) {
  return std::ranges::any_of(workbench.reader.options,
                             [&](const InputOption* option) { return request.has(*option); });
}

const Workbench* workbenchFor(const LoadRequest& request, Reading& reading) {
  if (request.workbench != nullptr) return request.workbench;
  if (request.pastedText) return workbenches().front();
  const Workbench* asked = nullptr;
  for (const Workbench* each : workbenches()) asked = hasOptionsOf(*each, request) ? each : asked;
  if (request.isSample()) {
    if (!request.sample.empty()) return workbenchOfSample(request.sample);
    return asked != nullptr ? asked : workbenches().front();
  }
  if (isSpreadsheet(reading)) convertAhead(reading);
  const Workbench* found = identify(reading);
  return asked != nullptr && found->reader.readsTables ? asked : found;
}

void refuseOthersOptions(const LoadRequest& request, const Workbench& workbench) {
  for (const Workbench* other : workbenches()) {
    if (other == &workbench || !hasOptionsOf(*other, request)) continue;
    std::vector<const char*> names(other->reader.options.size());
    std::ranges::transform(other->reader.options, names.begin(), &InputOption::name);
    throw UsageError(
        fmt::format("--{} are for {}, not {}", fmt::join(names, ", --"), other->noun, workbench.noun));
  }
}

/// Reading is the client's work. It is a job so that it has a thread, a progress and a way to be stopped.
class LoadJob final : public Job {
 public:
  LoadJob(LoadRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    Reading reading{request_.pastedText ? "Pasted text" : request_.path, tools().stop,
                    [this](double share) { postProgress("Reading", share); }};
    const auto loaded = std::make_shared<Loaded>();
    const auto post = qScopeGuard([&] { postResult(loaded); });
    load(request_, reading, *loaded);
    return false;
  }

  LoadRequest request_;
};

}  // namespace

std::vector<const InputOption*> InputReader::allOptions() const {
  return readsTables ? withTableOptions(options) : options;
}

bool InputReader::knowsSample(std::string_view name) const {
  return std::ranges::count(samples(), name, &SampleInfo::name) > 0;
}

std::string_view InputReader::sampleOf(const LoadRequest& request) const {
  return request.sample.empty() ? samples().front().name : std::string_view(request.sample);
}

const Workbench* identify(const Reading& reading) {
  const FileHead head = headOf(reading);
  const Workbench* best = nullptr;
  for (auto strongest = InputReader::Claim::None; const Workbench* workbench : workbenches()) {
    const InputReader::Claim claim =
        workbench->reader.claim({.path = reading.path, .stop = reading.stop, .table = reading.table}, head);
    if (claim == InputReader::Claim::Certain) return workbench;
    if (claim > strongest) best = workbench;
    strongest = std::max(strongest, claim);
  }
  return best;
}

const Workbench* workbenchOfSample(std::string_view name) {
  std::vector<SampleInfo> all;
  for (const Workbench* workbench : workbenches()) {
    if (workbench->reader.knowsSample(name)) return workbench;
    all.insert(all.end(), workbench->reader.samples().begin(), workbench->reader.samples().end());
  }
  throw UsageError(fmt::format("unknown sample '{}': use {}", name, sampleNames(all)));
}

void load(const LoadRequest& request, Reading& reading, Loaded& loaded) {
  const auto keepAttachments = qScopeGuard([&] { loaded.attachments = reading.attachments; });
  reading.table = tableOptionsOf(request);
  const bool mayAttach = request.takesAttachments && !request.path.isEmpty() && !isFolder(request.path);
  for (const Workbench* workbench : workbenches()) {
    if (!mayAttach || loaded.workbench != nullptr) break;
    loaded.workbench = workbench;  // a failure is then its own
    if (!workbench->reader.readAttachment(request, reading)) loaded.workbench = nullptr;
  }
  if (loaded.workbench == nullptr) {
    loaded.workbench = workbenchFor(request, reading);
    refuseOthersOptions(request, *loaded.workbench);
    loaded.input = loaded.workbench->reader.read(request, reading);
  }
  loaded.warnings = reading.warnings;
  loaded.understood = request.isSample() ? "" : statementOf(reading);
}

std::unique_ptr<Job> makeJob(LoadRequest request, JobTools tools) {
  return std::make_unique<LoadJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app

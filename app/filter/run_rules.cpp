#include "app/session/run_rules.h"

#include "app/io/attachments.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/lab_jobs.h"
#include "gpu/jobs/request.h"
#include "ui/common/format.h"
#include "ui/profile/run_summary.h"

namespace ks::app {
namespace {

/// Of a FilterRequest or a RaceRequest.
template <class AnyRequest>
auto& bankIn(AnyRequest& request) {
  if (auto* race = request.template as<RaceRequest>()) return race->subject.bank;
  if (auto* run = request.template as<FilterRequest>()) return run->bank;
  throw std::logic_error("this request has no bank");
}

bool sameFilters(const filter::BankSpec& one, const filter::BankSpec& other) {
  using Kind = filter::BankSpec::Kind;
  if (one.kind != other.kind) return false;
  if (one.kind == Kind::Taps)
    return std::ranges::equal(one.taps->bands, other.taps->bands, {}, &filter::Band::taps,
                              &filter::Band::taps);
  return one.kind == Kind::Fractional ? one.fraction == other.fraction : one.bands == other.bands;
}

/// A bank's name is that of its file, and imported taps are the user's data. Returns whether it is still the
/// same filter.
bool anonymiseBank(filter::BankSpec& bank) {
  const bool imported = bank.kind == filter::BankSpec::Kind::Taps;
  if (imported) bank = {};
  bank.title.clear();
  return !imported;
}

class FilterRunRules final : public RunRules {
 public:
  bool alike(const Request& wanted, const Request& held) const override {
    const auto* run = held.as<FilterRequest>();
    return sameFilters(bankIn(wanted), bankIn(held)) && (run == nullptr || !run->scope.range);
  }

  QStringList describe(const Request& request, Values& values) const override {
    QStringList words;
    if (app::slotOf(request) != Slot::Sweep) words << ui::text(bankIn(request).name()) + " bank";
    if (const auto weighting = values.extract(std::string(filter::kWeighting.name)))
      words << ui::text(filter::kWeighting.text(weighting.mapped())) + "-weighted";
    if (request.as<RaceRequest>() != nullptr) values.clear();  // its job names the taps and the frames
    return words;
  }

  Values raceValues(const Values& /*values*/, std::optional<double> /*seconds*/) const override { return {}; }
  void equip(lab::Subject& subject, const Request& run) const override { subject.bank = bankIn(run); }

  bool anonymise(Request& request) const override { return anonymiseBank(bankIn(request)); }

  Attachments anonymised(const Attachments& attachments) const override {
    Attachments kept;
    if (const auto held = attachments.get<filter::BankSpec>()) {
      filter::BankSpec bank = *held;
      anonymiseBank(bank);
      kept.set(share(std::move(bank)));
    }
    return kept;
  }

  bool beginSummary(const Request& request, ui::RunSummary& summary) const override {
    const auto* run = request.as<FilterRequest>();
    if (run != nullptr) summary.settings = ", " + ui::text(run->bank.name());
    return run != nullptr;
  }

  void summarise(const Update& update, ui::RunSummary& summary) const override {
    if (const auto snapshot = update.result.as<filter::Snapshot>()) summary.add(*snapshot);
  }
};

}  // namespace

const RunRules& filterRunRules() {
  static const FilterRunRules kRunRules;
  return kRunRules;
}

}  // namespace ks::app

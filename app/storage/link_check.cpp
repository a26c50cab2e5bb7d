#include "app/storage/link_check.h"

#include "app/storage/codec.h"
#include "app/storage/inputs.h"

namespace ks::app {
namespace {

void checkOnly(const std::function<void(Fields&)>& store) {
  static InputStore inputs(InputStore::Policy::Recording, {});  // checking leaves it as it is
  Fields f(Fields::Form::None, inputs);
  store(f);
}

/// The model of a card would not be marked as remote.
void checkBackend(const Fields& f, Fields::Key key, const Device& device, Backend backend) {
  f.check(device.backend == backend && !device.isModel(), key,
          backend == Backend::Cpu ? "it is no CPU" : "it is no card");
}

/// For the requests whose runs are not stored. The result of an export is the client's own.
void checkOtherResult(Fields& f, Shared& result, const Request& request) {
  f.check(request.as<CalibrateRequest>() != nullptr, "", "none was asked for");
  storeAs<std::vector<lab::Ceilings>>(f, result, [&f](Fields&, std::vector<lab::Ceilings>& all) {
    f.check(!all.empty(), "ceilings", "there are none");
    f.list("ceilings", all, storeCeilings);
  });
}

}  // namespace

void checkUpdate(const Request& request, const Update& update) {
  static const RunKind kOther{"", {}, {}, checkOtherResult};
  checkOnly([&](Fields& f) {
    const RunKind* kind = kindOf(request);
    storeUpdate(f, toWrite(update), request, kind != nullptr ? *kind : kOther);
    if (!update.location) return;
    checkBackend(f, "venue.cpu", update.location->cpu, Backend::Cpu);
    checkBackend(f, "venue.device", update.location->device, update.location->device.backend);
  });
}

void checkDevices(const DeviceList& devices) {
  constexpr std::size_t kMostCards = 256;
  checkOnly([&](Fields& f) {
    storeDevice(f, "cpu", toWrite(devices.cpu));
    checkBackend(f, "cpu", devices.cpu, Backend::Cpu);
    f.check(devices.cards.size() <= kMostCards, "cards", "there are too many");
    std::set<int> numbers;
    f.list("cards", toWrite(devices.cards), [&](Fields&, Device& card) {
      storeDevice(f, "", card);
      checkBackend(f, "", card, Backend::Cuda);
      f.check(numbers.insert(card.index).second, "index", "another card has it too");
    });
  });
}

}  // namespace ks::app

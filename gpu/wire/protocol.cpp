#include "gpu/wire/protocol.h"

#include <fmt/format.h>

#include "gpu/wire/forms.h"
#include "gpu/wire/link.h"

namespace ks::wire {

const std::string& greeting() {
  // The layout follows the types by itself. Raise the number when a meaning changes, or a frame.
  constexpr int kProtocol = 1;
  static const std::string kGreeting =
      fmt::format("kernelscope-engine {} protocol {}-{:08x}", KS_VERSION, kProtocol, layoutOf<Packet>());
  return kGreeting;
}

bool travels(const Request& request) {
  if (const auto* kernel = request.as<KernelRequest>()) return kernel->wantsCard();
  return Form<Request>::find(request).has_value();
}

Bytes encode(const Packet& packet, Parts& parts, const Parts::Send& sendPart) {
  Writer writer(parts, sendPart);
  writer(packet);
  return writer.take();
}

Packet decode(std::span<const std::byte> bytes, Parts& parts) {
  return Reader(bytes, parts).whole<Packet>();
}

}  // namespace ks::wire

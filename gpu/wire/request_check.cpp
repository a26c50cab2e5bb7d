#include "gpu/wire/request_check.h"

#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/lab_jobs.h"

namespace ks::wire {

void checkRequest(const Request& request) {
  const auto* mix = request.as<ExportRequest>();
  if (mix != nullptr ? !mix->signal : !request.input() && request.as<CalibrateRequest>() == nullptr)
    throw Error("the request has no input");
}

void checkCommand(const Command& command) {
  if (!command.has_value()) throw Error("the command is empty");
}

}  // namespace ks::wire

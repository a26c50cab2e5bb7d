// An export's samples come back in blocks, and the client writes the files.
#pragma once

#include "gpu/wire/endpoint.h"

namespace ks::wire {

/// The engine's side: what takes the place of ExportRequest::open. Its sink waits for a slow link.
decltype(ExportRequest::open) exportThrough(Endpoint& end, RunKey run, const std::stop_token& stop);

/// The client's side. All throw Broken if the engine departs from the request, and what the sink throws.
class ExportReceiver {
 public:
  ExportReceiver(const ExportRequest& request, const message::OpenTracks& opened);

  void write(const message::Samples& samples);

  /// Has the result and the warnings.
  Update finish();

 private:
  std::int64_t channels_;
  std::vector<std::int64_t> missing_;  ///< samples, of each track
  std::unique_ptr<SampleSink> sink_;
};

}  // namespace ks::wire

// What a client and an engine say to each other, after a line of greeting each way. channel.h has the frames
// that carry a message, and archive.h its bytes.
#pragma once

#include <variant>

#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/request.h"
#include "gpu/wire/parts.h"

namespace ks::wire {

/// One run of one of the client's transports, each of which has a worker in the engine.
struct RunKey {
  int worker = 0;
  RunId id = 0;

  auto operator<=>(const RunKey&) const = default;
};

namespace message {

// Either way.

struct Ping {
  double sentMs = 0;
};

struct Pong {
  double sentMs = 0;  ///< the Ping's
};

struct Part {
  PartId id = 0;
  Bytes bytes;
};

struct Forget {
  std::vector<PartId> ids;
};

// From the client.

struct Start {
  RunKey run;
  bool paused = false;
  Request request;
};

struct Pause {
  RunKey run;
  bool paused = false;
};

struct Step {
  RunKey run;
};

struct Steer {
  RunKey run;
  Command command;
};

/// It may overtake its Start.
struct Cancel {
  RunKey run;
};

/// The worker is not needed any more. All its runs have ended.
struct Dismiss {
  int worker = 0;
};

/// The oldest News that was still on its way has come.
struct Acknowledge {};

/// The answer to a Pull: a row for each channel, or a failure.
struct Frames {
  std::int64_t reader = 0;
  std::int64_t first = 0;
  std::vector<float> rows;
  std::vector<std::string> warnings;  ///< all of that reader's so far
  std::optional<std::string> failure;
};

// From the engine.

/// Its first message.
struct Hello {
  DeviceList devices;
};

struct News {
  RunKey run;
  Update update;
};

struct Arrived {
  RunKey run;
};

struct Ended {
  RunKey run;
  Outcome outcome;
};

/// Asks for frames of a streamed Signal, through a FrameReader that the client opens for that number.
struct Pull {
  std::int64_t reader = 0;
  PartId signal = 0;
  filter::Range range;
};

struct CloseReader {
  std::int64_t reader = 0;
};

struct OpenTracks {
  RunKey run;
  std::vector<SampleSink::Track> tracks;
  std::int64_t frames = 0;
};

struct Samples {
  RunKey run;
  int track = 0;
  std::vector<float> frames;
};

}  // namespace message

using Packet =
    std::variant<message::Ping, message::Pong, message::Part, message::Forget, message::Start, message::Pause,
                 message::Step, message::Steer, message::Cancel, message::Dismiss, message::Acknowledge,
                 message::Frames, message::Hello, message::News, message::Arrived, message::Ended,
                 message::Pull, message::CloseReader, message::OpenTracks, message::Samples>;

/// The shared values that the other end lacks go to `sendPart` first.
Bytes encode(const Packet& packet, Parts& parts, const Parts::Send& sendPart);

/// Throws Broken.
Packet decode(std::span<const std::byte> bytes, Parts& parts);

}  // namespace ks::wire

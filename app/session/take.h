#pragma once

#include <filesystem>

#include "app/session/load_request.h"
#include "gpu/jobs/messages.h"
#include "gpu/lab/ceilings.h"

// Runs that have happened, as plain values. Recordings and workspaces are made of them.

namespace ks::app {

/// What a run reported at one time.
struct TimedUpdate {
  double seconds = 0;  ///< since the run began, without its pauses
  Update update;
  std::optional<Until>
      reached;  ///< the run was told to pause here, and the picture is the one that it rested on
};

/// One run. Replaying its moments in order shows what the window showed.
struct RunRecord {
  Request request;  ///< one that has a Slot
  std::vector<TimedUpdate> moments;
  std::optional<Outcome> outcome;  ///< none if the run was paused, under way or cut short

  /// A take without moments stands for a run that is to be made again: up to here, or else to its end.
  std::optional<Until> again;

  std::vector<lab::Ceilings> ceilings;  ///< of its devices, as far as they were measured

  double seconds() const { return moments.empty() ? 0 : moments.back().seconds; }
  std::optional<RunLocation> location() const;
};

using RunRecordPointer = std::shared_ptr<const RunRecord>;

/// The take as far as `seconds`, with at most so many pictures and single timings. The last picture stays,
/// and so do those at which the run was told to pause. The other timings stay as sums.
RunRecord abridged(const RunRecord& take, double seconds, int pictures, int timings);

/// How many of the take's pictures fit in about so many bytes: at least one.
int affordablePictures(const RunRecord& take, std::size_t bytes, int most);

/// Leaves `most` of the update's timings single, and sums the rest by name.
void foldTimings(Update& update, std::size_t most);

/// Where an input came from. An input that was edited or pasted has none.
struct Origin {
  Input input;
  LoadRequest
      source;  ///< a built-in sample, or a file by its absolute path, with the options that it was read with
  std::filesystem::file_time_type modified;  ///< the file's, when it was read
  std::string understood;                    ///< how it was read
  bool isTable = false;

  /// Whether nothing of it is the user's.
  bool isBuiltIn() const { return source.files().isEmpty() && !source.pastedText && !source.readFor; }
};

using Origins = std::vector<Origin>;

/// Null if there is none.
const Origin* originOf(const Origins& origins, const Input& input);

}  // namespace ks::app

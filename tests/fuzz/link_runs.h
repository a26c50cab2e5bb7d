// What each end of a link does with the bytes that come, without threads. An input is a row of messages.
#pragma once

#include <QByteArrayList>

#include "gpu/jobs/request.h"

namespace ks::fuzz {

/// Small ones of every kind that travels, all for the CPU.
enum class Case {
  Tour,
  MatrixTour,
  Filter,
  StreamedTaps,
  Export,
  Train,
  Classify,
  Ladder,
  TourRace,
  TapsSweep,
  TrainingSweep,
  Calibrate
};
inline constexpr int kCases = static_cast<int>(Case::Calibrate) + 1;

const Request& requestOf(Case which);

/// Of the whole job, one for each step.
std::vector<Update> updatesOf(const Request& request);

void readFrames(const QByteArray& input);
QByteArrayList frameSeeds();

/// A request that is accepted runs for a few steps, if it is small. A client must accept all its updates.
void readAsEngine(const QByteArray& input);
QByteArrayList requestSeeds();

/// The first byte chooses the Case. An update that is accepted must come back from a file too.
void readAsClient(const QByteArray& input);
QByteArrayList updateSeeds();

}  // namespace ks::fuzz

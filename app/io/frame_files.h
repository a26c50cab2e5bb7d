// The numbered pictures of an animation.
#pragma once

#include <QStringList>

namespace ks::app {

inline constexpr const char* kFramePattern = "frame-%04d.png";  ///< as printf takes it, from 1

QString framePath(const QString& folder, int number);

/// The paths of all files there that are named as frames.
QStringList framesIn(const QString& folder);

}  // namespace ks::app

#pragma once

// The lab's keys of Stage::view: lab, expanded, kernel and timeline.

#include <QJsonObject>
#include <QStringList>

#include "ui/profile/lab_panel.h"

namespace ks::app {

class LabController;

void readLabView(const LabController& lab, QJsonObject& view);

/// Throws UsageError.
void applyLabView(LabController& lab, const QString& key, const QJsonValue& value);

}  // namespace ks::app

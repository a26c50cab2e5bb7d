#pragma once

#include "app/lessons/lesson_runner.h"
#include "ui/teach/presenter.h"

namespace ks::app {

/// The panel or control of that name, or null.
QWidget* inSight(Stage& stage, const QString& name);

/// What a step's slide shows: the panel of its last figure and one that it points at, as far as they are in
/// sight yet.
std::vector<ui::Presenter::Subject> subjectsOf(Stage& stage, const LessonStep& step,
                                               const StepContent& content);

}  // namespace ks::app

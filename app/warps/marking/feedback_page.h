#pragma once

#include <QByteArray>

#include "app/io/output_kind.h"
#include "app/warps/marking/submission.h"

namespace ks::app {

inline constexpr Output kFeedbackPage{
    "a page of feedback", R"~(\A<!DOCTYPE html>(?s:.*)<meta name="generator" content="Kernelscope mark">)~"};

/// One HTML file that needs no other, to hand back to the student. It holds nothing of the reference's
/// source. Its picture is drawn by a widget, so this is for the main thread of a QApplication.
QByteArray feedbackPage(const Submission& submission, const warps::Task& task, std::uint64_t seed);

}  // namespace ks::app

#pragma once

#include <QTest>

namespace ks::test {

#ifdef Q_OS_WIN
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif

}  // namespace ks::test

#define KS_SKIP_ON_WINDOWS(why) \
  if (ks::test::kOnWindows) QSKIP(why)

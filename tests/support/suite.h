#pragma once

#include <QTest>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
#endif

namespace ks::test {

/// Enters a suite in its program's list, under the name of its source file. A process runs one suite.
struct Suite {
  using Main = int (*)(int argc, char** argv);

  Suite(const char* source, Main run);
};

template <class Test, class Application>
int runSuite(int argc, char** argv) {
  Application application(argc, argv);
  Application::setAttribute(Qt::AA_Use96Dpi);
  Test test;
  return QTest::qExec(&test, argc, argv);
}

}  // namespace ks::test

/// In place of QTEST_MAIN and QTEST_GUILESS_MAIN.
#define KS_SUITE(Test) const ks::test::Suite kSuite(__FILE__, ks::test::runSuite<Test, QApplication>);
#define KS_GUILESS_SUITE(Test) \
  const ks::test::Suite kSuite(__FILE__, ks::test::runSuite<Test, QCoreApplication>);

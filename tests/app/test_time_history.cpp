// The Fast and Slow levels of `kernelscope filter`, in its report, its JSON and its table of intervals.

#include "tests/support/program.h"
#include "tests/support/sounds.h"

using namespace ks;
using namespace ks::test;

class TestTimeHistory : public QObject {
  Q_OBJECT

  QStringList rows() const { return QString(readFile(table_)).split('\n', Qt::SkipEmptyParts); }

  QTemporaryDir folder_;
  QString table_ = folder_.filePath("history.csv");
  QString street_;

 private Q_SLOTS:
  /// 10.5 s of 1 kHz: at −49.03 dBFS in the first channel, and in the second at −29.03 and from 7 s on −9.03.
  void initTestCase() {
    filter::Signal signal = *tone(8000, 2, 10.5);
    for (float& sample : signal.channels[0]) sample /= 100;
    for (float& sample : std::span(signal.channels[1]).first(56000)) sample /= 10;
    street_ = writeWav(folder_, "a, b.wav", signal);
  }

  void theReportHasTheHeadlinesStatistics() {
    const QJsonObject json = filterJson({street_, "--calibration", "100", "--weighting", "A"});
    KS_VERIFY_NEAR(json["fast"]["lmax_db_spl"].toDouble(), 90.97, 0.02);
    KS_VERIFY_NEAR(json["fast"]["l10_dbfs"].toDouble(), -9.03, 0.02);
    KS_VERIFY_NEAR(json["fast"]["l50_db_spl"].toDouble(), 70.97, 0.02);
    KS_VERIFY_NEAR(json["slow"]["l90_db_spl"].toDouble(), 70.97, 0.02);
    KS_VERIFY_NEAR(json["slow"]["lmax_dbfs"].toDouble(), -9.03 + 10 * std::log10(1 - 0.99 * std::exp(-3.5)),
                   0.02);
    KS_VERIFY_NEAR(json["channel_levels"][0]["slow"]["l50_db_spl"].toDouble(), 50.97, 0.02);

    const QJsonObject plain = filterJson({street_});
    KS_VERIFY_NEAR(plain["fast"]["lmax_dbfs"].toDouble(), -12.04, 0.02);
    QVERIFY(plain["fast"]["lmax_db_spl"].isUndefined());
    KS_VERIFY_CONTAINS(
        kernelscope({"filter", street_, "--channel", "2", "--calibration", "100"}).out,
        "Fast: LZFmax 90.97, LZF10 90.97, LZF50 70.97, LZF90 70.97 dB SPL\nSlow: LZSmax 90.84");
  }

  void theTableHasARowForEachInterval() {
    filterJson({street_, "--history", table_, "--interval", "0:04", "--from", "3", "--channel", "2",
                "--calibration", "100"});
    QCOMPARE(rows().size(), 3);
    QCOMPARE(rows()[0],
             "file,from_s,to_s,weighting,channel,leq_db_spl,fast_lmax_db_spl,fast_l10_db_spl,fast_l50_db_spl,"
             "fast_l90_db_spl,slow_lmax_db_spl,slow_l10_db_spl,slow_l50_db_spl,slow_l90_db_spl");
    QCOMPARE(rows()[1], '"' + street_ + "\",3.000000,7.000000,Z,2" + QString(",70.97").repeated(9));
    KS_VERIFY_CONTAINS(rows()[2], ",7.000000,10.500000,Z,2,90.97,90.97,90.97,90.97,");
  }

  void severalFilesShareOneTable() {
    const QString other = writeWav(folder_, "other.wav", *tone(8000, 1, 2));
    QCOMPARE(kernelscope({"filter", street_, other, "--history", table_}).status, 0);
    QCOMPARE(rows().size(), 1 + 3 * 11 + 2);
    KS_VERIFY_CONTAINS(rows()[0], ",channel,leq_dbfs,");
    KS_VERIFY_CONTAINS(rows()[11], ",10.000000,10.500000,Z,all,-12.04,");
    KS_VERIFY_CONTAINS(rows()[12], ",0.000000,1.000000,Z,1,-49.03,");
    KS_VERIFY_CONTAINS(rows().back(), "other.wav,1.000000,2.000000,Z,1,-9.03,");
  }

  void slipsAreRefusedAndLoseNothing() {
    const QString notes = writeFile(folder_, "notes.csv", "keep,me\n");
    const QString fresh = folder_.filePath("fresh.csv");
    for (const QStringList& flags : {QStringList{"--history", notes},
                                     {"--history", street_},
                                     {"--history", fresh, "--levels", fresh},
                                     {"--history", fresh, "--interval", "0"},
                                     {"--history", fresh, "--interval", "soon"},
                                     {"--interval", "5"}})
      QCOMPARE(kernelscope(QStringList{"filter", street_} + flags).status, 2);
    QCOMPARE(readFile(notes), "keep,me\n");
    QVERIFY(!QFile::exists(fresh));
  }
};

KS_GUILESS_SUITE(TestTimeHistory)
#include "test_time_history.moc"

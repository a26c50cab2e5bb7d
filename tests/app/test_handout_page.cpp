// The handout in headless Chromium, worked by a mouse through the browser's own debugging pipe.

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>
#include <QStandardPaths>

#include "tests/support/program.h"

using namespace ks;
using namespace ks::test;

namespace {

const QByteArray kScript = R"(kernelscope lesson 1
title In a </script> browser
recording chains

step A run
load sample clustered cities 5000
set device recorded
set method hybrid
set seconds 2
run
> How many cities?
answer There are {cities}.
figure map of map size 640x360 scale 1

step The lanes
load sample transpose-tiled
set device auto
run
> ```cuda
> __shared__ float aVeryLongNameForATile[32][32], anotherVeryLongNameForATile[32][32];
> ```
figure lanes of lanes size 640x400 scale 1
)";

class Browser {
 public:
  Browser(const QString& program, const QString& profile) {
    process_.setStandardErrorFile(QProcess::nullDevice());
    process_.start("/bin/sh", {"-c", R"(exec "$@" 3<&0 4>&1 </dev/null >&2)", "sh", program, "--headless",
                               "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe",
                               "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                               "--user-data-dir=" + profile});
    const QJsonValue page = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
    session_ = call("Target.attachToTarget", {{"targetId", page}, {"flatten", true}})["sessionId"].toString();
    call("Page.enable");
    call("Network.enable");
    call("Runtime.enable");
  }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser() {
    process_.closeWriteChannel();
    process_.waitForFinished();
  }

  QJsonObject call(const QString& method, const QJsonObject& parameters = {}) {
    QJsonObject request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
    if (!session_.isEmpty()) request["sessionId"] = session_;
    process_.write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\0');
    QJsonObject message = next();
    while (message["id"] != calls_) message = next();
    if (message.contains("error")) throw Error(QJsonDocument(message).toJson().toStdString());
    return message["result"].toObject();
  }

  void open(const QString& path, int width, bool phone) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", 760}, {"deviceScaleFactor", 1}, {"mobile", phone}});
    const int loads = loads_;
    call("Page.navigate", {{"url", QUrl::fromLocalFile(path).toString()}});
    while (loads_ == loads) next();
  }

  QJsonValue value(const QString& expression) {
    return call("Runtime.evaluate",
                {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}})["result"]
        .toObject()["value"];
  }

  /// At that share of the element's width.
  void click(const QString& selector, double across = 0.5) {
    const QJsonArray at =
        value(QString("{ const it = document.querySelector('%1'); it.scrollIntoView({block: 'center'});"
                      "const box = it.getBoundingClientRect();"
                      "[box.x + %2 * box.width, box.y + box.height / 2] }")
                  .arg(selector)
                  .arg(across))
            .toArray();
    for (const char* type : {"mousePressed", "mouseReleased"})
      call("Input.dispatchMouseEvent",
           {{"type", type}, {"x", at.at(0)}, {"y", at.at(1)}, {"button", "left"}, {"clickCount", 1}});
  }

  QString text() { return value("document.body.innerText").toString(); }

  void photograph(const QString& name) {
    if (!qEnvironmentVariableIsSet("KERNELSCOPE_SHOTS")) return;
    QFile file(qEnvironmentVariable("KERNELSCOPE_SHOTS") + '/' + name + ".png");
    if (file.open(QIODevice::WriteOnly))
      file.write(QByteArray::fromBase64(call("Page.captureScreenshot")["data"].toString().toLatin1()));
  }

  QStringList troubles;  ///< errors of the script, and all that was fetched but the page

 private:
  QJsonObject next() {
    while (!buffer_.contains('\0')) {
      if (!process_.waitForReadyRead(120'000)) throw Error("the browser does not answer");
      buffer_ += process_.readAllStandardOutput();
    }
    const qsizetype end = buffer_.indexOf('\0');
    const QJsonObject message = QJsonDocument::fromJson(buffer_.left(end)).object();
    buffer_.remove(0, end + 1);
    const QString url = message["params"]["request"]["url"].toString();
    if (message["method"] == "Page.loadEventFired") ++loads_;
    if (message["method"] == "Runtime.exceptionThrown") troubles << QJsonDocument(message).toJson();
    if (!url.isEmpty() && !url.startsWith("data:") && !url.endsWith("alone.html")) troubles << url;
    return message;
  }

  QProcess process_;
  QByteArray buffer_;
  QString session_;
  int calls_ = 0;
  int loads_ = 0;
};

}  // namespace

class TestHandoutPage : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  QString chromium_ = QStandardPaths::findExecutable("chromium");

 private Q_SLOTS:
  void initTestCase() {
    if (chromium_.isEmpty()) QSKIP("chromium is not installed");
    const Result result =
        kernelscope({"lesson", writeFile(folder_, "a.lesson", kScript), "--out", folder_.filePath("out")});
    QVERIFY2(result.status == 0, qPrintable(result.err));
    QVERIFY(QFile::copy(folder_.filePath("out/handout.html"), folder_.filePath("alone.html")));
  }

  void itStepsPlaysAndUnfolds_data() {
    QTest::addColumn<int>("width");
    QTest::newRow("laptop") << 1280;
    QTest::newRow("phone") << 360;
  }
  void itStepsPlaysAndUnfolds() {
    QFETCH(int, width);
    Browser browser(chromium_, folder_.filePath("profile"));
    browser.open(folder_.filePath("alone.html"), width, width < 600);
    QVERIFY(browser.text().contains("In a </script> browser") && browser.text().contains("How many cities?"));
    QVERIFY(!browser.text().contains("5,000.") && !browser.text().contains("__shared__"));
    browser.click("summary");
    KS_VERIFY_CONTAINS(browser.text(), "There are 5,000.");

    for (const QString section : {"section:nth-of-type(1) ", "section:nth-of-type(2) "}) {
      const QString picture = QString("document.querySelector('%1img')").arg(section);
      const auto shown = [&] {
        return browser.value(picture + ".decode().then(() => " + picture + ".src)").toString();
      };
      const QString figure = shown();
      browser.click(section + "input", 0.02);
      const QString first = shown();
      browser.click(section + "input", 0.6);
      QVERIFY(figure.startsWith("data:image/png") && first.startsWith("data:image/jpeg") &&
              shown() != first && shown() != figure);
      browser.photograph(QString("handout-%1-%2").arg(width).arg(section[20]));
      browser.click(section + "button");
      KS_VERIFY_CONTAINS(browser.text(), "Pause");
      QTRY_COMPARE_WITH_TIMEOUT(shown(), figure, 60'000);
      QCOMPARE(browser.value("document.documentElement.scrollWidth <= " + QString::number(width)), true);
      browser.click("#next");
    }
    QVERIFY(browser.text().contains("__shared__") && !browser.text().contains("How many cities?"));
    QCOMPARE(browser.value("location.hash"), "#step-2");
    browser.click("#back");
    KS_VERIFY_CONTAINS(browser.text(), "How many cities?");
    QCOMPARE(browser.troubles, QStringList());
  }
};

KS_GUILESS_SUITE(TestHandoutPage)
#include "test_handout_page.moc"

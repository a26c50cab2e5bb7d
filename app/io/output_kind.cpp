#include "app/io/output_kind.h"

#include <zlib.h>

#include <QRegularExpression>
#include <QtEndian>
#include <algorithm>

#include "app/io/file.h"
#include "app/io/rows.h"
#include "app/io/text.h"

namespace ks::app {

const Output Output::Tour{
    "an exported tour",
    R"~(\A(?<titles>order,position,name,(lat,lon,leg_km,total_km|(x,y,)?(z,)?leg,total))[,\r\n])~"
    R"~(|\ANAME : .*\nCOMMENT : Length \d.*\nTYPE : TOUR\n)~"
    R"~(|\A\{"type":"FeatureCollection","features":\[\n.*,"(length_km":|order":1,"position":))~"
    R"~(|\A<\?xml.*\n(<!-- Kernelscope tour -->|<gpx version="1.1" creator="Kernelscope"|<svg .*\n<title>.*: \d+ cities, length ))~"};
const Output Output::Cities{"a file of saved cities",
                            R"~(\A(?<titles>name,(lat,lon|x,y))\r?\n|\ANAME : .*\nTYPE : A?TSP\n)~"};
// Sound editors pass comments on. So ours counts only where libsndfile has put it: as the very end of a WAV,
// or as the last tag that libFLAC wrote.
const Output Output::Audio{
    "audio that Kernelscope has exported",
    R"~(ICMT(?s:.{4})Kernelscope audio[a-z, -]*\x00+\z)~"
    R"~(|\AfLaC(?s:.{46})reference libFLAC(?s:.{0,120})comment=Kernelscope audio[a-z, -]*\xFF)~"};
const Output Output::SampleAudio{"audio made from a built-in sample, and the command has no input file",
                                 R"~(Kernelscope audio, from a built-in sample(\x00+\z|\xFF))~"};
const Output Output::Taps{"a file of exported taps",
                          R"~(\A# Kernelscope taps.*column\r?\n# .* Hz\r?\n# .* samples\r?\n(?<titles>))~"
                          R"~(|\A/\* Kernelscope taps|Kernelscope taps[a-z, ]*\x00+\z)~"};
const Output Output::Bank{"a saved bank", R"~(\A\s*\{(?s:.*)"format"\s*:\s*"kernelscope-bank")~"};
const Output Output::Levels{
    "a table of levels",
    R"~(\A(?<titles>file,from_s,to_s,weighting,band,label,low_hz,centre_hz,high_hz,leq_dbfs,peak_dbfs)~"
    R"~((,leq_db_spl,peak_db_spl)?(,channel)?)[,\r\n])~"};
const Output Output::History{"a time history of levels",
                             R"~(\A(?<titles>file,from_s,to_s,weighting,channel,leq_db(fs|_spl))~"
                             R"~((,(fast|slow)_l(max|10|50|90)_db(fs|_spl)){8})[,\r\n])~"};
const Output Output::Model{"a saved model", R"~(\Akernelscope-model |\A\d+ lvq\n)~"};
const Output Output::Answers{
    "a table of answers",
    R"~(\A(?<titles>row,(line,)?(name,)?predicted,(true,)?margin,distance,prototype)[,\r\n])~"};
const Output Output::Trace{
    "a trace",
    R"~(\A\{"displayTimeUnit":"ns","otherData":\{"program":"Kernelscope")~"
    R"~(|\A(?<titles>name,activity,device,lane,start_ms,duration_ms,blocks,threads,shared_bytes,bytes,)~"
    R"~(operations)[,\r\n])~"};
const Output Output::Recording{"a .ksrec recording", R"~(\A\x89KSREC\r\n)~"};
const Output Output::Workspace{"a workspace", R"~(\A\s*\{(?s:.*)"\$format"\s*:\s*"kernelscope-workspace")~"};
const Output Output::Figure{
    "a picture that Kernelscope has drawn",
    R"~(\A\x89PNG(?s:.*)(\x00{4}ksFg|Xtkernelscope-workspace\x00))~"
    R"~(|\A(<\?xml|\xFF\xD8|P\d\n# )(?s:.*)Kernelscope picture|\x00Kernelscope picture\z)~"
    R"~(|\A%PDF(?s:.*)/Creator ?\((\xFE\xFF)?\0?K\0?e\0?r\0?n\0?e\0?l\0?s\0?c\0?o\0?p\0?e\))~"};
const Output Output::Film{"an animation that Kernelscope has made",
                          R"~(\A(GIF89a|(?s:.{4})ftyp)(?s:.*)Kernelscope picture)~"};
const Output Output::Handout{"a handout",
                             R"~(\A<!DOCTYPE html>(?s:.*)<meta name="generator" content="Kernelscope">)~"};
const Output Output::Lesson{"a lesson", R"~((?i)\A(\s|#.*\n)*+kernelscope\s+lesson\b)~"};

namespace {

QByteArray bigEndianWord(quint32 value) {
  QByteArray bytes(sizeof value, '\0');
  qToBigEndian(value, bytes.data());
  return bytes;
}

/// `file` stands at a table's titles, of which the first `fixed` are ours.
QString whatWasAdded(QFile& file, std::size_t fixed, const NextTitles& next) {
  const QByteArray csv = file.read(std::min(file.size(), kMaxTextBytes)).replace("\r\n", "\n");
  Rows row(std::string_view(csv.data(), csv.size()), ',');
  row.next();
  const Cells titles = row.cells();
  Rows coming(next ? *next : std::string_view(), ',');
  coming.next();
  for (std::size_t column = fixed; next && column < titles.size(); ++column) {
    if (std::ranges::count(coming.cells(), titles[column]) == 0)
      return QString::fromStdString("the new table has no column " + quote(titles[column]));
  }
  const bool whole = file.atEnd();
  while (row.next() && (whole || row.bytesLeft() > 0)) {
    if (row.cells().size() > titles.size() || row.fields() < titles.size())
      return QString::fromStdString("it has been edited, in the row " + quote(trim(row.text())));
  }
  return {};
}

}  // namespace

QByteArray markedAsOurs(QByteArray picture) {
  const QByteArray mark = "Kernelscope picture";
  const auto length = static_cast<quint32>(mark.size());
  if (picture.startsWith("\x89PNG")) {
    // An empty chunk of a private type, before the last.
    constexpr qsizetype kLastChunk = 12;
    const auto sum = static_cast<quint32>(crc32(0, reinterpret_cast<const Bytef*>("ksFg"), 4));
    picture.insert(picture.size() - kLastChunk, bigEndianWord(0) + "ksFg" + bigEndianWord(sum));
  } else if (picture.startsWith("\xFF\xD8")) {
    picture.insert(picture.size() - 2, "\xFF\xFE" + bigEndianWord(length + 2).right(2) + mark);
  } else if (picture.startsWith("<?xml")) {
    picture += "<!-- " + mark + " -->\n";
  } else if (picture.startsWith("GIF89a")) {
    picture.insert(picture.size() - 1, "\x21\xFE" + bigEndianWord(length).right(1) + mark + '\0');
  } else if (picture.mid(4, 4) == "ftyp") {
    picture += bigEndianWord(length + 8) + "free" + mark;
  } else if (picture.startsWith('P') && picture.mid(2, 1) == "\n") {
    picture.insert(3, "# " + mark + '\n');
  } else if (!picture.isEmpty() && !picture.startsWith("%PDF")) {  // a screenshot, such as BMP or TIFF
    picture += '\0' + mark;
  }
  return picture;
}

QString whyNotReplaced(const QString& path, Output kind, const NextTitles& next) {
  QFile file;
  if (!isFile(path)) return {};
  if (const QString why = openFile(file, path); !why.isEmpty()) return "it cannot be read: " + why;
  if (file.size() == 0) return {};

  QByteArray ends = file.read(kSniffBytes);
  const int start = ends.startsWith("\xEF\xBB\xBF") ? 3 : 0;
  ends.remove(0, start);
  if (file.seek(std::max<qint64>(0, file.size() - kSniffBytes))) ends += '\n' + file.read(kSniffBytes);

  // PCRE2 10.46's compiled code skips matches of a branch that follows one with `.{4}` near its start.
  const QRegularExpressionMatch match =
      QRegularExpression("(*NO_JIT)" + QString::fromUtf8(kind.pattern)).match(QString::fromLatin1(ends));
  if (!match.hasMatch()) return "it is not " + QString::fromUtf8(kind.title);
  if (match.capturedStart("titles") < 0) return {};
  file.seek(start + match.capturedStart("titles"));
  // The titles of taps are their bands' names. A spreadsheet that adds to them also pads the comments.
  return whatWasAdded(file, match.captured("titles").count(',') + 1,
                      kind == Output::Taps ? NextTitles() : next);
}

}  // namespace ks::app

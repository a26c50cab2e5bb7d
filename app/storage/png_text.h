#pragma once

#include <QIODevice>
#include <optional>

namespace ks::app {

bool isPng(QIODevice& file);

/// A tEXt, zTXt or iTXt chunk.
struct PngText {
  QByteArray type;
  qint64 position = 0;  ///< of its data
  qint64 length = 0;
};

/// Reads only the chunks' headers.
std::optional<PngText> findPngText(QIODevice& file, QByteArrayView key);

/// Nothing if the chunk is damaged, or its text is longer than `most`.
std::optional<QByteArray> readPngText(QIODevice& file, const PngText& chunk, qsizetype most);

}  // namespace ks::app

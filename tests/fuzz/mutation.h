#pragma once

#include <QCborArray>
#include <QCborMap>
#include <QJsonDocument>
#include <QJsonObject>
#include <array>

#include "gpu/runtime/random.h"
#include "tests/fuzz/targets.h"

// Small seeded changes to an input, towards the values at which parsers go wrong.

namespace ks::fuzz {

template <class List>
auto anyOf(const List& list, Random& random) {
  return list[random.below(static_cast<int>(std::size(list)))];
}

inline QByteArray mutatedBytes(QByteArray bytes, Random& random) {
  static const QByteArrayList kPieces{"\n",
                                      ",",
                                      ";",
                                      " ",
                                      "\"",
                                      "#",
                                      "{",
                                      "}",
                                      "[",
                                      "]",
                                      "\xFF\xFF\xFF\x7F",
                                      "nan",
                                      "-1",
                                      "0",
                                      "1,",
                                      "?",
                                      "1e308",
                                      "1e100",
                                      "1e-320",
                                      "\u00A0",
                                      "2147483647",
                                      "99999999999",
                                      QByteArray(4, '\0')};
  const int at = random.below(static_cast<int>(bytes.size()) + 1);
  const int length = 1 + random.below(random.below(2) == 0 ? 4 : 64);
  const QByteArray piece = anyOf(kPieces, random);
  switch (random.below(6)) {
    case 0:
      return bytes.left(at);
    case 1:
      return bytes.left(at) + bytes.mid(at + length);
    case 2:
      return bytes.insert(at, bytes.mid(at, length).repeated(1 + random.below(20)));
    case 3:
      return bytes.insert(at, piece);
    case 4:
      return bytes.left(at) + piece + bytes.mid(at + piece.size());
    default:  // where binary headers are
      return bytes.left(at % 64) + static_cast<char>(random.bits()) + bytes.mid(at % 64 + 1);
  }
}

/// Rebuilds the tree with `change` applied to each node, from the leaves up. Undefined removes a node.
inline QCborValue mapped(const QCborValue& node, const std::function<QCborValue(const QCborValue&)>& change) {
  if (node.isArray()) {
    QCborArray result;
    const QCborArray array = node.toArray();
    for (const auto& item : array) {
      if (const QCborValue changed = mapped(item, change); !changed.isUndefined()) result.append(changed);
    }
    return change(result);
  }
  if (!node.isMap()) return change(node);
  QCborMap result;
  const QCborMap map = node.toMap();
  for (const auto& [key, item] : map) {
    if (const QCborValue changed = mapped(item, change); !changed.isUndefined()) result.insert(key, changed);
  }
  return change(result);
}

inline QCborValue mutatedNode(const QCborValue& node, const QCborValue& other, Random& random) {
  static constexpr std::array kNumbers{0.0,    1.0,  -1.0,   2.0,   3.0,    0.5,    255.0,     4096.0,
                                       65536., 1e7,  0x1p31, 1e11,  0x1p53, 1e30,   1e-300,    1e308,
                                       -1e308, 1e-9, 1e6,    -1e11, 90.0,   5e-324, 0x1p31 - 1};
  const int way = random.below(8);
  if (way == 0) return {};
  if (way == 1) return other;
  if (way == 2) return anyOf(std::array{"nan", "inf", "-inf", ""}, random);
  if (node.isBool()) return !node.toBool();
  if (node.isByteArray()) return mutatedBytes(node.toByteArray(), random);
  if (node.isString() && other.isString()) return other;
  if (node.isInteger() && way < 5) return node.toInteger() % 1'000'000 + (way == 3 ? 1 : -1);
  if (QCborArray array = node.toArray(); !array.isEmpty() && way < 7) {
    array.insert(random.below(static_cast<int>(array.size())), anyOf(std::as_const(array), random));
    return array;
  }
  if (node.isMap() && other.isMap()) {
    QCborMap merged = node.toMap();
    const QCborMap more = other.toMap();
    for (const auto& [key, item] : more) merged.insert(key, item);
    return merged;
  }
  return anyOf(kNumbers, random);
}

inline QByteArray mutated(const QByteArray& input, Target::Form form, Random& random) {
  if (form == Target::Form::Bytes) return mutatedBytes(input, random);
  const bool json = form == Target::Form::Json;
  const QCborValue tree =
      json ? QCborMap::fromJsonObject(QJsonDocument::fromJson(input).object()) : cborIn(input);
  std::vector<QCborValue> nodes;
  mapped(tree, [&nodes](const QCborValue& node) { return nodes.emplace_back(node); });
  int before = random.below(static_cast<int>(nodes.size()));
  QCborValue other = anyOf(nodes, random);
  for (int tries = 0; tries < 3 && other.type() != nodes[before].type(); ++tries)
    other = anyOf(nodes, random);
  const QCborValue result = mapped(
      tree, [&](const QCborValue& node) { return before-- == 0 ? mutatedNode(node, other, random) : node; });
  return json ? QJsonDocument(result.toMap().toJsonObject()).toJson(QJsonDocument::Compact) : result.toCbor();
}

}  // namespace ks::fuzz

#include "app/storage/fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QCryptographicHash>
#include <QScopeGuard>

#include "app/io/text.h"

namespace ks::app {

QCborMap Fields::write(Body body) {
  QCborMap map = within({}, {}, body);
  QCborMap fresh;
  for (auto& [name, pool] : pools_) {
    if (!pool.entries.isEmpty()) fresh.insert(QString::fromStdString(name), std::exchange(pool.entries, {}));
  }
  if (!fresh.isEmpty()) map.insert(QLatin1String("shared"), fresh);
  return map;
}

void Fields::read(const QCborMap& map, const std::string& place, Body body) {
  within(map, place, [&] {
    const QCborMap fresh = mapAt("shared");
    for (const auto& [name, entries] : fresh) {
      QCborArray& known = pools_[name.toString().toStdString()].entries;
      const QCborArray added = entries.toArray();
      for (const auto& entry : added) known.append(entry);
    }
    body();
  });
}

std::string Fields::placeOf(Key key) const {
  return place_.empty() || *key == '\0' ? place_ + key : place_ + '.' + key;
}

void Fields::fail(Key key, std::string_view cause) const {
  const std::string message = fmt::format("{}: {}", placeOf(key), cause);
  if (reading()) source_->fail(message);
  throw Error(message);
}

void Fields::checkSize(Key key, std::size_t size, std::int64_t wanted) const {
  checkBy([&] { checkCount(key, size, wanted); });
}

void Fields::checkBy(Body check) const {
  try {
    if (checking()) check();
  } catch (const Flaw& flaw) {
    fail(std::string(flaw.place()).c_str(), flaw.cause());
  }
}

void Fields::charge(Key key, double bytes) {
  charged_ += bytes;
  if (charged_ > kMaxUnpackedBytes)
    fail(key, fmt::format("the file unpacks to more than the limit of {} GiB", kMaxUnpackedBytes / 0x1p30));
}

bool Fields::has(Key key) const {
  const QCborValue value = get(key);
  return !value.isUndefined() && !value.isNull();
}

QCborMap Fields::within(QCborMap map, std::string place, Body body) {
  const auto trade = [&] {
    map_.swap(map);
    place_.swap(place);
  };
  trade();
  const auto leave = qScopeGuard(trade);
  body();
  return map_;
}

QCborMap Fields::mapAt(Key key) const {
  const QCborValue value = get(key);
  check(value.isMap() || !has(key), key, "it must be an object");
  return value.toMap();
}

void Fields::group(Key key, Body body) {
  if (checking()) {
    within(mapAt(key), placeOf(key), body);
  } else {
    put(key, within({}, {}, body));
  }
}

qint64 Fields::intern(Key pool, const QCborMap& entry) {
  Pool& known = pools_[pool];
  const QByteArray digest =
      QCryptographicHash::hash(entry.toCborValue().toCbor(), QCryptographicHash::Sha256);
  const auto [found, fresh] = known.byDigest.try_emplace(digest, std::ssize(known.byDigest));
  if (fresh) known.entries.append(entry);
  return found->second;
}

qint64 Fields::indexAt(Key key, Key pool) {
  qint64 index = -1;
  (*this)(key, index, kNotNegative);
  if (!pools_[pool].entries.at(index).isMap())
    fail(key, fmt::format("there is no shared.{}[{}]", pool, index));
  return index;
}

void Fields::pooled(Key key, Key pool, Body body) {
  if (onlyChecking()) return group(key, body);
  if (!reading()) return put(key, intern(pool, within({}, {}, body)));
  const qint64 index = indexAt(key, pool);
  within(pools_[pool].entries.at(index).toMap(), fmt::format("shared.{}[{}]", pool, index), body);
}

void Fields::once(Key key, Key pool, std::shared_ptr<const void>& value, Body body) {
  if (onlyChecking()) return group(key, body);
  Pool& known = pools_[pool];
  if (reading()) {
    const qint64 index = indexAt(key, pool);
    if (!known.values.contains(index)) {
      pooled(key, pool, body);
      known.values[index] = value;
    }
    value = known.values[index];
    return;
  }
  auto& [owner, index] = known.byAddress[value.get()];
  if (owner.expired()) {  // a new value, though perhaps at an old one's address
    index = intern(pool, within({}, {}, body));
    owner = value;
  }
  put(key, index);
}

std::size_t Fields::lengthOf(Key key, std::size_t bytesEach) {
  const QCborValue value = get(key);
  check(value.isArray() || !has(key), key, "it must be a list");
  const std::size_t length = value.toArray().size();
  charge(key, static_cast<double>(length * bytesEach));
  return length;
}

void Fields::items(Key key, std::size_t count, Body body) {
  QCborArray array = get(key).toArray();
  for (qsizetype index = 0; std::cmp_less(index, count); ++index) {
    if (!checking()) {
      array.append(within({}, {}, body));
      continue;
    }
    if (reading()) throwIfStopped(source_->stop);
    const std::string item = fmt::format("{}[{}]", key, index);
    check(onlyChecking() || array.at(index).isMap(), item.c_str(), "it must be an object");
    within(array.at(index).toMap(), placeOf(item.c_str()), body);
  }
  if (!reading() && count > 0) put(key, array);
}

void Fields::operator()(Key key, bool& value) {
  if (!reading()) return put(key, value);
  if (!has(key)) return;
  check(get(key).isBool(), key, "it must be true or false");
  value = get(key).toBool();
}

void Fields::operator()(Key key, QString& value) {
  if (!present(key, !value.isEmpty())) return;
  if (!reading()) return put(key, value);
  check(get(key).isString(), key, "it must be text");
  value = get(key).toString();
  charge(key, static_cast<double>(value.size()));
}

void Fields::operator()(Key key, std::string& value) {
  if (onlyChecking()) return;
  QString text = QString::fromStdString(value);
  (*this)(key, text);
  if (reading()) value = text.toStdString();
}

void Fields::operator()(Key key, std::vector<std::string>& values) {
  if (onlyChecking() || !present(key, !values.empty())) return;
  QCborArray array = get(key).toArray();
  if (!reading()) {
    for (const std::string& value : values) array.append(QString::fromStdString(value));
    return put(key, array);
  }
  values.resize(lengthOf(key, sizeof(std::string)));
  for (qsizetype index = 0; index < array.size(); ++index) {
    check(array.at(index).isString(), key, "it must be a list of texts");
    values[index] = array.at(index).toString().toStdString();
    charge(key, static_cast<double>(values[index].size()));
  }
}

int Fields::positionOf(Key key, const std::string& name, Names names) const {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) fail(key, fmt::format("{} is none of {}", quote(name), fmt::join(names, ", ")));
  return static_cast<int>(found - names.begin());
}

int Fields::position(Key key, int value, Names names) {
  if (onlyChecking()) return static_cast<int>(number(key, value, ruleFor<int>(below(std::ssize(names)))));
  std::string name = names[value];
  (*this)(key, name);
  return positionOf(key, name, names);
}

}  // namespace ks::app

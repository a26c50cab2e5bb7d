#pragma once

#include <QCborArray>
#include <QCborMap>
#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "app/storage/packing.h"
#include "app/workbench.h"
#include "gpu/runtime/checks.h"

// One function lists a value's fields by name, and serves to write them, to read them, and to check a value
// that an engine has sent. It must change nothing unless it reads, since other threads share the value.

namespace ks::app {

class InputStore;
struct Reading;

/// What one file may unpack to.
inline constexpr double kMaxUnpackedBytes = 0x1p31;

inline constexpr Limits kTime{0, 1e12};

/// How exactly what is only drawn is written.
enum class Detail {
  Whole,    ///< a workspace
  Last,     ///< a recording: a run's last picture, and all that is no picture
  Rested,   ///< a picture on which the run was told to pause
  Passing,  ///< any other
};

/// Borrows a lambda, for less compiling than std::function takes.
class Body {
 public:
  template <class Call>
  Body(const Call& call)
      : call_(&call), run_([](const void* held) { (*static_cast<const Call*>(held))(); }) {}
  void operator()() const { run_(call_); }

 private:
  const void* call_;
  void (*run_)(const void*);
};

template <class Value>
concept Number = std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>;

/// For a function that lists fields, while it writes.
template <class Value>
Value& toWrite(const Value& value) {
  return const_cast<Value&>(value);
}

/// A key that is missing leaves its value as it was, which must then be within the limits.
class Fields {
 public:
  using Key = const char*;
  using Names = std::span<const char* const>;  ///< of an enumeration, in its order

  /// With None nothing is written, and the values are checked as if they had been read.
  enum class Form { Json, Binary, None };

  Fields(Form form, InputStore& inputs) : form_(form), inputs_(inputs) {}
  Fields(const Reading& source, InputStore& inputs) : source_(&source), inputs_(inputs) {}

  bool reading() const { return source_ != nullptr; }
  bool onlyChecking() const { return form_ == Form::None; }
  bool checking() const { return reading() || onlyChecking(); }
  const Reading& source() const { return *source_; }
  InputStore& inputs() const { return inputs_; }

  Detail detail = Detail::Whole;
  std::set<std::string> timingNames;  ///< those read so far

  /// `grain` from that detail down, and otherwise exact.
  Grain from(Detail least, Grain grain) const { return detail >= least ? grain : Grain(); }

  /// One document, or one chunk of it. Shared values go with the first that needs them.
  QCborMap write(Body body);
  void read(const QCborMap& map, const std::string& place, Body body);

  /// These throw Error, naming the place. The checks do nothing while writing.
  [[noreturn]] void fail(Key key, std::string_view cause) const;
  void check(bool sound, Key key, std::string_view cause) const {
    if (checking() && !sound) fail(key, cause);
  }
  void checkSize(Key key, std::size_t size, std::int64_t wanted) const;
  void checkBy(Body check) const;  ///< which throws Flaw

  /// Counts memory against kMaxUnpackedBytes, before it is allocated.
  void charge(Key key, double bytes);

  bool has(Key key) const;

  /// Whether a part that may be absent is to be written, or is there to be read.
  bool present(Key key, bool held) const { return reading() ? has(key) : held; }

  QCborValue get(Key key) const { return map_.value(QLatin1String(key)); }
  void put(Key key, const QCborValue& value) {
    if (!onlyChecking()) map_.insert(QLatin1String(key), value);
  }

  void operator()(Key key, bool& value);
  void operator()(Key key, QString& value);
  void operator()(Key key, std::string& value);
  void operator()(Key key, std::vector<std::string>& values);
  void operator()(Key key, std::vector<std::uint8_t>& values);

  template <Number Value>
  void operator()(Key key, Value& value, Limits limits = {}) {
    const double result = number(key, static_cast<double>(value), ruleFor<Value>(limits));
    if (reading()) value = static_cast<Value>(result);
  }

  template <Number Value>
  void operator()(Key key, std::optional<Value>& value, Limits limits = {}) {
    if (present(key, value.has_value())) (*this)(key, reading() ? value.emplace() : *value, limits);
  }

  template <Number Value>
  void operator()(Key key, std::vector<Value>& values, Limits limits = {}, Grain grain = {}) {
    if (onlyChecking()) return checkNumbers(key, values, std::identity(), ruleFor<Value>(limits));
    if (!reading()) return writeNumbers(key, {values.begin(), values.end()}, grain, false);
    const std::vector<double> found = readNumbers(key, ruleFor<Value>(limits), std::nullopt);
    values.assign(found.begin(), found.end());
  }

  template <class Enum>
  void choice(Key key, Enum& value, Names names) {
    const int result = position(key, static_cast<int>(value), names);
    if (reading()) value = static_cast<Enum>(result);
  }

  void group(Key key, Body body);

  /// A group that is kept once in a pool, however often it recurs.
  void pooled(Key key, Key pool, Body body);

  /// The same for what a pointer holds, which is read once. `body` then sets `value`.
  void once(Key key, Key pool, std::shared_ptr<const void>& value, Body body);

  // `store` is called with these fields and the value.

  template <class Value, class Store>
  void part(Key key, Value& value, const Store& store) {
    group(key, [&] { store(*this, value); });
  }

  template <class Value, class Store>
  void maybe(Key key, std::optional<Value>& value, const Store& store) {
    if (present(key, value.has_value())) part(key, reading() ? value.emplace() : *value, store);
  }

  template <class Value, class Store>
  void held(std::shared_ptr<const Value>& value, const Store& store) {
    if (!reading()) return store(*this, toWrite(*value));
    auto made = std::make_shared<Value>();
    store(*this, *made);
    value = std::move(made);
  }

  /// A pool holds values of one type.
  template <class Value, class Store>
  void shared(Key key, Key pool, std::shared_ptr<const Value>& value, const Store& store) {
    if (!present(key, value != nullptr)) return;
    std::shared_ptr<const void> any = value;
    once(key, pool, any, [&] {
      held(value, store);
      any = value;
    });
    if (reading()) value = std::static_pointer_cast<const Value>(any);
  }

  template <class Value, class Store>
  void list(Key key, std::vector<Value>& values, const Store& store) {
    if (reading()) values.resize(lengthOf(key, sizeof(Value)));
    std::size_t index = 0;
    items(key, values.size(), [&] { store(*this, values[index++]); });
  }

  /// A long list, as a column for each field. `body` names them, with `column` and `namedColumn`.
  template <class Row>
  void table(Key key, std::vector<Row>& rows, Body body, std::optional<int> most = {}) {
    if (!present(key, !rows.empty())) return;
    group(key, [&] {
      std::size_t count = rows.size();
      (*this)("rows", count);
      if (checking()) admitRows(count, sizeof(Row), most);
      if (reading()) rows.resize(count);
      if (count > 0) body();
    });
  }

  /// `field` is a member pointer, or gives a reference into a row.
  template <class Row, class Field>
  void column(Key key, std::vector<Row>& rows, const Field& field, Limits limits = {}, Grain grain = {}) {
    using Value = std::remove_reference_t<std::invoke_result_t<Field, Row&>>;
    if (onlyChecking()) return checkNumbers(key, rows, field, ruleFor<Value>(limits));
    std::vector<double> numbers;
    if (reading()) {
      const Rule rule = ruleFor<Value>(limits);
      if (!has(key)) return (void)number(key, static_cast<double>(std::invoke(field, rows.front())), rule);
      numbers = readNumbers(key, rule, rows.size());
      for (std::size_t index = 0; Row & row : rows)
        std::invoke(field, row) = static_cast<Value>(numbers[index++]);
    } else {
      numbers.reserve(rows.size());
      for (Row& row : rows) numbers.push_back(static_cast<double>(std::invoke(field, row)));
      writeNumbers(key, std::move(numbers), grain, true);
    }
  }

  template <class Row, class Enum>
  void namedColumn(Key key, std::vector<Row>& rows, Enum Row::*field, Names names) {
    if (onlyChecking()) return checkNumbers(key, rows, field, ruleFor<int>(below(std::ssize(names))));
    if (!present(key, true)) return;
    std::vector<int> positions;
    positions.reserve(rows.size());
    for (const Row& row : rows) positions.push_back(static_cast<int>(row.*field));
    choices(key, positions, names);
    for (std::size_t index = 0; reading() && index < rows.size(); ++index)
      rows[index].*field = static_cast<Enum>(positions[index]);
  }

  /// A column of few different texts. `positions` has an entry for each row, also on reading.
  void textColumn(Key key, std::vector<std::string>& texts, std::vector<int>& positions);

 private:
  struct Rule {
    Limits limits;
    bool whole = false;
    std::size_t bytes = 0;
  };

  struct Pool {
    QCborArray entries;  ///< on writing, only those that `write` has yet to hand out
    std::map<QByteArray, qint64> byDigest;
    std::map<const void*, std::pair<std::weak_ptr<const void>, qint64>> byAddress;
    std::map<qint64, std::shared_ptr<const void>> values;
  };

  template <class Value>
  static Rule ruleFor(Limits limits) {
    constexpr bool kWhole = std::is_integral_v<Value>;
    if (kWhole || limits.least != kAnyNumber.least) {
      constexpr double kExact = kWhole ? 0x1p53 : kAnyNumber.most;
      limits.least =
          std::max({limits.least, -kExact, static_cast<double>(std::numeric_limits<Value>::lowest())});
      limits.most = std::min({limits.most, kExact, static_cast<double>(std::numeric_limits<Value>::max())});
    }
    return {limits, kWhole, sizeof(Value)};
  }

  template <class Row, class Field>
  void checkNumbers(Key key, std::vector<Row>& rows, const Field& field, const Rule& rule) const {
    if (rule.limits.least == kAnyNumber.least) return;
    for (Row& row : rows) {
      const auto value = static_cast<double>(std::invoke(field, row));
      if (!rule.limits.hold(value)) checkNumber(key, value, rule);
    }
  }

  std::string placeOf(Key key) const;
  QCborMap within(QCborMap map, std::string place, Body body);
  QCborMap mapAt(Key key) const;
  qint64 intern(Key pool, const QCborMap& entry);
  qint64 indexAt(Key key, Key pool);
  std::size_t lengthOf(Key key, std::size_t bytesEach);
  void admitRows(std::size_t count, std::size_t bytesEach, std::optional<int> most);
  double entriesIn(const QCborValue& column);
  void items(Key key, std::size_t count, Body body);
  int position(Key key, int value, Names names);
  int positionOf(Key key, const std::string& name, Names names) const;

  double number(Key key, double value, const Rule& rule);
  double numberIn(Key key, const QCborValue& value) const;
  void checkNumber(Key key, double value, const Rule& rule) const;
  void writeNumbers(Key key, std::vector<double> numbers, Grain grain, bool isColumn);
  std::vector<double> readNumbers(Key key, const Rule& rule, std::optional<std::size_t> rows);
  void storePacked(Key key, Packed& packed, std::size_t bytesEach);
  void storePlanes(Packed& packed, qint64 count);
  void choices(Key key, std::vector<int>& positions, Names names);

  Form form_ = Form::Binary;
  const Reading* source_ = nullptr;
  InputStore& inputs_;
  QCborMap map_;
  std::string place_;
  std::map<std::string, Pool> pools_;
  double charged_ = 0;
};

}  // namespace ks::app

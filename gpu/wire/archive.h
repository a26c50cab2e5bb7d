// Values as bytes, exactly. An aggregate is its fields in order, so a new field travels by itself. Whole
// numbers are varints. A list of them is kept as differences, and a list of floats as planes of bytes, since
// both then compress well.
//
// Reading is safe on any bytes, but gives only the types their due: the numbers are still to be checked.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>

#include "gpu/runtime/device.h"
#include "gpu/wire/parts.h"
#include "gpu/wire/reflection.h"

namespace ks::wire {

static_assert(std::endian::native == std::endian::little);

/// For a type that is no aggregate, or is to travel as another: `plain` makes that other, and `value` undoes
/// it.
template <class Value>
struct Form;

template <class Value>
concept HasForm = requires(const Value& value) {
  Form<Value>::plain(value);
};

template <class Value>
using PlainOf = decltype(Form<Value>::plain(std::declval<const Value&>()));

template <class Value, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

template <class Value>
concept Whole = std::is_integral_v<Value> || std::is_enum_v<Value>;

/// Bytes and floats, whose lists travel as planes.
template <class Value>
concept Raw = std::is_floating_point_v<Value> ||(Whole<Value> && sizeof(Value) == 1);

template <class Value>
concept List = kIs<Value, std::vector> || std::is_same_v<Value, std::string>;

/// A std::array, a pair, or a tuple.
template <class Value>
concept Tuple = requires {
  typename std::tuple_size<Value>::type;
};

class Writer {
 public:
  /// `sendPart` takes what a pointer holds, when that is first met.
  Writer(Parts& parts, const Parts::Send& sendPart) : parts_(parts), sendPart_(sendPart) {}

  Bytes take() { return std::move(bytes_); }

  template <class Value>
  void operator()(const Value& value) {
    if constexpr (HasForm<Value>) {
      (*this)(Form<Value>::plain(value));
    } else if constexpr (Whole<Value>) {
      putWhole(static_cast<std::int64_t>(value));
    } else if constexpr (Raw<Value>) {
      putPlanes(std::as_bytes(std::span(&value, 1)), 1);
    } else if constexpr (List<Value> || kIs<Value, std::map>) {
      putList(value);
    } else if constexpr (kIs<Value, std::optional>) {
      (*this)(value.has_value());
      if (value) (*this)(*value);
    } else if constexpr (kIs<Value, std::variant>) {
      (*this)(value.index());
      std::visit(*this, value);
    } else if constexpr (kIs<Value, std::shared_ptr>) {
      (*this)(parts_.refer(value, sendPart_, [&] {
        Writer part(parts_, sendPart_);
        part(*value);
        return part.take();
      }));
    } else if constexpr (Tuple<Value>) {
      std::apply([&](const auto&... fields) { ((*this)(fields), ...); }, value);
    } else {
      (*this)(fieldsOf(value));
    }
  }

 private:
  template <class Values>
  void putList(const Values& values) {
    using Item = typename Values::value_type;
    (*this)(values.size());
    if constexpr (Raw<Item>) {
      putPlanes(std::as_bytes(std::span(values)), sizeof(Item));
    } else if constexpr (Whole<Item>) {
      std::uint64_t before = 0;
      for (const Item item : values) {
        const auto bits = static_cast<std::uint64_t>(item);
        putWhole(static_cast<std::int64_t>(bits - std::exchange(before, bits)));
      }
    } else {
      for (const Item& item : values) (*this)(item);
    }
  }

  void putWhole(std::int64_t number);
  void putPlanes(std::span<const std::byte> items, std::size_t width);

  Parts& parts_;
  const Parts::Send& sendPart_;
  Bytes bytes_;
};

/// Throws Broken.
class Reader {
 public:
  Reader(std::span<const std::byte> bytes, Parts& parts);

  template <class Value>
  Value whole() {
    auto value = next<Value>();
    if (!rest_.empty()) throw Broken("a message is longer than its content");
    return value;
  }

 private:
  template <class Value>
  Value next() {
    if constexpr (HasForm<Value>) {
      return Form<Value>::value(next<PlainOf<Value>>());
    } else {
      Value value{};
      get(value);
      return value;
    }
  }

  template <class Value>
  void get(Value& value) {
    if constexpr (HasForm<Value>) {
      value = next<Value>();
    } else if constexpr (Whole<Value>) {
      value = static_cast<Value>(getWhole());
    } else if constexpr (Raw<Value>) {
      getPlanes(std::as_writable_bytes(std::span(&value, 1)), 1);
    } else if constexpr (List<Value>) {
      getList(value);
    } else if constexpr (kIs<Value, std::map>) {
      for (auto& entry :
           next<std::vector<std::pair<typename Value::key_type, typename Value::mapped_type>>>())
        value.insert(std::move(entry));
    } else if constexpr (kIs<Value, std::optional>) {
      value = next<bool>() ? Value(next<typename Value::value_type>()) : Value();
    } else if constexpr (kIs<Value, std::variant>) {
      getAlternative(value, next<std::size_t>());
    } else if constexpr (kIs<Value, std::shared_ptr>) {
      using Held = std::remove_const_t<typename Value::element_type>;
      const auto decode = [this](const Bytes& bytes) {
        return Shared(share(Reader(bytes, parts_).whole<Held>()));
      };
      value = parts_.resolve(next<PartId>(), typeid(Held), decode).template as<Held>();
    } else if constexpr (Tuple<Value>) {
      std::apply([&](auto&... fields) { (this->get(fields), ...); }, value);
    } else {
      auto fields = fieldsOf(value);
      get(fields);
      if constexpr (std::is_same_v<Value, Device>) value.remote = parts_.remote() && !value.isModel();
    }
  }

  template <class Values>
  void getList(Values& values) {
    using Item = typename Values::value_type;
    values.resize(getLength(sizeof(Item), Raw<Item> ? sizeof(Item) : 1));
    if constexpr (Raw<Item>) {
      getPlanes(std::as_writable_bytes(std::span(values)), sizeof(Item));
    } else if constexpr (Whole<Item>) {
      std::uint64_t sum = 0;
      for (Item& item : values) item = static_cast<Item>(sum += static_cast<std::uint64_t>(getWhole()));
    } else {
      for (Item& item : values) get(item);
    }
  }

  template <std::size_t Index = 0, class Variant>
  void getAlternative(Variant& value, std::size_t index) {
    if constexpr (Index == std::variant_size_v<Variant>) {
      throw Broken("a message has a value of an unknown kind");
    } else if (index == Index) {
      value.template emplace<Index>(next<std::variant_alternative_t<Index, Variant>>());
    } else {
      getAlternative<Index + 1>(value, index);
    }
  }

  std::int64_t getWhole();
  std::size_t getLength(std::size_t bytesEach, std::size_t leastEachOnWire);
  void getPlanes(std::span<std::byte> items, std::size_t width);

  std::span<const std::byte> rest_;
  Parts& parts_;
  std::size_t allowance_;  ///< bytes that lists may still take
};

/// A number that changes with the layout of a type's bytes.
template <class Value>
constexpr std::uint32_t layoutOf();

template <template <class...> class Template, class... Fields>
constexpr std::uint32_t layoutOfAll(std::uint32_t hash, const Template<Fields...>* /*tag*/) {
  constexpr std::uint32_t kPrime = 16777619;
  ((hash = std::rotl(hash * kPrime, 5) ^ layoutOf<std::remove_cvref_t<Fields>>()), ...);
  return hash * kPrime;
}

template <class... Fields>
constexpr const std::tuple<Fields...>* kTag = nullptr;

template <class Value>
constexpr std::uint32_t layoutOf() {
  if constexpr (HasForm<Value>) {
    return layoutOf<PlainOf<Value>>();
  } else if constexpr (Whole<Value> || Raw<Value>) {
    return Raw<Value> ? sizeof(Value) : 2;
  } else if constexpr (kIs<Value, std::shared_ptr>) {
    return layoutOfAll(11, kTag<typename Value::element_type>);
  } else if constexpr (kIs<Value, std::variant> || kIs<Value, std::tuple> || kIs<Value, std::pair>) {
    return layoutOfAll(kIs<Value, std::variant> ? 12 : 13, static_cast<const Value*>(nullptr));
  } else if constexpr (Tuple<Value>) {
    return layoutOfAll(100 + std::tuple_size_v<Value>, kTag<typename Value::value_type>);
  } else if constexpr (List<Value> || kIs<Value, std::map> || kIs<Value, std::optional>) {
    return layoutOfAll(kIs<Value, std::optional> ? 14 : 15, kTag<typename Value::value_type>);
  } else {
    return layoutOf<decltype(fieldsOf(std::declval<Value&>()))>();
  }
}

}  // namespace ks::wire

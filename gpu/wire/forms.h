// How the types travel that are no plain aggregates.
#pragma once

#include "gpu/jobs/request.h"
#include "gpu/wire/archive.h"
#include "gpu/wire/kinds.h"

namespace ks::wire {

/// The first alternative for which `find`, given a blank one, gives a pointer to a value.
template <class Variant, std::size_t Index = 0, class Find>
std::optional<Variant> firstFound(const Find& find) {
  if constexpr (Index == std::variant_size_v<Variant>) {
    return std::nullopt;
  } else {
    if (auto found = find(std::type_identity<std::variant_alternative_t<Index, Variant>>()))
      return Variant(std::in_place_index<Index>, std::move(*found));
    return firstFound<Variant, Index + 1>(find);
  }
}

template <>
struct Form<Request> {
  static std::optional<Requests> find(const Request& request) {
    return firstFound<Requests>([&]<class Asked>(std::type_identity<Asked>) { return request.as<Asked>(); });
  }
  static Requests plain(const Request& request) { return find(request).value(); }
  static Request value(Requests plain) {
    return std::visit([](auto& asked) { return Request(std::move(asked)); }, plain);
  }
};

template <>
struct Form<Command> {
  static std::optional<Commands> plain(const Command& command) {
    return firstFound<Commands>(
        [&]<class Given>(std::type_identity<Given>) { return std::any_cast<Given>(&command); });
  }
  static Command value(std::optional<Commands> plain) {
    return plain ? std::visit([](const auto& given) { return Command(given); }, *plain) : Command();
  }
};

template <>
struct Form<Shared> {
  static std::optional<SharedValues> plain(const Shared& shared) {
    auto found = firstFound<SharedValues>([&]<class Pointer>(std::type_identity<Pointer>) {
      const Pointer held = shared.as<typename Pointer::element_type>();
      return held ? std::optional(held) : std::nullopt;
    });
    if (shared && !found) throw Error("a value of this kind cannot go to or from an engine");
    return found;
  }
  static Shared value(std::optional<SharedValues> plain) {
    return plain ? std::visit([](const auto& held) { return Shared(held); }, *plain) : Shared();
  }
};

template <>
struct Form<Series> {
  static std::optional<Curves> plain(const Series& curve) {
    return firstFound<Curves>([&]<class Points>(std::type_identity<Points>) {
      const auto points = curve.as<typename Points::value_type>();
      return points.empty() ? std::nullopt : std::optional(Points(points.begin(), points.end()));
    });
  }
  static Series value(const std::optional<Curves>& plain) {
    Series curve;
    const auto addAll = [&curve](const auto& points) {
      for (const auto& point : points) curve.add(point);
    };
    if (plain) std::visit(addAll, *plain);
    return curve;
  }
};

template <class Value>
struct LeftOut {
  static std::monostate plain(const Value& /*value*/) { return {}; }
  static Value value(std::monostate /*plain*/) { return {}; }
};

/// It opens one of the client's files. The engine puts one of its own in its place, which asks the client.
template <class Signature>
struct Form<std::function<Signature>> : LeftOut<std::function<Signature>> {};

/// They may be private, and no job reads them.
template <>
struct Form<tour::Attributes> : LeftOut<tour::Attributes> {};

template <>
struct Form<Name> {
  static std::string plain(const Name& name) { return std::string(name.view()); }
  static Name value(const std::string& plain) { return Name::of(plain); }
};

template <>
struct Form<TimingTable> {
  static std::vector<TimingTable::Row> plain(const TimingTable& table) { return table.rows(); }
  static TimingTable value(const std::vector<TimingTable::Row>& plain);
};

template <>
struct Form<tour::Matrix> {
  using Plain = std::pair<int, std::vector<double>>;
  static Plain plain(const tour::Matrix& matrix);
  static tour::Matrix value(Plain plain);
};

/// By its contest and its parameter's name.
template <>
struct Form<const lab::Knob*> {
  using Plain = std::optional<std::pair<lab::Contest, std::string>>;
  static Plain plain(const lab::Knob* knob);
  static const lab::Knob* value(const Plain& plain);
};

/// Chains and shared edges mostly follow the best tour, so they go as places in that, whose differences are
/// small.
template <>
struct Form<tour::Snapshot> {
  template <class Fields>
  struct Copies;
  template <class... Field>
  struct Copies<std::tuple<Field&...>> {
    using Type = std::tuple<Field...>;
  };

  struct Plain {
    Copies<decltype(fieldsOf(std::declval<tour::Snapshot&>()))>::Type fields;  ///< without the consensus
    std::vector<int> from;
    std::vector<std::array<std::int64_t, 1>>
        spans;  ///< to the other end; wrapped, or they too would be differenced
    std::vector<float> shares;
  };

  static Plain plain(tour::Snapshot snapshot);
  static tour::Snapshot value(Plain plain);
};

}  // namespace ks::wire

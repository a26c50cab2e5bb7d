#include <fmt/format.h>

#include "app/cli/flags.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"

namespace ks::app {
namespace {

using Type = Parameter::Type;

constexpr Parameter kCities{
    "cities", "", "", Type::Whole, 1, tour::kMaxCities, {}, "Cities in a sample, or drawn from a picture."};

/// What the cities are, and which way through them is asked for.
void addCityOptions(CLI::App& command, LoadRequest& source) {
  const std::string group = "Cities and route";
  addParameter(command, kCities, group,
               [&source](double count) { source.sampleCities = static_cast<int>(count); });
  addOption(command, "--columns", "LIST",
            "A table's columns, by heading or position from 1: x=A,y=B or lat=A,lon=B, and perhaps name=C.",
            [&source](const std::string& text) {
              if (source.path.isEmpty()) throw UsageError("--columns needs a file");
              source.columns = ColumnChoice::parse(text);
            })
      ->group(group);
  command
      .add_flag_callback(
          "--open", [&source] { source.route.open = true; }, "Find a path, without the leg home.")
      ->group(group);
  const auto addCity = [&](const char* flag, std::string& city, const char* help) {
    addOption(command, flag, "CITY", help, [flag, &city](const std::string& text) {
      if (text.empty()) throw UsageError(fmt::format("{} needs a city's name or position", flag));
      city = text;
    })->group(group);
  };
  addCity("--start", source.route.start,
          "The first city, by name or position from 1. Without --open or --end, the tour returns to it.");
  addCity("--end", source.route.end, "The last city of a path.");
  addOption(command, "--compare", "FILE", "A .tour file of the same cities, to measure the result against.",
            [&source](const std::string& text) { source.comparePath = pathFrom(text); })
      ->group(group);
  addOption(command, "--backdrop", "FILE",
            "A GeoJSON outline to draw behind the cities, in the window or the screenshot.",
            [&source](const std::string& text) { source.backdropPath = pathFrom(text); })
      ->group(group);
}

}  // namespace

void addTourFlags(CLI::App& command, Invocation& call) {
  addCityOptions(command, call.source);
  const auto addAll = [&](std::span<const Parameter* const> parameters, const std::string& group) {
    for (const Parameter* parameter : parameters) {
      if (command.get_option_no_throw(fmt::format("--{}", parameter->name)) != nullptr) continue;
      addParameter(command, *parameter, group, [&call, parameter](double value) {
        call.settings.values[std::string(parameter->name)] = value;
      });
    }
  };
  addAll(tour::kCommonParameters, "Tours");
  const std::vector<MethodInfo> infos = infosOf(tour::methods());
  for (const MethodInfo& info : infos) {
    std::vector<MethodInfo> sharing = infos;
    std::erase_if(sharing, [&info](const MethodInfo& other) {
      return other.parameters.data() != info.parameters.data();
    });
    addAll(info.parameters, "With --method " + methodNames(sharing));
  }
}

}  // namespace ks::app

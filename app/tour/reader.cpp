#include "app/io/picture_format.h"
#include "app/io/text.h"
#include "app/io/wording.h"
#include "app/session/input_reader.h"
#include "app/tour/formats/city_columns.h"
#include "app/tour/formats/city_file.h"
#include "app/tour/formats/city_table.h"
#include "app/tour/formats/column_choice.h"
#include "app/tour/formats/map_file.h"
#include "app/tour/formats/route_choice.h"
#include "app/tour/formats/tour_file.h"
#include "app/tour/formats/tsplib.h"
#include "app/tour/formats/unplaced.h"
#include "app/tour/options.h"
#include "gpu/runtime/probe.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/samples.h"
#include "gpu/tour/solver.h"
#include "ui/common/format.h"
#include "ui/teach/thumbnails.h"

namespace ks::app {
namespace {

class TourReader final : public InputReader {
 public:
  TourReader() {
    optionsTitle = "Cities and route";
    options = {&kCitiesOption, &kColumnsOption, &kKeepOriginOption, &kOpenOption,
               &kStartOption,  &kEndOption,     &kCompareOption,    &kBackdropOption};
    fileFilters = {
        {"Cities and tours", "*.tsp *.atsp *.gz *.csv *.tsv *.txt *.xlsx *.ods *.xls *.tour *.sol"},
        {"Maps", "*.geojson *.json *.gpx *.kml *.kmz *.shp *.gpkg *.zip"},
        {"Pictures", "*.png *.jpg *.jpeg *.gif *.bmp *.webp *.tif *.tiff"}};
    readsTables = true;
    columnRoles.assign(kCityRoles.begin(), kCityRoles.end());
  }

  void takeRoles(LoadRequest& request, TablePreview& wanted,
                 std::optional<std::size_t> changed) const override {
    if (changed) yieldRoles(wanted.roles, *changed);
    ColumnChoice choice = choiceOfRoles(wanted.roles);
    if (request.has(kColumnsOption) && !choice.geographic)
      choice.crs = ColumnChoice::parse(request.text(kColumnsOption)).crs;
    request.set(kColumnsOption, choice.text(true));
  }

  std::span<const SampleInfo> samples() const override { return tour::samples(); }

  /// Whatever table can be read as cities is, since scripts count on a tour for it.
  Claim claim(const Reading& reading, const FileHead& head) const override {
    if (pictureFormat(head.start) != nullptr || isTsplib(head.text)) return Claim::Certain;
    if (head.text.empty()) return isMapFile(reading) ? Claim::Certain : Claim::Fallback;
    if (!isTableText(reading, head.text)) return Claim::Likely;
    return isCityTable(reading, head.text) ? Claim::Likely : Claim::Fallback;
  }

  Input read(const LoadRequest& request, Reading& reading) const override {
    const std::optional<int> cities = request.count(kCitiesOption);
    const auto columns = request.has(kColumnsOption)
                             ? std::optional(ColumnChoice::parse(request.text(kColumnsOption)))
                             : std::nullopt;
    std::optional<tour::Problem> problem =
        request.isSample()
            ? tour::makeSample(sampleOf(request), cities, reading.stop)
            : readCityFile(reading, {request.pastedText, columns, cities, request.takesAttachments,
                                     request.shown.get<tour::Problem>().get()});
    if (!problem) return {};
    if (!request.isSample() && !request.has(kKeepOriginOption)) dropUnplaced(reading, *problem);
    std::vector<std::string> warnings;
    problem->route = findRoute(
        *problem, {request.has(kOpenOption), request.text(kStartOption), request.text(kEndOption)}, warnings);
    addWarnings(reading.warnings, warnings);

    if (request.has(kCompareOption)) {
      reading.path = request.file(kCompareOption);
      reading.attachments.set(share(readTourFile(reading, readText(reading), *problem)));
    }
    if (request.has(kBackdropOption)) {
      if (!problem->isGeographic())
        throw UsageError("--backdrop needs latitudes and longitudes, which " + problem->name +
                         " does not have");
      reading.path = request.file(kBackdropOption);
      reading.attachments.set(share(readOutline(reading)));
    }
    return share(std::move(*problem));
  }

  QStringList filesReadWith(const QString& path) const override { return shapefileParts(path); }

  std::string nameOf(const Input& input) const override { return input.as<tour::Problem>()->name; }

  /// Each city's x and y on the map.
  Numbers numbersOf(const Input& input, int /*most*/) const override {
    Numbers numbers{.columns = 2};
    for (const tour::MapPoint& city : input.as<tour::Problem>()->layout())
      numbers.values.insert(numbers.values.end(), {static_cast<float>(city.x), static_cast<float>(city.y)});
    return numbers;
  }

  QString describe(const Input& input) const override {
    const QString name = ui::text(nameOf(input));
    const QString count = ui::formatCount(input.as<tour::Problem>()->size());
    return name + (name.endsWith("cities") ? " (" + count + ")" : ", " + count + " cities");
  }

  QImage thumbnail(const std::string& name, const std::stop_token& stop) const override {
    constexpr int kCities = 400;
    constexpr int kStippleCities = 4000;
    const tour::Problem problem = tour::makeSample(
        name, name == "world" ? std::nullopt : std::optional(name == "stipple" ? kStippleCities : kCities),
        stop);
    const Settings settings{{DeviceChoice::Kind::Cpu}, "anneal", {{"steps", 8}, {"bound", 0}, {"chains", 1}}};
    const Placement placement = tour::placeRun(problem, settings, {probeCpu()});
    Ledger ledger;
    Context context(placement.device, ledger, stop);
    tour::Solver solver(context, problem, *tour::methods()[placement.row].make, settings.values, {});
    while (!solver.finished()) solver.step();
    return ui::thumbnailOf(problem, solver.snapshot().order);
  }
};

}  // namespace

const InputReader& tourReader() {
  static const TourReader kReader;
  return kReader;
}

}  // namespace ks::app

#include <QJsonArray>
#include <QRegularExpression>

#include "app/lessons/script.h"
#include "app/lessons/vocabulary.h"
#include "ui/profile/lab_panel.h"

namespace ks::app {
namespace {

using Type = Parameter::Type;

constexpr Parameter kTime{"a time", "", "", Type::Real, 0, 1e10};
constexpr Parameter kSide{"a figure's side", "", "", Type::Whole, 64, 5000};
constexpr Parameter kScale{"scale", "", "", Type::Real, 0.25, 4};

QSize sizeOf(const QString& word) {
  const QStringList sides = word.toLower().replace(u'×', 'x').split('x');
  if (sides.size() != 2) refuse("a size is written as 1600x900, not " + cite(word));
  return {static_cast<int>(numberOf(kSide, sides[0])), static_cast<int>(numberOf(kSide, sides[1]))};
}

}  // namespace

cue::View script::change(const char* key, const QJsonValue& value) {
  return {QJsonObject{{key, value}}};
}

QJsonArray script::range(Words& words) {
  const double from = words.number(kTime);
  words.expect("to");
  const double to = words.number(kTime);
  if (to <= from) refuse("a range must end after it begins");
  return {from, to};
}

cue::View script::show(Words& words, const Workbench* workbench) {
  const QStringList views = workbench->views + QStringList{"lab", "kernel"};
  const QString& view = views[words.pick("view", views)];
  if (view != "lab" && view != "kernel") return {{{"view", view}, {"expanded", false}}};
  const QStringList tabs = namesIn(ui::kLabViews) << "closed";
  QJsonObject changes{{"lab", view == "lab" ? tabs[words.pick("tab of the lab", tabs)] : view}};
  if (view == "kernel") changes["kernel"] = words.take("a kernel's name");
  changes["expanded"] = changes["lab"] != "closed" && words.accept("expanded");
  return {changes};
}

cue::View script::zoom(Words& words, const Workbench* workbench) {
  if (words.accept("timeline")) {
    if (words.accept("fit")) return change("timeline", QJsonArray());
    cue::View view = change("timeline", range(words));
    if (words.accept("after")) view.after = words.take("a kernel's name");
    return view;
  }
  return workbench->vocabulary.zoom(words);
}

cue::View script::select(Words& words, const Workbench* workbench) {
  if (words.accept("kernel")) return change("kernel", words.take("a kernel's name"));
  return workbench->vocabulary.select(words);
}

cue::View script::choose(Words& words) {
  const QString control = words.take("a control's name");
  QJsonValue value = true;
  if (words.accept("off")) {
    value = false;
  } else if (!words.accept("on")) {
    value = words.take("an item, 'on' or 'off'");
  }
  return change("controls", QJsonObject{{control, value}});
}

cue::Figure script::figure(Words& words) {
  static const QRegularExpression kName(R"(^[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$)");
  cue::Figure figure{words.take("the figure's name")};
  if (!kName.match(figure.name).hasMatch())
    refuse("a figure's name has up to 60 letters, digits, '-' and '_', and no folder or suffix; " +
           cite(figure.name) + " will not do");
  if (figure.name.toLower() == "handout") refuse("'handout' is the name of the handout");

  const QStringList presets = namesIn(ui::kFigurePresets);
  const QStringList formats(ui::kFigureSuffixes.begin(), ui::kFigureSuffixes.end());
  const QStringList options = presets + formats + QStringList{"screen", "of", "size", "scale", "captioned"};
  figure.style = {ui::kFigurePresets.front().size, ui::kFigurePresets.front().scale};
  std::optional<QSize> size;
  std::optional<double> scale;
  while (!words.done()) {
    if (words.quoted()) {
      figure.caption = Phrase::parse(words.take("the caption"), Phrase::Kind::Plain);
      continue;
    }
    const QString& option = options[words.pick("option", options)];
    if (const qsizetype preset = presets.indexOf(option); preset >= 0)
      figure.style = {ui::kFigurePresets[preset].size, ui::kFigurePresets[preset].scale};
    if (const qsizetype index = formats.indexOf(option); index >= 0) {
      const auto format = static_cast<ui::FigureFormat>(index);
      if (std::ranges::count(figure.formats, format) == 0) figure.formats.push_back(format);
    }
    if (option == "screen") figure.style = {};
    if (option == "of") figure.panel = words.take("a panel's name");
    if (option == "size") size = sizeOf(words.take("a size"));
    if (option == "scale") scale = words.number(kScale);
    if (option == "captioned") figure.captioned = true;
  }
  figure.style = {size.value_or(figure.style.size), scale.value_or(figure.style.scale)};
  return figure;
}

}  // namespace ks::app

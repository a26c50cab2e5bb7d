#include "app/storage/stored_reading.h"

#include "app/io/table_preview.h"
#include "app/session/input_reader.h"
#include "app/session/table_options.h"
#include "app/storage/codec.h"

namespace ks::app {

Input readAsStored(LoadRequest& source, const Input& shape, Reading& reading) {
  constexpr int kMostTries = 5;
  const Codec& codec = source.workbench->codec;
  LoadRequest trial = source;
  for (int tries = 0; tries < kMostTries; ++tries) {
    const auto before = trial.options;
    reading = {.path = trial.path, .stop = reading.stop, .table = tableOptionsOf(trial)};
    Remedies remedies;
    Remedies lastResort;
    try {
      Input input = trial.workbench->reader.read(trial, reading);
      if (codec.sameShape(input, shape)) {
        source = trial;
        return input;
      }
      remedies = codec.remediesFor(input, shape);
      if (const auto preview = reading.attachments.get<TablePreview>())
        std::ranges::copy_if(preview->alternatives, std::back_inserter(remedies),
                             [](const Remedy& remedy) { return remedy.setting == kSkipLinesOption.name; });
      for (const Message& warning : reading.warnings) {
        for (const Remedy& remedy : warning.remedies) {
          if (remedy.value.empty()) remedies.push_back(remedy);
          // All text that was not Unicode used to be taken for this.
          if (remedy.setting == kEncodingOption.name)
            remedies.push_back({"", remedy.setting, "windows-1252"});
          if (remedy.setting == kHeaderOption.name) lastResort.push_back(remedy);
        }
      }
    } catch (const Error& error) {
      // The first answer to a question is the one that used to be assumed.
      const Remedies answers = error.message().remedies;
      const auto first = std::ranges::find_if(
          answers, [&](const Remedy& remedy) { return optionFor(trial, remedy) != nullptr; });
      if (first != answers.end()) remedies.push_back(*first);
    }
    for (const Remedies* each : {&remedies, &lastResort}) {
      if (trial.options != before) break;
      for (const Remedy& remedy : *each) applyRemedy(trial, remedy);
    }
    if (trial.options == before) break;
  }
  return {};
}

}  // namespace ks::app

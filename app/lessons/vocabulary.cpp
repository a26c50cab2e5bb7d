#include "app/lessons/vocabulary.h"

namespace ks::app {

Cue::What Vocabulary::command(const QString& name, Words& /*words*/, Setup& /*setup*/,
                              FactScope& /*scope*/) const {
  refuse("unknown command " + cite(name));
}

cue::View Vocabulary::zoom(Words& /*words*/) const {
  refuse("here only the lab's timeline can be zoomed");
}

cue::View Vocabulary::select(Words& /*words*/) const {
  refuse("here only a kernel can be selected");
}

QString Vocabulary::lineOfEditedInput(const Input& /*input*/, const QString& /*spareFolder*/) const {
  refuse("this input has no file that a lesson could load; open it from its file first");
}

}  // namespace ks::app

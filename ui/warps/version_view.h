#pragma once

#include <QWidget>

#include "gpu/warps/exercise.h"
#include "gpu/warps/kernel_version.h"

class QComboBox;

namespace ks::ui {

class BarTable;
class Card;
class KernelEditor;
struct TableContent;

/// Another version of the kernel, to stand beside the editor, and what has changed in the counts since.
class VersionView : public QWidget {
  Q_OBJECT

 public:
  // Besides a starter's name, the other version can be one of these.
  static constexpr const char* kPrevious = "previous";
  static constexpr const char* kPinned = "pinned";

  VersionView(std::span<const warps::Starter> starters, QAction* pin);

  /// Offers the starters of the exercise, and the pinned version if there is one.
  void offer(std::string_view exercise, bool pinned, const QString& chosen);

  /// Either may be null.
  void setVersions(const KernelVersion& other, const KernelVersion& run);
  const KernelVersion& other() const { return other_; }

  KernelEditor& source() const { return *source_; }

 Q_SIGNALS:
  void chosen(const QString& name);

 private:
  TableContent changes() const;

  std::span<const warps::Starter> starters_;
  QComboBox* picker_;
  KernelEditor* source_;
  BarTable* changes_;
  Card* sourceCard_;
  Card* changeCard_;
  KernelVersion other_;
  KernelVersion run_;
};

}  // namespace ks::ui

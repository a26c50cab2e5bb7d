#pragma once

#include <QJsonObject>

#include "app/warps/window/rivals.h"

namespace ks::app {

/// How a kernel's run is looked at: it makes the traces that the lanes ask for, and keeps the keys of the
/// view, which ui/warps/warps_actions.h lists.
class KernelLooks : public QObject {
  Q_OBJECT

 public:
  KernelLooks(Ledger& ledger, ui::WarpsPage& page, Rivals& rivals);

  static QStringList keys() {
    return {"against", "ptx", "played", "moment", "line", "fault", "access", "array", "card"};
  }
  void read(QJsonObject& view) const;
  void apply(const QString& key, const QJsonValue& value);  ///< throws UsageError

  void forget();  ///< the run has gone
  bool busy() const { return tracer_.active(); }

 Q_SIGNALS:
  void failed(const ks::Message& why);

 private:
  using AccessChoice = std::function<int(int accesses)>;

  void goToAccess(AccessChoice choice);

  ui::WarpsPage& page_;
  Rivals& rivals_;
  AccessChoice awaited_;  ///< until the trace has come
  Runner tracer_;
};

}  // namespace ks::app

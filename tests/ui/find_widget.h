#pragma once

#include <QObject>

namespace ks::test {

/// Like `findChild`, which cannot tell a class without Q_OBJECT from its base, and in newer Qt refuses one.
template <class Widget>
Widget* findWidget(const QObject& owner, const QString& name = {}) {
  for (QObject* child : owner.children()) {
    auto* widget = dynamic_cast<Widget*>(child);
    if (widget != nullptr && (name.isEmpty() || child->objectName() == name)) return widget;
  }
  for (const QObject* child : owner.children())
    if (auto* widget = findWidget<Widget>(*child, name)) return widget;
  return nullptr;
}

}  // namespace ks::test

// Part of the platform that only the program links, since the engine may need no library but C's.
#pragma once

#include <optional>
#include <string>

namespace ks::platform {

/// `encoding` is named as iconv names it. Bytes that mean nothing in it become U+FFFD.
/// Nothing if the system has no such encoding; it may lack Unicode's own.
std::optional<std::string> toUtf8(std::string& bytes, const std::string& encoding);

}  // namespace ks::platform

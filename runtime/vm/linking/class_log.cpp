#include "runtime/vm/linking/class_log.h"

#include <fmt/core.h>

#include "runtime/base/event_log.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"

namespace tamp {

void log_loading(const Class& type, std::string_view source) {
  if (!is_logged(LogTopic::ClassLoad)) return;
  log_event(LogTopic::ClassLoad, fmt::format("{} source: {}", type.java_name(),
                                             source.empty() ? type.loader->description.text() : source));
}

void log_unloading(const Class& type) {
  if (!is_logged(LogTopic::ClassUnload)) return;
  log_event(LogTopic::ClassUnload,
            fmt::format("unloading class {} {:#018x}", type.java_name(), type.address()));
}

}  // namespace tamp

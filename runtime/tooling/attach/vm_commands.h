// The commands of `jcmd` that tamp shares with HotSpot.
#pragma once

#include "runtime/tooling/attach/command.h"

namespace tamp {

extern const std::span<const Command> kVmCommands;

}  // namespace tamp

// jcmd's Profile.start, Profile.write and Profile.stop.
#pragma once

#include "runtime/tooling/attach/command.h"

namespace tamp::inspect {

extern const std::span<const Command> kProfileCommands;

}  // namespace tamp::inspect

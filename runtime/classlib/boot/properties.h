// The system properties that the VM gives the class library.
#pragma once

#include <map>
#include <string>

namespace tamp {

std::map<std::string, std::string> vm_properties();

}  // namespace tamp

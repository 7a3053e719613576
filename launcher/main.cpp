// The `java` command of tamp's home. The JDK's libjli reads the command line, loads lib/server/libjvm.so from
// the home that holds this executable, and calls the main method.
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "launcher/jdks.h"
#include "launcher/jli.h"
#include "runtime/base/java_version.h"
#include "runtime/base/system/core_sync.h"

namespace {

// Empty if this executable is outside a home, where libjli would fall back on the JDK's own VM.
std::string find_home() {
  char executable[PATH_MAX];
  const ssize_t length = readlink("/proc/self/exe", executable, sizeof executable);
  const std::string path(executable, length < 0 ? 0 : length);
  const std::string home = path.substr(0, path.rfind("/bin/"));
  return access((home + "/lib/libjava.so").c_str(), F_OK) == 0 ? home : "";
}

// Adds JDK_JAVA_OPTIONS and expands @argfiles.
JliList& expand_arguments(int argc, char** argv) {
  JLI_InitArgProcessing(false, false);
  JliList* arguments = JLI_List_new(argc + 1);
  JLI_List_add(arguments, argv[0]);
  JLI_AddArgsFromEnvVar(arguments, "JDK_JAVA_OPTIONS");
  for (int i = 1; i < argc; i++) {
    const JliList* expansion = JLI_PreprocessArg(argv[i], true);
    if (!expansion) JLI_List_add(arguments, argv[i]);
    for (size_t j = 0; expansion && j < expansion->size; j++) JLI_List_add(arguments, expansion->elements[j]);
  }
  return *arguments;
}

constexpr const char* kHelp =
#include <help.inc>  // which make-manual makes of help.txt
    ;

// Where libjli prints its usage message for these arguments; null if it prints none.
FILE* help_stream(const JliList& arguments) {
  if (arguments.size == 1) return stderr;
  const int main_class = JLI_GetAppArgIndex();  // negative if there is none
  for (size_t i = 1; i < arguments.size && static_cast<int>(i) != main_class; i++) {
    const std::string_view option = arguments.elements[i];
    if (option == "--help" || option == "--help-extra") return stdout;
    if (option == "-help" || option == "-h" || option == "-?" || option == "-X") return stderr;
    if (option == "--version" || option == "-version") break;
  }
  return nullptr;
}

// Null if none is asked for. A home's `java` stays on its own JDK, whatever TAMP_JDK says.
const char* take_jdk_option(int& argc, char**& argv) {
  constexpr std::string_view kOption = "--jdk=";
  if (argc > 1 && std::string_view(argv[1]).starts_with(kOption)) {
    const char* value = std::exchange(argv[1], argv[0]) + kOption.size();
    argc--;
    argv++;
    return value;
  }
  const char* variable = std::getenv("TAMP_JDK");
  return variable != nullptr && *variable != '\0' && std::string_view(basename(argv[0])) != "java" ? variable
                                                                                                   : nullptr;
}

int run(std::string program, char** argv) {
  argv[0] = program.data();
  execv(argv[0], argv);
  std::perror(argv[0]);
  return 1;
}

// The arguments after --compare go to a program of their own.
int run_comparison(std::string home, char** argv) {
  argv[1] = home.data();
  return run(home + "/lib/compare", argv);
}

}  // namespace

int main(int argc, char** argv) {
  tamp::prepare_core_sync();
  const std::string home = find_home();
  if (home.empty()) {
    std::fputs(
        "Error: this program runs only from the bin folder of tamp's home. Link to it; do not copy it.\n",
        stderr);
    return 1;
  }
  if (const char* jdk = take_jdk_option(argc, argv)) {
    const std::optional<std::string> chosen = tamp::home_for_jdk(jdk, home);
    if (!chosen) return 1;
    if (*chosen != home) return run(*chosen + "/bin/java", argv);
  }
  if (argc == 2 && std::string_view(argv[1]) == "--print-home") return std::puts(home.c_str()) < 0 ? 1 : 0;
  if (argc > 1 && std::string_view(argv[1]) == "--compare") return run_comparison(home, argv);
  const std::string version = tamp::release_property(home, "JAVA_RUNTIME_VERSION");  // for -fullversion
  JliList& arguments = expand_arguments(argc, argv);
  const int count = static_cast<int>(arguments.size);
  FILE* help = help_stream(arguments);
  JLI_List_add(&arguments, nullptr);
  const int status = JLI_Launch(count, arguments.elements, 0, nullptr, 0, nullptr, version.c_str(), "0.0",
                                "java", "openjdk", false, true, false, 0);
  if (help) std::fputs(kHelp, help);
  return status;
}

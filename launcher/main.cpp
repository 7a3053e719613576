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
#include "runtime/base/core_sync.h"
#include "runtime/base/java_version.h"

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

constexpr const char* kHelp = R"(tamp also takes these options:

    --jdk=<version or folder>
                  as the first argument: run on another installed JDK, which is
                  17, 21 or 25. The variable TAMP_JDK does the same
    --print-home  print the home of tamp on that JDK, for JAVA_HOME
    --compare [--runs <n>] [--with <java>] [--json <file>] [--html <file>]
              [--sources <path>] <java arguments>
                  as the first argument: time and profile the program under -Xint
                  and -Xjit, and show how much the JIT gains, and where
        --runs <n>           timed runs of each mode (default: 5)
        --with <java>        time another VM's command too; may be repeated
        --json <file>        write all the results as JSON
        --html <file>        write a page with charts and the hot methods' code
        --sources <path>     folders and archives in which to look for sources
    -Xprof        print where the time went, by method and tier, to stderr at exit
    -Xprof:json=<file>
                  write the whole profile as JSON
    -Xint         only interpret
    -Xjit         interpret, and compile what is hot (the default; also -Xmixed)
    -Xcomp        compile each method before its first run (-Xjit:count=0)
    -Xjit:<option>[,<option>...]
        count=<n>            compile a method after n calls
        tier=1               stop at the template JIT, and optimise nothing
        vectors=BYTES        the widest vectors to use: 0, 32 (AVX2) or 64 (AVX-512)
        hot=<n>              optimise a method after n calls or iterations in
                             template code, and wait for the result
        verbose              log each compilation: why, sizes, time and tier
        inlining             also log each call's inlining decision and reason
        loops                say which hot loops were vectorised, or why not
        disasm={<pattern>}   list the machine code of matching methods
        graph={<pattern>}    print the optimiser's graph after each pass
        limit={<pattern>}    compile only matching methods
        exclude={<pattern>}  never compile matching methods
        disable=<a>[+<b>...] switch optimisations off; disable=? lists them
        stress=<a>[+<b>...]  make rare events common, for tests: gc, barriers,
                             polls, guards, spills, osr, graph
        perfmap              let Linux perf name compiled methods
        log=<file>           write logs and listings there, not to stderr
    -Xtrace:frames={<pattern>}[,log=<file>]
                  interpret matching methods, and show each bytecode with the
                  locals and operand stack that it leaves
                  A pattern looks like {java.util.HashMap.get*}.
    -Xmx<size>, -Xms<size>, -Xss<size>
                  set the heap's limit, its initial size, and the size of stacks

HotSpot's -XX flags are accepted. Those that only tune HotSpot are ignored; any
other that has no effect says so. -Xlog has the tags gc, class+load and
class+unload. -Xinternalversion is not supported.
)";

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

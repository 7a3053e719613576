// The `java` command of tamp's home. The JDK's libjli reads the command line, loads lib/server/libjvm.so from
// the home that holds this executable, and calls the main method.
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <string>

// libjli installs no header.
extern "C" {
struct JliList {
  char** elements;
  size_t size;
  size_t capacity;
};
JliList* JLI_List_new(size_t capacity);
void JLI_List_add(JliList* list, char* element);
void JLI_InitArgProcessing(uint8_t is_tool, uint8_t disable_argument_files);
uint8_t JLI_AddArgsFromEnvVar(JliList* list, const char* variable);
JliList* JLI_PreprocessArg(const char* argument, uint8_t expand_source_option);
int JLI_Launch(int argc, char** argv, int tool_argc, const char** tool_argv, int class_path_count,
               const char** class_path, const char* full_version, const char* dot_version,
               const char* program_name, const char* launcher_name, uint8_t is_tool, uint8_t expand_wildcards,
               uint8_t is_windows_gui, int32_t unused);
}

namespace {

// Outside a home, libjli would fall back on the JDK's own VM.
bool is_inside_home() {
  char executable[4096];
  const ssize_t length = readlink("/proc/self/exe", executable, sizeof executable);
  std::string path(executable, length < 0 ? 0 : length);
  const size_t bin = path.rfind("/bin/");
  return bin != std::string::npos &&
         access(path.replace(bin, path.size(), "/lib/libjava.so").c_str(), F_OK) == 0;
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

}  // namespace

int main(int argc, char** argv) {
  if (!is_inside_home()) {
    std::fputs(
        "Error: this program runs only from the bin folder of tamp's home. Link to it; do not copy it.\n",
        stderr);
    return 1;
  }
  JliList& arguments = expand_arguments(argc, argv);
  const int count = static_cast<int>(arguments.size);
  JLI_List_add(&arguments, nullptr);
  return JLI_Launch(count, arguments.elements, 0, nullptr, 0, nullptr, "17", "17", "java", "openjdk", false,
                    true, false, 0);
}

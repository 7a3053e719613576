// What tamp uses of the JDK's launcher library, libjli, which installs no header.
#pragma once

#include <cstddef>
#include <cstdint>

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
int JLI_GetAppArgIndex();
int JLI_Launch(int argc, char** argv, int tool_argc, const char** tool_argv, int class_path_count,
               const char** class_path, const char* full_version, const char* dot_version,
               const char* program_name, const char* launcher_name, uint8_t is_tool, uint8_t expand_wildcards,
               uint8_t is_windows_gui, int32_t unused);
}

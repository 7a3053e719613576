#include "launcher/jdks.h"

#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <vector>

#include "runtime/base/java_version.h"

namespace tamp {
namespace {

namespace fs = std::filesystem;

std::nullopt_t refuse(const std::string& reason) {
  std::fprintf(stderr, "Error: %s\n", reason.c_str());
  return std::nullopt;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// --- Finding a JDK ---

// Empty if the folder is neither a JDK nor a home. The module image of a home is a link into its JDK.
fs::path jdk_behind(const fs::path& folder) {
  std::error_code error;
  const fs::path jdk = fs::canonical(folder / "lib/modules", error).parent_path().parent_path();
  return fs::exists(jdk / "lib/libjli.so", error) ? jdk : "";
}

std::vector<std::string> usual_folders() {
  std::vector<std::string> folders = {variable("JAVA_HOME")};
  if (const std::string prefix = variable("CONDA_PREFIX"); !prefix.empty())
    folders.push_back(prefix + "/lib/jvm");
  glob_t found = {};
  glob("{/usr/lib/jvm,/usr/lib64/jvm,/usr/java,/opt,~/.sdkman/candidates/java,~/.jdks}/*",
       GLOB_BRACE | GLOB_TILDE, nullptr, &found);
  folders.insert(folders.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return folders;
}

std::optional<fs::path> find_jdk(const std::string& wanted, const std::string& own_home) {
  const std::string supported = std::string("tamp runs on OpenJDK ") + kJavaVersionsInWords + ".";
  if (wanted.empty() || wanted.find_first_not_of("0123456789") != std::string::npos) {
    const int version = wanted.empty() ? 0 : java_version_of(wanted);
    if (version != 0 && !is_supported_java(version))
      return refuse(wanted + " holds Java " + std::to_string(version) + ". " + supported);
    if (version == 0 || jdk_behind(wanted).empty())
      return refuse("\"" + wanted + "\" is neither a version nor the home folder of a JDK. " + supported);
    return jdk_behind(wanted);
  }
  const int version = wanted.size() <= 2 ? std::stoi(wanted) : 0;
  if (!is_supported_java(version)) return refuse("Java " + wanted + " is not supported. " + supported);
  if (java_version_of(own_home) == version) return jdk_behind(own_home);
  for (const std::string& folder : usual_folders()) {
    if (!folder.empty() && java_version_of(folder) == version && !jdk_behind(folder).empty())
      return jdk_behind(folder);
  }
  return refuse("No JDK " + wanted + " was found. Install one, or name its home folder with --jdk=FOLDER.");
}

// --- Its home ---

// It changes when tamp or the JDK is updated.
std::string stamp_of(const fs::path& jdk, const fs::path& own_home) {
  std::string stamp;
  for (const fs::path& file : {own_home / "lib/server/libjvm.so", jdk / "lib/modules"}) {
    struct stat status = {};
    stat(file.c_str(), &status);
    stamp += "-" + std::to_string(status.st_ctim.tv_sec) + "." + std::to_string(status.st_ctim.tv_nsec);
  }
  return stamp;
}

bool make_home(const fs::path& jdk, const fs::path& own_home, const fs::path& home) {
  std::string words[] = {
      own_home / "lib/scripts/make-home", jdk, own_home / "bin/java", own_home / "lib/server/libjvm.so",
      own_home / "lib/compare",           home};
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  char path[] = "PATH=/usr/bin:/bin";
  char* environment[] = {path, nullptr};
  pid_t child = 0;
  int status = 0;
  return posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environment) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

std::optional<std::string> cached_home(const fs::path& jdk, const fs::path& own_home) {
  fs::path cache = variable("XDG_CACHE_HOME");
  if (!cache.is_absolute()) cache = fs::path(variable("HOME")) / ".cache";
  if (!cache.is_absolute())
    return refuse("Another JDK needs a home in your cache. Set HOME or XDG_CACHE_HOME.");
  const size_t key = std::hash<std::string>()(jdk.string() + '\0' + own_home.string());
  const fs::path home =
      cache / "tamp" / ("jdk-" + std::to_string(java_version_of(jdk)) + "-" + std::to_string(key));
  const fs::path record = home / "lib/server/made-from";  // a link, whose target is the stamp
  const std::string stamp = stamp_of(jdk, own_home);
  std::error_code error;
  if (fs::read_symlink(record, error) == stamp) return home;

  fs::create_directories(home, error);
  const int lock = open(home.c_str(), O_RDONLY | O_CLOEXEC);
  if (lock < 0) return refuse("Cannot make " + home.string() + ": " + error.message());
  flock(lock, LOCK_EX);
  const bool is_made = fs::read_symlink(record, error) == stamp || make_home(jdk, own_home, home);
  if (is_made) fs::create_symlink(stamp, record, error);
  close(lock);
  return is_made ? std::optional(home.string()) : refuse("Cannot make " + home.string());
}

}  // namespace

std::optional<std::string> home_for_jdk(const std::string& wanted, const std::string& own_home) {
  const std::optional<fs::path> jdk = find_jdk(wanted, own_home);
  if (!jdk) return std::nullopt;
  return *jdk == jdk_behind(own_home) ? own_home : cached_home(*jdk, own_home);
}

}  // namespace tamp

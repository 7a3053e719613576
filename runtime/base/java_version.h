// Which Java the class library is. One VM serves them all, and learns at start-up which it has been given.
#pragma once

#include <algorithm>
#include <cstdio>
#include <string>

namespace tamp {

inline constexpr int kJavaVersions[] = {17, 21, 25};
inline constexpr int kOldestJava = kJavaVersions[0], kNewestJava = std::end(kJavaVersions)[-1];
inline constexpr const char* kJavaVersionsInWords = "17, 21 and 25";

inline int java_version = kOldestJava;

inline bool is_supported_java(int version) { return std::ranges::count(kJavaVersions, version) != 0; }

// A value from the file `release` of a JDK or a home, or else empty.
inline std::string release_property(const std::string& home, const std::string& name) {
  char value[128] = "";
  if (FILE* release = std::fopen((home + "/release").c_str(), "re")) {
    const std::string pattern = name + "=\"%127[^\"]";
    for (char line[256]; std::fgets(line, sizeof line, release) != nullptr;)
      std::sscanf(line, pattern.c_str(), value);
    std::fclose(release);
  }
  return value;
}

// 0 if the folder does not say. Java 8 calls itself 1.8.
inline int java_version_of(const std::string& home) {
  const std::string text = release_property(home, "JAVA_VERSION");
  return std::atoi(text.c_str() + (text.starts_with("1.") ? 2 : 0));
}

}  // namespace tamp

#include "launcher/options/command_line.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "launcher/options/compile_commands.h"
#include "launcher/options/jit_options.h"
#include "launcher/options/option_text.h"
#include "runtime/base/unicode.h"

namespace tamp {
namespace {

using Texts = std::vector<std::string>;

class OptionParsing : public testing::Test {
 protected:
  // Parses afresh, and gives the refusal or "".
  std::string parse(const Texts& arguments) {
    chosen = {};
    line.ignore_unrecognized = false;
    return parse_options(line, arguments).value_or("");
  }

  std::string property(std::string_view name) const {
    const std::string* value = chosen.find_property(name);
    return value ? *value : "(unset)";
  }

  static Texts texts_of(const std::vector<MethodPattern>& patterns) {
    Texts texts;
    for (const MethodPattern& pattern : patterns) texts.push_back(pattern.text());
    return texts;
  }

  Options chosen;
  CommandLine line = {.options = chosen};
};

TEST_F(OptionParsing, ReadsSizes) {
  EXPECT_EQ(parse_size("123"), 123U);
  EXPECT_EQ(parse_size("2k"), 2048U);
  EXPECT_EQ(parse_size("3G"), size_t{3} << 30);
  EXPECT_EQ(parse_size("0x10m"), size_t{16} << 20);
  for (const char* bad : {"", "m", "-1", "1mb", "1.5g", "99999999999t"}) EXPECT_FALSE(parse_size(bad)) << bad;
}

TEST_F(OptionParsing, LetsTheLastTierOptionWin) {
  ASSERT_EQ(parse({"-Xcomp", "-Xint"}), "");
  EXPECT_FALSE(chosen.jit.enabled);
  ASSERT_EQ(parse({"-Xint", "-Xjit:count=7", "-Xmixed"}), "");
  EXPECT_TRUE(chosen.jit.enabled);
  EXPECT_EQ(chosen.jit.count, 7);
  ASSERT_EQ(parse({"-XX:TieredStopAtLevel=0"}), "");
  EXPECT_FALSE(chosen.jit.enabled);
}

TEST_F(OptionParsing, ChoosesTheHighestTier) {
  ASSERT_EQ(parse({"-Xjit"}), "");
  EXPECT_TRUE(chosen.jit.optimizes && !chosen.jit.hot);
  for (const char* option : {"-Xjit:tier=1", "-XX:TieredStopAtLevel=1", "-XX:TieredStopAtLevel=3"}) {
    ASSERT_EQ(parse({option}), "");
    EXPECT_TRUE(chosen.jit.enabled && !chosen.jit.optimizes) << option;
  }
  for (const char* option : {"-Xjit:tier=2", "-XX:TieredStopAtLevel=4"}) {
    ASSERT_EQ(parse({"-Xjit:tier=1", option}), "");
    EXPECT_TRUE(chosen.jit.optimizes) << option;
  }
  for (const char* option : {"-Xjit:tier=0", "-Xjit:tier=3", "-Xjit:tier", "-Xjit:hot=-1", "-Xjit:hot"})
    EXPECT_NE(parse({option}), "") << option;
}

TEST_F(OptionParsing, ReadsTheOptimisersOptions) {
  ASSERT_EQ(parse({"-Xjit:hot=0,graph={a.B.c},stress=graph,disable=unrolling+vectors"}), "");
  EXPECT_EQ(chosen.jit.hot, 0);
  EXPECT_EQ(texts_of(chosen.jit.graph), Texts{"a.B.c"});
  EXPECT_TRUE(chosen.jit.stress.graph);
  EXPECT_FALSE(chosen.jit.allows(Optimization::Unrolling) || chosen.jit.allows(Optimization::Vectors));
}

TEST_F(OptionParsing, SplitsJitOptionsOutsideBraces) {
  ASSERT_EQ(parse({"-Xjit:verbose,limit={a.B.c*,d/E.*},disable=osr+inlining,exclude=F.g,perfmap"}), "");
  EXPECT_TRUE(chosen.jit.verbose && chosen.jit.perf_map && !chosen.jit.log_inlining);
  EXPECT_EQ(texts_of(chosen.jit.limit), (Texts{"a.B.c*", "d/E.*"}));
  EXPECT_EQ(texts_of(chosen.jit.exclude), Texts{"F.g"});
  EXPECT_FALSE(chosen.jit.allows(Optimization::Osr) || chosen.jit.allows(Optimization::Inlining));
  EXPECT_TRUE(chosen.jit.allows(Optimization::Intrinsics));
}

TEST_F(OptionParsing, TurnsOnTheNamedStressSwitches) {
  ASSERT_EQ(parse({"-Xjit:stress=gc+osr"}), "");
  const StressOptions& stress = chosen.jit.stress;
  EXPECT_TRUE(stress.collections && stress.osr && !stress.guards && !stress.spills);
}

TEST_F(OptionParsing, KnowsWhichJitPatternsMatchedNothing) {
  ASSERT_EQ(parse({"-Xjit:disasm={a.B.*,c.D.*}", "-XX:CompileCommand=exclude,e/F.g"}), "");
  EXPECT_TRUE(chosen.jit.disassemble[0].matches("a/B", "run", "()V"));
  EXPECT_EQ(unmatched_patterns(chosen.jit, line.jit_patterns), Texts{"c.D.*"});
}

TEST_F(OptionParsing, ReadsEachSpellingOfACompileCommand) {
  for (const char* command : {"dontinline,a/B.c", "dontinline a/B c", "DontInline,a.B::c", "dontinline,*.c",
                              "dontinline,a/B,c,(I)", "dontinline a/B.c (I)V"}) {
    ASSERT_EQ(parse({std::string("-XX:CompileCommand=") + command}), "");
    ASSERT_EQ(chosen.jit.never_inline.size(), 1U) << command;
    EXPECT_TRUE(chosen.jit.never_inline[0].matches("a/B", "c", "(I)V")) << command;
    EXPECT_FALSE(chosen.jit.never_inline[0].matches("a/B", "cc", "(I)V")) << command;
  }
}

TEST_F(OptionParsing, ReadsAFileOfCompileCommands) {
  parse_compile_commands(line, "# hints\r\ninline,A.a\r\n\r\nquiet\r\n  blackhole,B.b\r\n");
  EXPECT_EQ(texts_of(chosen.jit.always_inline), Texts{"A.a"});
  EXPECT_EQ(texts_of(chosen.jit.blackholes), Texts{"B.b"});
  EXPECT_EQ(line.notices, Texts{"CompileCommand: inline A.a"});
}

TEST_F(OptionParsing, TurnsModuleOptionsIntoProperties) {
  ASSERT_EQ(parse({"--add-opens=a/b=c", "--module-path=x", "--add-opens=d/e=f", "--module-path=y",
                   "-Djdk.module.path=z", "-Djdk.module.main=m"}),
            "");
  EXPECT_EQ(property("jdk.module.addopens.0"), "a/b=c");
  EXPECT_EQ(property("jdk.module.addopens.1"), "d/e=f");
  EXPECT_EQ(property("jdk.module.path"), "y");
  EXPECT_EQ(property("jdk.module.main"), "m");
}

TEST_F(OptionParsing, KeepsAssertionRulesInOrder) {
  ASSERT_EQ(parse({"-ea", "-da:a.b...", "-enableassertions:a.b.C", "-ea:...", "-esa"}), "");
  EXPECT_TRUE(chosen.assertions.user_default && chosen.assertions.system_default);
  Texts rules;
  for (const AssertionOptions::Rule& rule : chosen.assertions.rules)
    rules.push_back((rule.enabled ? "+" : "-") + rule.name + (rule.is_package ? "/" : ""));
  EXPECT_EQ(rules, (Texts{"-a.b/", "+a.b.C", "+/"}));
}

TEST_F(OptionParsing, GivesSomeHotSpotFlagsTheirEffect) {
  ASSERT_EQ(parse({"-XX:+UseG1GC", "-XX:MaxHeapSize=64m", "-XX:ThreadStackSize=512", "-XX:+DisableExplicitGC",
                   "-XX:MaxDirectMemorySize=1k", "-XX:MaxRAMPercentage=62.5", "-Xlog:gc*:stdout:time"}),
            "");
  EXPECT_EQ(chosen.max_heap_bytes, size_t{64} << 20);
  EXPECT_EQ(chosen.thread_stack_bytes, size_t{512} << 10);
  EXPECT_EQ(chosen.max_heap_percent, 62.5);
  EXPECT_EQ(property("sun.nio.MaxDirectMemorySize"), "1024");
  EXPECT_FALSE(chosen.explicit_gc);
  EXPECT_TRUE(line.logs.front().topics[static_cast<int>(LogTopic::Gc)]);
}

TEST_F(OptionParsing, ReadsEachSpellingOfCompileOnly) {
  for (const char* names : {"a/B.c", "a.B::c", "a/B", "a.B", "a/B::", ".c", "::c", "x/Y.z a/B.c"}) {
    ASSERT_EQ(parse({std::string("-XX:CompileOnly=") + names}), "");
    const auto selects = [&](std::string_view holder, std::string_view method) {
      return std::ranges::any_of(
          chosen.jit.limit, [&](const MethodPattern& one) { return one.matches(holder, method, "()V"); });
    };
    EXPECT_TRUE(selects("a/B", "c") && !selects("a/BB", "cc")) << names;
  }
}

TEST(Unicode, JoinsSurrogatesAndReplacesWhatIsLeft) {
  EXPECT_EQ(to_standard_utf8("a\xed\xa0\x80\xed\xb0\x80\xed\xaf\xbf\xed\xbf\xbfz"), "a\U00010000\U0010ffffz");
  EXPECT_EQ(to_standard_utf8("\xed\xb0\x80\xed\xa0\x80-\xc0\x80\xed\xa0\x80"), "\ufffd\ufffd-\ufffd\ufffd");
  EXPECT_EQ(to_standard_utf8("\u00e9\ud7ff\U0001d49c\xed"), "\u00e9\ud7ff\U0001d49c\xed");
}

TEST_F(OptionParsing, RefusesByName) {
  const std::pair<const char*, const char*> cases[] = {
      {"-Xfoo", "Unrecognized option: -Xfoo"},
      {"-each", "Unrecognized option: -each"},
      {"-XX:+UseG1Gc", "Unrecognized VM option 'UseG1Gc'"},
      {"-XX:UseG1GC", "Missing +/- setting for VM option 'UseG1GC'"},
      {"-XX:+NewRatio", "Unexpected +/- setting in VM option 'NewRatio'"},
      {"-XX:MaxRAMPercentage=101", "Improperly specified VM option 'MaxRAMPercentage=101'"},
      {"-XX:MaxRAMFraction=0", "Improperly specified VM option 'MaxRAMFraction=0'"},
      {"-XX:ThreadStackSize=256.5", "Improperly specified VM option 'ThreadStackSize=256.5'"},
      {"-XX:MaxDirectMemorySize=-1", "Improperly specified VM option 'MaxDirectMemorySize=-1'"},
      {"-Djava.ext.dirs=lib", "-Djava.ext.dirs=lib is not supported"},
      {"-XX:StartFlightRecording", "Unsupported VM option 'StartFlightRecording'"},
      {"-Xmx1k", "Too small maximum heap"},
      {"-Xmx18446744073709551615", "Too large heap"},
      {"-Xms100t", "Too large heap"},
      {"-Xss1k", "The Java thread stack size specified is too small"},
      {"-Xjit:count=-1", "Invalid -Xjit:count=-1"},
      {"-Xjit:limit={A.b", "Invalid -Xjit:limit={A.b"},
      {"-Xjit:disable=osr+rso", "Unrecognized optimisation 'rso'"},
      {"-Xjit:stress=gc+cg", "Unrecognized switch 'cg'"},
      {"-Xjit:verbose=1", "Unrecognized option: -Xjit:verbose=1"},
  };
  for (const auto& [option, start] : cases)
    EXPECT_TRUE(parse({option}).starts_with(start)) << parse({option});
}

TEST_F(OptionParsing, IgnoresUnknownFlagsOnRequest) {
  EXPECT_EQ(parse({"-XX:+Unheard", "-XX:+IgnoreUnrecognizedVMOptions", "-Xunheard"}), "");
  EXPECT_NE(parse({"-XX:+IgnoreUnrecognizedVMOptions", "-XX:StartFlightRecording"}), "");
}

TEST_F(OptionParsing, ListsOnlyTheUsersArguments) {
  ASSERT_EQ(parse({"-Djava.class.path=.", "-Da=b", "-Xint", "-Dsun.java.command=Main"}), "");
  EXPECT_EQ(chosen.vm_arguments, (Texts{"-Da=b", "-Xint"}));
}

TEST_F(OptionParsing, SplitsAnEnvironmentVariable) {
  Texts texts;
  EXPECT_FALSE(split_options("  -Da='b c'\t\"-Dd=it's\" -ea", "VARIABLE", texts));
  EXPECT_EQ(texts, (Texts{"-Da=b c", "-Dd=it's", "-ea"}));
  EXPECT_EQ(split_options("-Da='b", "VARIABLE", texts), "Unmatched quote in VARIABLE");
}

}  // namespace
}  // namespace tamp

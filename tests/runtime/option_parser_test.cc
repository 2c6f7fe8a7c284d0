#include "runtime/options/option_parser.h"

#include <gtest/gtest.h>

#include <tuple>

#include "runtime/options/completion.h"

namespace gangway {
namespace {

using Words = std::vector<std::string_view>;

Options Parsed(const Words& words) {
  Options options;
  const absl::Status status = ParseOptions(words, options);
  EXPECT_TRUE(status.ok()) << status;
  return options;
}

TEST(Options, SetTheHeap) {
  const Options options =
      Parsed({"-Xms4096K", "-Xmx1T", "-Xmn2097152", "-Xss2m", "-XX:+UseZGC", "-server", "-Xint",
              "-XX:ParallelGCThreads=8", "-XX:+VerifyAfterGC", "-XX:-IndyShortCuts",
              "-XX:GCStressInterval=5"});
  EXPECT_EQ(options.heap.initial_bytes, 4U << 20);
  EXPECT_EQ(options.heap.max_bytes, size_t{1} << 40);
  EXPECT_EQ(options.heap.young_bytes, 2U << 20);
  EXPECT_EQ(options.stack_bytes, 2U << 20);
  EXPECT_EQ(options.heap.collector, gc::Collector::kZ);
  EXPECT_EQ(options.heap.parallel_threads, 8U);
  EXPECT_EQ(options.heap.stress_interval, 5U);
  EXPECT_TRUE(options.heap.verify_after);
  EXPECT_FALSE(options.indy_short_cuts);
}

TEST(Options, LimitTheNumberOfProperties) {
  Options options;
  options.properties.resize(9999);
  EXPECT_TRUE(ParseOptions(Words{"-Da=1", "-Da=2"}, options).ok());
  const std::string refusal(ParseOptions(Words{"-Db"}, options).message());
  EXPECT_NE(refusal.find("at most 10000 system properties"), std::string::npos) << refusal;
}

TEST(Options, CollectProperties) {
  const Options options = Parsed({"-Da=1", "-Db", "-Da=x=y", "-cp", "one", "-Djava.class.path=two",
                                  "--add-opens", "m/p=ALL-UNNAMED", "--add-opens=m/q=n"});
  const decltype(options.properties) expected = {{"b", ""},
                                                 {"a", "x=y"},
                                                 {"jdk.module.addopens.0", "m/p=ALL-UNNAMED"},
                                                 {"jdk.module.addopens.1", "m/q=n"}};
  EXPECT_EQ(options.properties, expected);
  EXPECT_EQ(options.class_path, "two");
}

TEST(Options, KeepAssertionSwitchesInOrder) {
  using enum AssertionSwitch::Scope;
  std::vector<std::tuple<AssertionSwitch::Scope, bool, std::string>> seen;
  for (const auto& [scope, enabled, name] :
       Parsed({"-ea", "-da:a.b...", "-ea:...", "-ea:a.C", "-esa"}).assertions) {
    seen.emplace_back(scope, enabled, name);
  }
  const decltype(seen) expected = {{kUserClasses, true, ""},
                                   {kPackage, false, "a.b"},
                                   {kPackage, true, ""},
                                   {kClass, true, "a.C"},
                                   {kSystemClasses, true, ""}};
  EXPECT_EQ(seen, expected);
}

TEST(Options, ReadTheFormsOfXlog) {
  using enum gc::LogLevel;
  using enum LogOutput::Kind;
  const std::tuple<Words, gc::LogLevel, LogOutput::Kind, const char*> cases[] = {
      {{"-Xlog:gc"}, kPauses, kStdout, ""},
      {{"-verbose:gc", "-verbose:class"}, kPauses, kStdout, ""},
      {{"-Xlog"}, kDetail, kStdout, ""},
      {{"-Xlog:gc*:stdout"}, kDetail, kStdout, ""},
      {{"-Xlog:gc=debug,safepoint*:stderr"}, kPauses, kStderr, ""},
      {{"-Xlog:GC:file=My Log.txt:uptime:filecount=0"}, kPauses, kFile, "My Log.txt"},
      {{"-Xlog:gc,gc+heap=info:a.log"}, kDetail, kFile, "a.log"},
      {{"-Xlog:gc:file=\"a:b\":time:filesize=1m"}, kPauses, kFile, "a:b"},
      {{"-Xlog:gc:a", "-Xlog:disable", "-Xlog:async", "-Xlog:all=warning"}, kOff, kStdout, ""},
      {{"-XX:+PrintGCDetails", "-Xloggc:a:b"}, kDetail, kFile, "a:b"},
  };
  for (const auto& [words, level, kind, path] : cases) {
    const Options options = Parsed(words);
    EXPECT_EQ(options.heap.log_level, level) << words[0];
    ASSERT_EQ(options.diagnostics.logs.size(), 1U) << words[0];
    EXPECT_EQ(options.diagnostics.logs[0].kind, kind) << words[0];
    EXPECT_EQ(options.diagnostics.logs[0].path, path) << words[0];
  }
}

TEST(Options, TheLastSelectorThatMatchesDecides) {
  const LogOutput log = Parsed({"-Xlog:gc*,phases+gc=off,class"}).diagnostics.logs.at(0);
  EXPECT_TRUE(log.Takes("gc"));
  EXPECT_TRUE(log.Takes("gc,phases,start"));
  EXPECT_FALSE(log.Takes("gc,phases"));
  EXPECT_FALSE(log.Takes("class,load"));
}

// On a machine with 256 GiB and 16 cores. A memory limit of zero stands for none.
Options Completed(const Words& words, size_t limit_mib, bool owns_process) {
  Options options;
  options.heap_sizing.owns_process = owns_process;
  for (const std::string_view& word : words) EXPECT_TRUE(ParseOption({&word, 1}, options).ok());
  const ControlGroupLimits container = {limit_mib == 0 ? SIZE_MAX : limit_mib << 20, 3};
  EXPECT_TRUE(CompleteOptions(options, {size_t{256} << 30, 16, container}).ok());
  return options;
}

TEST(Options, TheHeapFollowsTheMemoryLimit) {
  // The options, the limit, and the heaps of a host's VM and of the launcher's, all in MiB.
  const std::tuple<Words, size_t, size_t, size_t> cases[] = {
      {{}, 0, 1024, 1024},
      {{}, 512, 256, 256},
      {{}, 3072, 1024, 1024},
      {{}, 16384, 1024, 4096},
      {{}, 200 << 10, 1024, 32 << 10},
      {{"-XX:+UseZGC"}, 200 << 10, 1024, 50 << 10},
      {{"-XX:-UseContainerSupport"}, 512, 1024, 1024},
      {{"-XX:MaxRAMPercentage=75"}, 512, 384, 384},
      {{"-XX:MaxRAMPercentage=1.0"}, 0, 2621, 2621},
      {{"-XX:MaxRAMPercentage=0"}, 0, 2, 2},
      {{"-Xmx64m", "-XX:MaxRAMPercentage=75", "-XX:InitialRAMPercentage=50"}, 512, 64, 64},
      {{"-Xms2g"}, 512, 2048, 2048},
      {{"-Xmn1g"}, 0, 2048, 2048},
  };
  for (const auto& [words, limit, hosted, launched] : cases) {
    EXPECT_EQ(Completed(words, limit, false).heap.max_bytes >> 20, hosted) << limit;
    EXPECT_EQ(Completed(words, limit, true).heap.max_bytes >> 20, launched) << limit;
  }
}

TEST(Options, ProcessorsFollowTheQuota) {
  const std::tuple<Words, uint32_t, uint32_t> cases[] = {
      {{}, 3, 3},
      {{"-XX:-UseContainerSupport"}, 0, 0},
      {{"-XX:ActiveProcessorCount=20"}, 20, 8},
      {{"-XX:ActiveProcessorCount=-1", "-XX:ParallelGCThreads=5"}, 3, 5},
  };
  for (const auto& [words, processors, workers] : cases) {
    const Options options = Completed(words, 0, true);
    EXPECT_EQ(options.active_processors, processors);
    EXPECT_EQ(options.heap.parallel_threads, workers);
  }
}

TEST(Options, OtherCollectorsLeaveTheDefault) {
  const Options options = Parsed({"-XX:+UseParallelGC", "-XX:NewRatio=2", "-XX:+UseSerialGC"});
  EXPECT_EQ(options.heap.collector, gc::Collector::kG1);
}

TEST(Options, ErrorsNameTheRemedy) {
  const std::pair<Words, const char*> cases[] = {
      {{"-Xmx1.5g"}, "Invalid option -Xmx1.5g: give a whole number of bytes"},
      {{"-Xmx"}, "such as 512m"},
      {{"-Xmx512mb"}, "such as 512m"},
      {{"-Xmx512"}, "give a size from 2m to 16t"},
      {{"-Xmx99999999999999999999999g"}, "give a size from"},
      {{"-Xmx64g"}, "-XX:+UseZGC"},
      {{"-Xms64m", "-Xmx32m"}, "lower -Xms or raise -Xmx"},
      {{"-XX:ParallelGCThreads=-1"}, "from 1 to 256"},
      {{"-cp"}, "write -cp PATH"},
      {{"--add-opens", "java.base"}, "MODULE/PACKAGE=TARGET"},
      {{"-Xlog:clas+load"}, "there is no tag \"clas\""},
      {{"-Xlog:gc=loud"}, "the levels are"},
      {{"-Xlog:gc:a::files=2"}, "filecount=N"},
      {{"-XX:MaxRAMPercentage=nan"}, "from 0 to 100"},
      {{"-XX:MaxRamPercentge=5"}, "did you mean -XX:MaxRAMPercentage=N?"},
      {{"-XX:+UseSeralGC"}, "did you mean -XX:+UseSerialGC?"},
      {{"--add-module"}, "did you mean --add-modules MODULE"},
      {{"-XX:+IgnoreUnrecognizedVMOptions", "--bogus"}, "Unrecognized option --bogus"},
      {{"-XX:+IgnoreUnrecognizedVMOptions", "-Xmx1q"}, "Invalid option"},
      {{"-xmx1g"}, "did you mean -XmxSIZE?"},
      {{"-XX:UseZGC"}, "did you mean -XX:+UseZGC?"},
      {{"-XX:+UseEpsilonGC"}, "the collectors are"},
      {{"-eager"}, "Unrecognized option -eager: gangway --help"},
      {{""}, "Unrecognized option"},
  };
  for (const auto& [words, expected] : cases) {
    Options options;
    const std::string message(ParseOptions(words, options).message());
    EXPECT_NE(message.find(expected), std::string::npos) << words[0] << ": " << message;
  }
}

TEST(Options, HelpShowsWhatMatters) {
  const std::string help = OptionsHelp();
  EXPECT_NE(help.find("  -XX:GCStressInterval=N "), std::string::npos);
  EXPECT_EQ(help.find("-server"), std::string::npos);
}

}  // namespace
}  // namespace gangway

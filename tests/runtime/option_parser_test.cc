#include "runtime/options/option_parser.h"

#include <gtest/gtest.h>

#include <tuple>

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
  const std::tuple<const char*, gc::LogLevel, const char*> cases[] = {
      {"-Xlog:gc", kPauses, ""},
      {"-verbose:gc", kPauses, ""},
      {"-Xlog:gc*:stdout", kDetail, ""},
      {"-Xlog:gc=debug:stderr", kDetail, "/dev/stderr"},
      {"-Xlog:GC:file=My Log.txt:uptime:filecount=0", kPauses, "My Log.txt"},
      {"-Xlog:gc,gc+heap=info:a.log", kDetail, "a.log"},
      {"-Xlog:gc:file=\"a:b\"", kPauses, "a:b"},
      {"-Xlog:disable", kOff, ""},
  };
  for (const auto& [word, level, path] : cases) {
    const Options options = Parsed({word});
    EXPECT_EQ(options.heap.log_level, level) << word;
    EXPECT_EQ(options.gc_log_path, path) << word;
  }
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
      {{"-Xlog:class+load"}, "only collections are logged"},
      {{"-xmx1g"}, "did you mean -XmxSIZE?"},
      {{"-XX:UseZGC"}, "did you mean -XX:+UseZGC?"},
      {{"-XX:+UseSerialGC"}, "the collectors are"},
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

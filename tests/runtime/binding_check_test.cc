// CheckBindings must find each way in which a row can be wrong about the class library.
#include <string>
#include <vector>

#include "runtime/jdk/bindings/check.h"
#include "tests/runtime/class_fixture.h"

namespace gangway::jdk {
namespace {

using Lines = std::vector<std::string>;

// Each table here has one class, in its first row.
constexpr RowId kOwner{0};
constexpr Row kIntegerRow = {RowKind::kClass, kOwner, "java/lang/Integer"};

Lines Check(const std::vector<Row>& rows, AbsentPackages absent = AbsentPackages::kAreFaults) {
  return CheckBindings(classfile::Library(), rows, absent);
}

Lines CheckInInteger(RowKind kind, std::string_view name, std::string_view descriptor,
                     Presence presence = kAlways) {
  return Check({kIntegerRow, {kind, kOwner, name, descriptor, presence}});
}

TEST(CheckBindings, AcceptsTheRealTable) {
  EXPECT_EQ(Check(Rows(*ReleaseOf(classfile::Library())), AbsentPackages::kAreSkipped), Lines{});
}

TEST(CheckBindings, ReportsAMissingClassButNotItsMembers) {
  EXPECT_EQ(
      Check({{RowKind::kClass, kOwner, "java/lang/Gone"}, {RowKind::kField, kOwner, "value", "I"}}),
      Lines{"java/lang/Gone is missing"});
}

TEST(CheckBindings, ReportsAMissingMember) {
  EXPECT_EQ(CheckInInteger(RowKind::kField, "gone", "I"),
            Lines{"java/lang/Integer.gone:I is missing"});
  EXPECT_EQ(CheckInInteger(RowKind::kMethod, "gone", "()V"),
            Lines{"java/lang/Integer.gone:()V is missing"});
  // An inherited member belongs under the class that declares it.
  EXPECT_EQ(CheckInInteger(RowKind::kVirtualMethod, "notify", "()V"),
            Lines{"java/lang/Integer.notify:()V is missing"});
}

TEST(CheckBindings, ReportsAWrongDescriptor) {
  EXPECT_EQ(CheckInInteger(RowKind::kField, "value", "J"),
            Lines{"java/lang/Integer.value:J is missing"});
  EXPECT_EQ(CheckInInteger(RowKind::kConstructor, "<init>", "(J)V"),
            Lines{"java/lang/Integer.<init>:(J)V is missing"});
}

TEST(CheckBindings, TellsStaticMembersFromOthers) {
  EXPECT_EQ(CheckInInteger(RowKind::kStaticField, "value", "I"),
            Lines{"java/lang/Integer.value:I is not static"});
  EXPECT_EQ(CheckInInteger(RowKind::kField, "SIZE", "I"),
            Lines{"java/lang/Integer.SIZE:I is static"});
  EXPECT_EQ(CheckInInteger(RowKind::kStaticMethod, "hashCode", "()I"),
            Lines{"java/lang/Integer.hashCode:()I is not static"});
  EXPECT_EQ(CheckInInteger(RowKind::kVirtualMethod, "hashCode", "(I)I"),
            Lines{"java/lang/Integer.hashCode:(I)I is static"});
}

TEST(CheckBindings, AnInjectedFieldMustBeNew) {
  EXPECT_EQ(CheckInInteger(RowKind::kInjectedField, "vmExtra", "I"), Lines{});
  EXPECT_EQ(CheckInInteger(RowKind::kInjectedField, "value", "I"),
            Lines{"java/lang/Integer.value:I is declared already"});
}

TEST(CheckBindings, AThrowableMustTakeAMessage) {
  EXPECT_EQ(Check({{RowKind::kThrowable, kOwner, "java/lang/Error"}}), Lines{});
  EXPECT_EQ(Check({{RowKind::kThrowable, kOwner, "java/nio/BufferOverflowException"}}),
            Lines{"java/nio/BufferOverflowException has no constructor that takes a message"});
}

TEST(CheckBindings, ARowOfSomeUpdatesMayBeMissingButNotWrong) {
  EXPECT_EQ(Check({{RowKind::kClass, kOwner, "java/lang/Gone", "", kInSomeUpdates}}), Lines{});
  EXPECT_EQ(CheckInInteger(RowKind::kField, "gone", "I", kInSomeUpdates), Lines{});
  EXPECT_EQ(CheckInInteger(RowKind::kField, "SIZE", "I", kInSomeUpdates),
            Lines{"java/lang/Integer.SIZE:I is static"});
}

TEST(CheckBindings, ARowIsRequiredInItsOwnReleaseAndIgnoredInTheOther) {
  const bool is_17 = *ReleaseOf(classfile::Library()) == Release::k17;
  const Presence own = is_17 ? kOnlyIn17 : kOnlyIn25;
  const Presence other = is_17 ? kOnlyIn25 : kOnlyIn17;
  EXPECT_EQ(CheckInInteger(RowKind::kField, "gone", "I", own),
            Lines{"java/lang/Integer.gone:I is missing"});
  EXPECT_EQ(CheckInInteger(RowKind::kField, "gone", "I", other), Lines{});
  EXPECT_EQ(CheckInInteger(RowKind::kField, "SIZE", "I", other), Lines{});
  EXPECT_EQ(Check({{RowKind::kClass, kOwner, "java/lang/Integer", "", other},
                   {RowKind::kField, kOwner, "gone", "I"}}),
            Lines{});
}

TEST(CheckBindings, SkipsOnlyWholePackagesAndOnlyOnRequest) {
  const Row elsewhere = {RowKind::kClass, kOwner, "com/example/Gone"};
  EXPECT_EQ(Check({elsewhere}), Lines{"com/example/Gone is missing"});
  EXPECT_EQ(Check({elsewhere}, AbsentPackages::kAreSkipped), Lines{});
  EXPECT_EQ(Check({{RowKind::kClass, kOwner, "java/lang/Gone"}}, AbsentPackages::kAreSkipped),
            Lines{"java/lang/Gone is missing"});
}

}  // namespace
}  // namespace gangway::jdk

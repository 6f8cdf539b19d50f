#include "text/offsets.h"

#include <optional>
#include <type_traits>

#include "base/wire.h"
#include "kit/kit.h"
#include "text/lines.h"
#include "unit/unit.h"

namespace glyphcc::test {
namespace {

template <class A, class B>
constexpr bool mixes = std::is_constructible_v<A, B> || std::is_assignable_v<A&, B> || requires(A a, B b) {
  a == b;
} || requires(A a, B b) { a < b; } || requires(A a, B b) { a - b; } || requires(A a, B b) { a + b; };

template <class A, class... Kinds>
constexpr bool mixes_only_with_itself = ((mixes<A, Kinds> == std::is_same_v<A, Kinds>) && ...);

template <class A>
constexpr bool is_no_integer =
    !std::is_convertible_v<uint32_t, A> && !std::is_constructible_v<uint32_t, A> &&
    !requires(A a) { a == 0U; } && !requires(A a) { a < 1U; } && !requires(A a) { a + a; };

template <class... Kinds>
constexpr bool are_distinct = ((mixes_only_with_itself<Kinds, Kinds...> && is_no_integer<Kinds> &&
                                std::is_trivially_copyable_v<Kinds> && sizeof(Kinds) == sizeof(uint32_t)) &&
                               ...);

static_assert(are_distinct<SourceOffset, OutputOffset, ByteColumn, DisplayColumn, Utf16Column, FileIndex>);

template <class Index>
constexpr bool indexes_files = requires(Unit unit, Index index) { unit.files[index]; };
static_assert(indexes_files<FileIndex> && !indexes_files<size_t> && !indexes_files<SourceOffset>);

template <class Offset>
constexpr bool indexes_text = requires(Offset at) { text_from("", at); };
static_assert(indexes_text<ByteColumn> && !indexes_text<DisplayColumn> && !indexes_text<Utf16Column> &&
              !indexes_text<FileIndex>);

template <class Table, class Offset>
constexpr bool finds_line = requires(Table lines, Offset at) { lines.line_of(at); };
static_assert(finds_line<SourceLines, SourceOffset> && !finds_line<SourceLines, OutputOffset>);
static_assert(finds_line<OutputLines, OutputOffset> && !finds_line<OutputLines, SourceOffset>);

static_assert(SourceOffset(5) + 2 - SourceOffset(3) == 4);
static_assert(!column_numbered<ByteColumn>(0) && column_numbered<ByteColumn>(1) == ByteColumn(0));
static_assert(number_of(ByteColumn(0)) == 1 && number_of(std::optional<ByteColumn>()) == 0);

TEST(Offsets, AColumnPastTheEndOfItsLineGivesThatEnd) {
  const SourceLines lines("a\nθb\nc");
  EXPECT_EQ(lines.offset(2, ByteColumn(2)), SourceOffset(4));
  EXPECT_EQ(lines.offset(2, ByteColumn(9)), SourceOffset(5));
  EXPECT_EQ(lines.offset(3, ByteColumn(9)), SourceOffset(7));
}

TEST(Offsets, TheyCrossTheWire) {
  const Position directive{main_file, SourceOffset(9)};
  Unit sent;
  sent.files.resize(2);
  sent.files.back().parent = directive;
  sent.files.front().lexed.includes = {{.target = {FileIndex(1)}}, {.target = Include::external}, {}};

  const auto received = wire::decode<Unit>(wire::encode(sent));
  ASSERT_TRUE(received);
  ASSERT_EQ(received->files.size(), 2U);
  EXPECT_FALSE(received->files[main_file].parent);
  EXPECT_EQ(received->files[FileIndex(1)].parent, directive);
  const std::vector<Include>& includes = received->files[main_file].lexed.includes;
  EXPECT_EQ(includes.at(0).target.file, FileIndex(1));
  EXPECT_EQ(includes.at(1).target, Include::external);
  EXPECT_EQ(includes.at(2).target, Include::missing);
}

}  // namespace
}  // namespace glyphcc::test

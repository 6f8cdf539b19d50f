#include <llvm/Support/Endian.h>

#include "binary/elf.h"
#include "binary/fatbin.h"
#include "binary/symbols.h"
#include "toolkit.h"

namespace glyphcc::binary_test {
namespace {

using llvm::support::endian::write32le;
using llvm::support::endian::write64le;
using testing::HasSubstr;

using BadBinary = ToolkitTest;

std::string read_error(std::string_view bytes) { return error_of(TargetArchs::read(bytes)); }
std::string same_name(std::string_view name) { return std::string(name); }

/// Each prefix is a block of its own on the heap, so that AddressSanitizer sees a read past its end.
void expect_every_prefix_refused(std::string_view bytes, size_t from) {
  ASSERT_EQ(read_error(bytes), "");
  for (size_t size = from; size < bytes.size(); ++size) {
    const std::vector<char> prefix(bytes.begin(), bytes.begin() + size);
    ASSERT_THAT(read_error({prefix.data(), size}), HasSubstr("truncated")) << size << " of " << bytes.size();
  }
}

TEST_F(BadBinary, ForeignFiles) {
  for (const char* bytes : {"", "\177EL", "MZ\x90", "\x89PNG\r\n", "int main() {}", "// .version 8.0"}) {
    EXPECT_THAT(read_error(bytes), HasSubstr("not PTX, a cubin, a fatbin")) << bytes;
    EXPECT_THAT(error_of(read_symbols(bytes)), HasSubstr("neither a cubin nor PTX")) << bytes;
    EXPECT_THAT(error_of(rename_symbols(bytes, same_name)), HasSubstr("not a cubin")) << bytes;
  }
  EXPECT_THAT(read_error("!<thin>\n"), HasSubstr("thin archive"));
  EXPECT_THAT(read_error("!<arch>\n"), HasSubstr("no CUDA device code"));
  EXPECT_THAT(read_error("\177ELF\2\2" + std::string(64, '\0')), HasSubstr("little-endian"));
}

TEST_F(BadBinary, TruncatedCubinAndFatbin) {
  const std::string cubin = assemble("sm_100");
  const std::string ptx = plain_ptx("sm_80");
  expect_every_prefix_refused(cubin, 4);
  expect_every_prefix_refused(*make_fatbin({{{arch("sm_100"), cubin}, {arch("compute_80"), ptx}}}), 4);
}

TEST_F(BadBinary, TruncatedObjectAndArchive) {
  const std::string object = compile("k.o", {"-c"});
  expect_every_prefix_refused(object, 4);
  EXPECT_THAT(error_of(read_symbols(object)), HasSubstr("not a cubin"));
  expect_every_prefix_refused(nvcc("lib.a", {"-lib", path("k.o"), write("copy.o", object)}), 9);
}

TEST_F(BadBinary, TruncatedPtx) {
  for (const char* text : {".version", ".version 8.", ".version 8.0\n", ".version 8.0\n.target sm_",
                           ".version 8.0\n.target sm_10"}) {
    EXPECT_THAT(read_error(text), HasSubstr("truncated")) << text;
  }
  const std::string ptx = plain_ptx("sm_100");
  expect_every_prefix_refused(ptx.substr(0, ptx.rfind('}') + 1), ptx.find(".visible") + 1);
  for (const char* rest : {"/* a comment", ".file 1 \"k.cu", ".file 1 \"\\", ".global .u32 x = {1}"}) {
    EXPECT_THAT(read_error(ptx + rest), HasSubstr("truncated")) << rest;
  }
}

TEST_F(BadBinary, FatbinWithWrongFields) {
  const std::string ptx = plain_ptx("sm_80");
  const std::string good = *make_fatbin({{{arch("compute_80"), ptx}}});
  const auto with = [&](size_t offset, uint64_t value) {
    std::string bytes = good;
    write64le(&bytes[offset], value);
    return read_error(bytes);
  };
  EXPECT_THAT(with(4, 0x100002), HasSubstr("format version 2"));
  EXPECT_THAT(with(4, 1), HasSubstr("its header is too short"));
  EXPECT_THAT(with(8, UINT64_MAX - 15), HasSubstr("shorter than its header says"));
  EXPECT_THAT(with(20, 0), HasSubstr("an image's header is too short"));
  EXPECT_THAT(with(24, UINT64_MAX - 79), HasSubstr("an image lies past its end"));
  EXPECT_THAT(with(44, UINT32_MAX), HasSubstr("no architecture"));
  EXPECT_THAT(read_error(good + "junk"), HasSubstr("other bytes"));
}

TEST_F(BadBinary, NamesOutsideTheStringTable) {
  const std::string good = assemble("sm_80");
  const auto elf = Elf::read(good);
  const auto with_bad = [&](const ElfName& name) {
    std::string bytes = good;
    write32le(&bytes[name.field], elf->sections[name.table].bytes.size());
    return bytes;
  };
  EXPECT_THAT(read_error(with_bad(elf->sections.back().name)), HasSubstr("a section's name"));
  const std::string cubin = with_bad(elf->symbols(*elf->find(".symtab"))->back().name);
  EXPECT_THAT(error_of(read_symbols(cubin)), HasSubstr("a symbol's name"));
  EXPECT_THAT(error_of(rename_symbols(cubin, same_name)), HasSubstr("a symbol's name"));
}

}  // namespace
}  // namespace glyphcc::binary_test

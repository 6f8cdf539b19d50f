#include "binary/symbols.h"

#include <algorithm>

#include <llvm/Support/Endian.h>

#include "binary/elf.h"
#include "toolkit.h"

namespace glyphcc::binary_test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

constexpr std::string_view source = R"(
  __constant__ float _u03C0;
  __device__ const char* text = "};";
  __managed__ int total[2] = {1, 2};
  extern "C" __device__ __noinline__ float _u03C8(float x) { return x * x; }
  extern "C" __global__ void _u03B8step(float* x) {
    __shared__ float tile[32];
    tile[threadIdx.x] = *x;
    __syncthreads();
    *x = _u03C0 + _u03C8(tile[3]) + total[1] + text[1];
  }
  extern "C" __global__ void step(float* x) { *x = 1; }
  __global__ void _u03C0r(float* x) { *x = 2; }
)";

/// Needs no context, so it would change C++ names too.
std::string to_greek(std::string_view mangled) {
  std::string name(mangled);
  for (const auto& [from, to] : {std::pair{"_u03B8", "θ"}, {"_u03C0", "π"}, {"_u03C8", "ψ"}}) {
    if (const size_t at = name.find(from); at != std::string::npos) name.replace(at, 6, to);
  }
  return name;
}

Strings section_names(const Elf& elf) {
  Strings names;
  for (const ElfSection& section : elf.sections) names.emplace_back(elf.text(section.name));
  return names;
}

Strings symbol_names(const Elf& elf, std::string_view table) {
  Strings names;
  const auto symbols = elf.symbols(*elf.find(table));
  for (const ElfSymbol& symbol : *symbols) names.emplace_back(elf.text(symbol.name));
  return names;
}

/// Points the symbol `name` into the string of the symbol `host`, as a linker that merges tails would.
std::string share_tail(const std::string& cubin, std::string_view table, std::string_view name,
                       std::string_view host, size_t offset) {
  const Elf elf = *Elf::read(cubin);
  const auto symbols = *elf.symbols(*elf.find(table));
  const auto find = [&](std::string_view text) {
    return std::ranges::find(symbols, text, [&](const ElfSymbol& each) { return elf.text(each.name); })->name;
  };
  std::string shared = cubin;
  llvm::support::endian::write32le(&shared[find(name).field], find(host).offset + offset);
  return shared;
}

using ReadSymbols = ToolkitTest;
using RenameSymbols = ToolkitTest;

TEST_F(ReadSymbols, SameInPtxAndCubins) {
  for (const Strings& options :
       {Strings{"-ptx", "-G"}, {"-cubin", "-arch=sm_75"}, {"-cubin", "-arch=sm_100", "-dc"}}) {
    SCOPED_TRACE(options[1]);
    const auto symbols = read_symbols(compile("image", options, source));
    ASSERT_EQ(error_of(symbols), "");
    EXPECT_THAT(symbols->kernels, ElementsAre("_Z7_u03C0rPf", "_u03B8step", "step"));
    EXPECT_THAT(symbols->variables, ElementsAre("_u03C0", "text", "total"));
  }
}

TEST_F(ReadSymbols, OnlyWhatPtxDefinesAtItsTopLevel) {
  const auto symbols = read_symbols(R"(.version 8.0 .target sm_80 .address_size 64
    .file 1 "a\" .global b;{.cu"
    // .entry commented() {}
    .extern .global .u32 elsewhere;
    .extern .entry launched(.param .u32 n);
    .shared .u32 tile[4];
    .weak .global.u64 a = generic(elsewhere), b[2] = {a, a}, c;
    .entry k(.param .u64 .ptr .global p);
    .func (.param .u32 r) f() { { ld.global.u32 %r1, [a]; } }
    .entry k(.param .u64 .ptr .global p) .maxntid 32, 1, 1 { ret; }
  )");
  ASSERT_EQ(error_of(symbols), "");
  EXPECT_THAT(symbols->kernels, ElementsAre("k"));
  EXPECT_THAT(symbols->variables, ElementsAre("a", "b", "c"));
}

TEST_F(ReadSymbols, RelocatableCubinWithVariablesLargerThanItself) {
  const auto symbols = read_symbols(compile("k.cubin", {"-cubin", "-dc"},
                                            "extern __device__ int elsewhere; __device__ int large[1 << 20];"
                                            "__device__ int f(int i) { return large[i] + elsewhere; }"));
  ASSERT_EQ(error_of(symbols), "");
  EXPECT_THAT(symbols->variables, ElementsAre("large"));
}

TEST_F(RenameSymbols, RestoresCNamesAndNothingElse) {
  const std::string before = compile("k.cubin", {"-cubin", "-arch=sm_90"}, source);
  const auto after = rename_symbols(before, to_greek);
  ASSERT_EQ(error_of(after), "");
  EXPECT_THAT(read_symbols(*after)->kernels, ElementsAre("_Z7_u03C0rPf", "step", "θstep"));
  EXPECT_THAT(read_symbols(*after)->variables, ElementsAre("text", "total", "π"));
  const Elf elf = *Elf::read(*after);
  EXPECT_THAT(section_names(elf), IsSupersetOf({".text.θstep", ".nv.info.θstep", ".nv.constant0.θstep",
                                                ".nv.shared.θstep", ".text._Z7_u03C0rPf"}));
  EXPECT_THAT(symbol_names(elf, ".symtab"), Contains("$θstep$ψ"));
  EXPECT_THAT(*after, HasSubstr(std::string("θstep") + std::string(5, '\0')));

  std::string undone = *after;
  for (const char* name : {".strtab", ".shstrtab"}) {
    const std::string_view table = elf.find(name)->bytes;
    const size_t start = table.data() - after->data();
    undone.replace(start, table.size(), before, start, table.size());
  }
  EXPECT_TRUE(undone == before) << "bytes outside the string tables changed";
  EXPECT_THAT(run(GLYPHCC_TEST_CUOBJDUMP, {"-res-usage", write("renamed.cubin", *after)}),
              HasSubstr("Function θstep:"));
}

TEST_F(RenameSymbols, SharedTailsInBothSymbolTables) {
  std::string cubin = compile("k.cubin", {"-cubin", "-arch=sm_100"}, source);
  for (const char* table : {".symtab", ".nv.merc.symtab"}) {
    cubin = share_tail(cubin, table, "step", ".text._u03B8step", 12);
    cubin = share_tail(cubin, table, "_u03B8step", ".text._u03B8step", 6);
  }
  const auto after = rename_symbols(cubin, to_greek);
  ASSERT_EQ(error_of(after), "");
  const Elf elf = *Elf::read(*after);
  for (const char* table : {".symtab", ".nv.merc.symtab"}) {
    EXPECT_THAT(symbol_names(elf, table), IsSupersetOf({"step", "θstep", ".text.θstep", "π"})) << table;
  }
  EXPECT_THAT(section_names(elf), Contains(".nv.capmerc.text.θstep"));
  EXPECT_THAT(section_names(elf), Each(Not(HasSubstr("_u03B8"))));
}

TEST_F(RenameSymbols, RefusesWhatDoesNotFitInPlace) {
  const std::string cubin = compile("k.cubin", {"-cubin"}, source);
  const auto longer = [](std::string_view name) { return std::string(name == "step" ? "stride" : name); };
  EXPECT_THAT(error_of(rename_symbols(cubin, longer)), HasSubstr("longer"));
  EXPECT_THAT(error_of(rename_symbols(share_tail(cubin, ".symtab", "step", "_u03B8step", 4), to_greek)),
              HasSubstr("cannot rename 'B8step' and 'θstep'"));
}

}  // namespace
}  // namespace glyphcc::binary_test

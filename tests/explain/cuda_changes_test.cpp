// Each row of data/cuda-changes.txt is drawn by its old code, and its new code compiles.
#include "explain/advice/cuda_changes.h"

#include <map>

#include "kit/kit.h"

namespace glyphcc::test {
namespace {

struct Sample {
  CudaChange row;
  std::string includes, old_code, new_code;

  /// Whether nvcc no longer has a target that lacks it, so that an old NVRTC must serve.
  [[nodiscard]] bool needs_old_target() const {
    return row.since.starts_with("sm_") && *to_number(row.since.substr(3)) <= 75;
  }
};

std::string include_lines(std::string_view headers) {
  std::string text;
  for (const std::string_view header : split(headers, ' ')) text += concat("#include <", header, ">\n");
  return text;
}

std::vector<Sample> samples() {
  std::map<std::string, Strings, std::less<>> by_key;
  const std::string text = *read_file(GLYPHCC_TEST_SOURCE_DIR "/tests/explain/cuda-changes.txt");
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    Strings cells;
    for (const std::string_view cell : split(line, '|')) cells.emplace_back(trim(cell));
    cells.resize(4);
    by_key[cells[0]] = cells;
  }
  std::vector<Sample> all;
  for (const CudaChange& row : cuda_changes()) {
    const Strings& cells = by_key.at(std::string(row.key));
    const auto renamed = [&](const std::string& code) {
      std::vector<Replacement> edits;
      for_each_name(code, [&](std::string_view name, SourceRange range) {
        if (name == "F") edits.push_back({range, concat('F', all.size())});
      });
      return rewrite(code, {}, edits).text + '\n';
    };
    all.push_back({row, cells[1], renamed(cells[2]), renamed(cells[3])});
  }
  return all;
}

using Batch = std::vector<Sample>;

/// The samples that are no headers, by what `key` gives for each. An empty key leaves one out.
std::map<std::string, Batch> batches(const std::function<std::string(const Sample&)>& key) {
  std::map<std::string, Batch> all;
  for (const Sample& one : samples()) {
    if (!one.row.key.starts_with('<') && !key(one).empty()) all[key(one)].push_back(one);
  }
  return all;
}

std::string source_of(const Batch& batch, std::string Sample::* code, bool with_headers) {
  std::string text = include_lines(batch.front().includes);
  for (const Sample& one : batch) text += with_headers ? include_lines(one.row.header) : "";
  text += "#line 1000\n";
  for (const Sample& one : batch) text += one.*code;
  return text;
}

Strings options_for(const Batch& batch, std::string_view arch) {
  const std::string target = concat("-arch=compute_", arch);
  if (batch.front().needs_old_target())
    return {"-w", target, "--nvrtc", GLYPHCC_TEST_OLD_NVRTC, "--backend=nvrtc", "-std=c++17"};
  return {"-w", target, "--backend=nvcc", "-ptx", "-Xcudafe=--error_limit=999"};
}

TEST(CudaChanges, EachRowIsDrawnByItsOldCode) {
  for (const auto& [key, batch] :
       batches([](const Sample& one) { return concat(one.includes, int{one.needs_old_target()}); })) {
    std::map<uint32_t, std::string> said;
    for (const Diagnostic& error : check(source_of(batch, &Sample::old_code, false),
                                         options_for(batch, batch.front().needs_old_target() ? "52" : "75")))
      said[error.place.line] += to_string(error);
    for (uint32_t line = 1000; const Sample& one : batch) {
      const CudaChange& row = one.row;
      EXPECT_THAT(said[line++],
                  AllOf(HasSubstr(concat("note: '", row.key.substr(0, row.key.find('(')), "' ")),
                        HasSubstr(row.replacement), HasSubstr(row.advice), Not(HasSubstr("did you mean"))));
    }
  }
}

TEST(CudaChanges, EachCureCompiles) {
  for (const auto& [key, batch] :
       batches([](const Sample& one) { return is_digit(one.row.since[0]) ? one.includes + ' ' : ""; }))
    EXPECT_THAT(check(source_of(batch, &Sample::new_code, true), options_for(batch, "75")), IsEmpty()) << key;
  for (const auto& [key, batch] : batches([](const Sample& one) {
         return is_digit(one.row.since[0]) ? "" : concat(one.row.since, one.includes);
       })) {
    const std::string_view since = batch.front().row.since;
    EXPECT_THAT(check(source_of(batch, &Sample::old_code, true),
                      options_for(batch, since == "-" ? "75" : since.substr(3))),
                IsEmpty())
        << key;
  }
}

TEST(CudaChanges, FixMakesEachReplacement) {
  for (const auto& [key, batch] :
       batches([](const Sample& one) { return one.row.replacement.empty() ? "" : one.includes + ' '; })) {
    const Folder folder;
    folder.write("k.cu", source_of(batch, &Sample::old_code, false));
    EXPECT_THAT(folder.glyphcc({"check", "--fix", "k.cu", "--backend=nvcc", "-ptx", "-w"}), exits(0)) << key;
  }
}

TEST(CudaChanges, EachHeaderIsToldWhereItHasGone) {
  std::string successors;
  for (const Sample& one : samples()) {
    if (!one.row.key.starts_with('<')) continue;
    EXPECT_THAT(to_string(check(concat("#include ", one.row.key, '\n'), {"--backend=nvcc"}).at(0)),
                AllOf(HasSubstr(concat("was removed in CUDA ", one.row.since)),
                      HasSubstr(one.row.replacement), HasSubstr(one.row.advice)));
    if (!contains(one.new_code, "OpenCL")) successors += include_lines(trim(one.new_code));
  }
  EXPECT_THAT(check(successors, {"--backend=nvcc", "-ptx", "-w"}), IsEmpty());
}

TEST(CudaChanges, AreFixedInMacrosAndHeadersButNotInOtherBranches) {
  const Folder folder;
  const std::string other = "#if CUDART_VERSION < 4000\nvoid old() { cudaThreadExit(); }\n#endif\n";
  folder.write("h.h", "#define WAIT() cudaThreadSynchronize()\n");
  folder.write("k.cu", "#include \"h.h\"\n#define CHECK(e) (void)(e)\n" + other +
                           "int main() { WAIT(); CHECK(cudaThreadExit()); }\n");
  ASSERT_THAT(folder.glyphcc({"check", "--fix", "k.cu"}), exits(0));
  EXPECT_THAT(folder.read("h.h"), HasSubstr("cudaDeviceSynchronize()"));
  EXPECT_THAT(folder.read("k.cu"), AllOf(HasSubstr(other), HasSubstr("CHECK(cudaDeviceReset())")));
}

TEST(CudaChanges, PutAHeaderWhereTheUseSeesIt) {
  const std::string elsewhere = "#ifdef _WIN32\n#if 1\ntypedef unsigned uint;\n#endif\n#endif\n";
  const std::string rest =
      "#include <thrust/device_vector.h>\nvoid f(int* x) { thrust::sort(x, x + 2); }\n#endif\n";
  const Folder folder;
  folder.write("k.cu", concat("#ifdef __CUDACC__\n", elsewhere, rest));
  ASSERT_THAT(folder.glyphcc({"check", "--fix", "--backend=nvcc", "-ptx", "k.cu"}), exits(0));
  EXPECT_EQ(folder.read("k.cu"), concat("#ifdef __CUDACC__\n#include <thrust/sort.h>\n", elsewhere, rest));
}

TEST(CudaChanges, AreNotFixedWhereTheUserHasEitherName) {
  for (const char* source :
       {"__global__ void k(int* n) { *n = mul24(*n, 2); }\n__device__ int mul24(int, int);\n",
        "#define cudaDeviceSynchronize() all()\nvoid all() { cudaThreadSynchronize(); }\n"}) {
    const Folder folder;
    folder.write("k.cu", source);
    EXPECT_THAT(folder.glyphcc({"check", "--fix", "--backend=nvcc", "k.cu"}), exits(1));
    EXPECT_EQ(folder.read("k.cu"), source);
  }
}

TEST(CudaChanges, AreNotClaimedOfAUsersOwnName) {
  for (const Diagnostic& error : check(kernel("*x = texture + saturate;"), {"--backend=nvcc"}))
    EXPECT_THAT(to_string(error), Not(HasSubstr("CUDA")));
}

}  // namespace
}  // namespace glyphcc::test

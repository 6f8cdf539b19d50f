// Every command that writes, with each of its outputs aimed at each of its inputs.
#include <map>

#include "kit/kit.h"
#include "os/paths.h"

namespace glyphcc::test {
namespace {

class Guard : public testing::Test {
 protected:
  void SetUp() override {
    const std::string includes =
        "#include \"near.h\"\n#include <far.h>\n#ifdef NEVER\n#include \"dead.h\"\n#endif\n";
    inputs = {
        {"k.cu", "// expected-no-diagnostics\n" + includes + "__global__ void k(float* x) { *x = θ + ρ; }\n"},
        {"host.cpp", includes + "float f() { return θ + ρ; }\n"},
        {"plain.cpp", "#include \"plain.h\"\n"},
        {"plain.h", "int plain;\n"},
        {"near.h", "constexpr float θ = 1;\n"},
        {"inc/far.h", "constexpr float ρ = 2;\n"},
        {"dead.h", "int φ;\n"},
        {"forced.h", "\n"},
        {"outer.rsp", "@inner.rsp\n"},
        {"inner.rsp", "-Iinc\n"},
        {".glyphcc.yaml", "flags: ['@settings.rsp']\n"},
        {"settings.rsp", "-DFROM_SETTINGS\n"},
        {"entry.rsp", "-DFROM_ENTRY\n"},
        {"link.rsp", "-v\n"},
        {"compile_commands.json", concat(R"([{"directory": ")", folder.path(),
                                         R"(", "file": "k.cu", "command": "nvcc @entry.rsp -c k.cu"}])")}};
    for (const auto& [name, text] : inputs) folder.write(name, text);
  }

  Finished shell(const std::string& line) const {
    return folder.run({"sh", "-c", "glyphcc() { \"$0\" \"$@\"; }; " + line, GLYPHCC_TEST_PROGRAM});
  }

  void expect_refusal(const std::string& line, const std::string& cause = "would write over") const {
    const Finished finished = shell(line);
    EXPECT_NE(finished.ending.status, 0) << line;
    EXPECT_THAT(finished.err, HasSubstr(cause)) << line;
    for (const auto& [name, text] : inputs) {
      EXPECT_EQ(folder.read(name), text) << line;
      if (folder.read(name) != text) folder.write(name, text);
    }
  }

  /// `%` in each of `commands` stands for the output. Each works as long as that is a new file.
  void aim(const Strings& commands, const Strings& targets) const {
    for (const std::string& command : commands) {
      const auto line = [&](const std::string& output) {
        return "glyphcc " + replace_all(command, "%", output);
      };
      EXPECT_THAT(shell(line("harmless")), exits(0)) << command;
      for (const std::string& target : targets) {
        expect_refusal(line(target));
        expect_refusal(concat("ln -sf ", target, " soft; ", line("inc/../soft")));
        expect_refusal(concat("ln -f ", target, " hard; ", line(folder.path("hard"))));
      }
    }
  }

  static Strings unit_and(const Strings& more) {
    Strings all = {"near.h", "inc/far.h", "dead.h", ".glyphcc.yaml", "settings.rsp"};
    extend(all, more);
    return all;
  }

  Folder folder;
  std::map<std::string, std::string> inputs;
};

TEST_F(Guard, Compile) {
  const std::string compile = "compile k.cu @outer.rsp -include forced.h --emit=ptx ";
  const Strings targets = unit_and({"k.cu", "forced.h", "outer.rsp", "inner.rsp"});
  aim({compile + "-o %", compile + "-MF %", compile + "--symbol-map %"}, targets);
  for (const std::string& target : targets) {
    for (const char* kept : {"k.cu", "compiler.log", ".glyphcc-written"})
      expect_refusal(concat("rm -rf kept; mkdir kept; ln ", target, " kept/", kept, "; glyphcc ", compile,
                            "--keep kept"));
  }
  expect_refusal("glyphcc " + compile + "--keep .");
  expect_refusal("glyphcc compile - -Iinc --emit=ptx -o k.cu <k.cu");
  expect_refusal("glyphcc " + compile + "-o - >>near.h");
  expect_refusal("ln -s near.h named.d; glyphcc " + compile + "-MD -o named.ptx");
}

TEST_F(Guard, CubinCc) { aim({"cubin-cc -target 75 -i k.cu -I inc -ptx -o %"}, unit_and({"k.cu"})); }

TEST_F(Guard, Link) {
  ASSERT_THAT(shell("glyphcc compile k.cu -Iinc -rdc --emit=ptx -o unit"), succeeds());
  inputs["unit"] = folder.read("unit");
  aim({"link unit @link.rsp -o %", "link unit @link.rsp -o k.cubin --symbol-map %"}, {"unit", "link.rsp"});
}

TEST_F(Guard, Sanitize) {
  aim({"sanitize k.cu @outer.rsp -o %"}, unit_and({"k.cu", "outer.rsp", "inner.rsp"}));
  aim({"sanitize plain.cpp -o %"}, {"plain.cpp", "plain.h"});
  expect_refusal("glyphcc sanitize - -o k.cu <k.cu");
  for (const char* target : {"inc/far.h", "near.h", "inner.rsp"})
    expect_refusal(concat("glyphcc sanitize inc @outer.rsp -o ", target), "cannot create");
  expect_refusal("glyphcc sanitize inc -o .", "holds the source");
  // The copy of a response file is glyphcc's own, but it is an input when a run is given it.
  expect_refusal(
      "echo -w >inc/o; glyphcc sanitize inc -o out; echo -Wall >inc/o; glyphcc sanitize inc @out/o -o out");
}

TEST_F(Guard, Verify) {
  aim({"verify k.cu --backend=nvrtc -p . @outer.rsp --junit %"},
      unit_and({"k.cu", "outer.rsp", "inner.rsp", "compile_commands.json", "entry.rsp"}));
  inputs["own.cu"] = "// verify-flags: @link.rsp\nint n = 3 − 1;\n";
  folder.write("own.cu", inputs["own.cu"]);
  expect_refusal("glyphcc verify own.cu --update --junit own.cu");
  expect_refusal("glyphcc verify own.cu --junit link.rsp");
}

TEST_F(Guard, WrapAHostCompiler) {
  const std::string compile = "wrap g++ host.cpp @outer.rsp -include forced.h ";
  aim({compile + "-c -o %", compile + "-E -o %", compile + "-c -MD -MF %", compile + "-MM -MF%",
       compile + "-c -Wp,-MD,%"},
      unit_and({"host.cpp", "forced.h", "outer.rsp", "inner.rsp"}));
  aim({concat("wrap ", GLYPHCC_TEST_CXX, " -c plain.cpp -o %")}, {"plain.cpp", "plain.h"});
  expect_refusal("ln -s near.h named.d; glyphcc " + compile + "-c -MD -o named.o");
  expect_refusal("ln -sf near.h host.o; glyphcc " + compile + "-c");
}

TEST_F(Guard, WrapNvcc) {
  const std::string compile = concat("wrap ", GLYPHCC_TEST_NVCC, " k.cu --options-file inner.rsp -ptx ");
  aim({compile + "-o %", compile + "-MD -MF %"}, unit_and({"k.cu", "inner.rsp"}));
}

TEST_F(Guard, TwoOutputsAreNotOneFile) {
  ASSERT_THAT(shell("glyphcc compile k.cu -Iinc -rdc -o unit.ptx; ln -s same soft"), succeeds());
  for (const char* command :
       {"compile k.cu -Iinc -o same -MF same", "compile k.cu -Iinc -o same --symbol-map soft",
        "compile k.cu -Iinc -MF same --symbol-map inc/../same",
        "compile k.cu -Iinc --keep kept -o kept/compiler.log", "compile k.cu -Iinc -o - -MF listed >listed",
        "link unit.ptx -o same --symbol-map ./same", "wrap g++ -Iinc -c host.cpp -o same -MD -MF soft"}) {
    expect_refusal(concat("glyphcc ", command), "the same file");
    EXPECT_FALSE(folder.has("same")) << command;
  }
  EXPECT_THAT(shell("glyphcc compile k.cu -Iinc -o /dev/null -MF /dev/null"), succeeds());
}

TEST_F(Guard, KeepReplacesOnlyItsOwnFiles) {
  const std::string keep = "glyphcc compile k.cu -Iinc --keep kept";
  folder.write("kept/k.cu", "mine");
  expect_refusal(keep, "nothing shows that glyphcc wrote 'kept/k.cu'");
  EXPECT_EQ(list_folder(folder.path("kept")), Strings{"k.cu"});

  // Without the ledger, this is a folder as the first release left it.
  EXPECT_THAT(shell(concat("rm kept/k.cu && ", keep, " && rm kept/.glyphcc-written && ", keep)), succeeds());
  folder.write("k.cu", inputs["k.cu"] += "__device__ int φ;\n");
  EXPECT_THAT(shell(keep), succeeds());
  EXPECT_THAT(folder.read("kept/k.cu"), HasSubstr("_u03C6"));

  folder.write("kept/compiler.log", "my notes");
  expect_refusal(keep, "kept/compiler.log");
  EXPECT_EQ(folder.read("kept/compiler.log"), "my notes");
}

}  // namespace
}  // namespace glyphcc::test

// Signals at any moment leave no process, no scratch and no damaged file.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <random>
#include <thread>

#include "kit/kit.h"
#include "os/paths.h"

namespace glyphcc::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Files = std::map<std::string, std::string>;

/// Whether `condition` comes true within a minute.
bool eventually(const std::function<bool()>& condition) {
  for (const auto end = Clock::now() + 60s; Clock::now() < end; std::this_thread::sleep_for(2ms)) {
    if (condition()) return true;
  }
  return false;
}

/// A program in a session of its own, which all that it starts stays in.
class Running {
 public:
  /// Its standard input has `input` and then stays open.
  Running(const Folder& folder, const Strings& command, std::string_view input = {})
      : log_(folder.path("../log")) {
    Strings words = {"env", "TMPDIR=" + folder.path("../tmp")};
    extend(words, folder.environment);
    extend(words, command);
    std::vector<const char*> arguments = c_strings(words);
    arguments.push_back(nullptr);
    EXPECT_TRUE(create_folders(folder.path("../tmp")));
    EXPECT_EQ(pipe2(input_, O_CLOEXEC), 0);
    EXPECT_EQ(write(input_[1], input.begin(), input.size()), std::ssize(input));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder.path().c_str());
    posix_spawn_file_actions_adddup2(&actions, input_[0], 0);
    posix_spawn_file_actions_addopen(&actions, 1, log_.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    EXPECT_EQ(posix_spawnp(&id_, "env", &actions, &attributes, const_cast<char**>(arguments.data()), environ),
              0);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    for (const auto& [id, name] : processes()) kill(id, SIGKILL);
    wait();
    for (const int end : input_) close(end);
  }

  /// A terminal signals the whole group, and `kill` or an editor the process alone.
  void signal(int number, bool whole_group = false) const { kill(whole_group ? -id_ : id_, number); }

  Ending wait() const {
    int status = 0;
    waitpid(id_, &status, 0);
    return WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), WTERMSIG(status)}
                               : Ending{WEXITSTATUS(status)};
  }

  /// The names of the session's living processes, by their ids.
  [[nodiscard]] std::map<int, std::string> processes() const {
    std::map<int, std::string> found;
    for (const std::string& name : list_folder("/proc")) {
      const auto id = static_cast<int>(to_number(name).value_or(0));
      const auto status = id != 0 && getsid(id) == id_ ? read_file("/proc/" + name + "/stat") : Error{};
      if (status && !contains(*status, ") Z ")) found[id] = status->substr(0, status->rfind(')') + 1);
    }
    return found;
  }

  [[nodiscard]] std::string log() const { return *read_file(log_); }

 private:
  std::string log_;
  int input_[2] = {-1, -1};
  pid_t id_ = 0;
};

Files files_in(const std::string& folder) {
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      files[relative_path(entry.path().string(), folder)] = *read_file(entry.path().string());
  }
  return files;
}

Strings scratch_of(const Folder& folder) { return list_folder(folder.path("../tmp")); }

void write_project(const Folder& folder) {
  std::filesystem::remove_all(folder.path());
  folder.write("k.cu", kernel("float θ = x[1]; *x = θ;"));
  folder.write("host.cu", "__global__ void θ(float* x) { *x = 1; }\nint main() { θ<<<1, 1>>>(nullptr); }\n");
  folder.write("a.cpp", "#include <vector>\nint ∇f() { return std::vector<int>(3).size(); }\n");
  for (int i = 0; i < 40; ++i) {
    folder.write(concat("tree/", i, ".cu"), kernel("*x = 1; // θ", concat("__device__ int ρ", i, ";\n")));
    folder.write(concat("fix/", i, ".cu"), kernel("*x = 2 − 1;"));
    if (i < 3) folder.write(concat("verify/", i, ".cu"), kernel("*x = θ;"));
  }
}

std::string opening_of(const std::string& path) {
  const auto framed = [](const std::string& body) {
    return concat("Content-Length: ", body.size(), "\r\n\r\n", body);
  };
  return framed(R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}})") +
         framed(R"({"jsonrpc":"2.0","method":"initialized","params":{}})") +
         framed(concat(
             R"({"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"file://)",
             path, R"(","languageId":"cuda","version":1,"text":)",
             R"("#include <cuda_fp16.h>\n__global__ void k() { missing; }\n"}}})"));
}

struct Case {
  const char* name;
  Strings arguments;
};
void PrintTo(const Case& one, std::ostream* out) { *out << one.name; }

class Interrupted : public testing::TestWithParam<Case> {};

INSTANTIATE_TEST_SUITE_P(Commands, Interrupted,
                         testing::Values(Case{"compile", {"compile", "--no-cache", "k.cu", "-o", "k.ptx"}},
                                         Case{"check", {"check", "--no-cache", "--backend=nvcc", "host.cu"}},
                                         Case{"fix", {"check", "--backend=none", "--fix", "fix"}},
                                         Case{"sanitize", {"sanitize", "tree", "-o", "ascii"}},
                                         Case{"verify", {"verify", "--no-cache", "--update", "verify"}},
                                         Case{"lsp", {"lsp"}},
                                         Case{"wrap_gcc", {"wrap", "g++", "-MD", "-c", "a.cpp"}},
                                         Case{"wrap_clang", {"wrap", GLYPHCC_TEST_CLANG, "-c", "a.cpp"}},
                                         Case{"wrap_nvcc", {"wrap", GLYPHCC_TEST_NVCC, "-cubin", "host.cu"}}),
                         [](const auto& info) { return info.param.name; });

TEST_P(Interrupted, AtRandomMomentsLeavesNothingBehind) {
  const Folder folder;
  Strings command = {GLYPHCC_TEST_PROGRAM};
  extend(command, GetParam().arguments);
  const bool is_server = command[1] == "lsp";
  const std::string input = is_server ? opening_of(folder.path("open.cu")) : "";

  // One whole run tells how long there is, and what each file is to become.
  write_project(folder);
  const Files before = files_in(folder.path());
  const auto start = Clock::now();
  {
    const Running whole(folder, command, input);
    if (is_server) {
      ASSERT_TRUE(eventually([&] { return contains(whole.log(), "missing"); })) << whole.log();
      whole.signal(SIGTERM);
    }
    ASSERT_EQ(whole.wait().status, is_server ? 128 + SIGTERM : 0) << whole.log();
    EXPECT_THAT(whole.processes(), IsEmpty());
  }
  auto span = Clock::now() - start;
  const Files after = files_in(folder.path());
  EXPECT_THAT(scratch_of(folder), IsEmpty());

  std::mt19937 random(to_number(environment("GLYPHCC_TEST_SEED")).value_or(1));
  for (uint32_t hits = 0; hits < to_number(environment("GLYPHCC_TEST_CASES")).value_or(4) && !HasFailure();) {
    write_project(folder);
    const int signal = std::array{SIGINT, SIGTERM, SIGHUP}[random() % 3];
    const bool whole_group = random() % 2 == 0;
    const auto moment = span * (random() % 1000) / 1000;
    const Running run(folder, command, input);
    std::this_thread::sleep_for(moment);
    run.signal(signal, whole_group);
    const Ending ending = run.wait();
    SCOPED_TRACE(concat(describe_signal(signal), whole_group ? " to the group" : "", " after ", moment / 1ms,
                        " ms\n", run.log()));
    if (ending.status == 0 && span > 1ms) {  // The signal came too late, so the next comes sooner.
      span = span * 3 / 4;
    } else {
      EXPECT_EQ(ending.signal, signal) << "status " << ending.status;
      ++hits;
    }
    EXPECT_THAT(run.processes(), IsEmpty());
    EXPECT_THAT(scratch_of(folder), IsEmpty());
    EXPECT_THAT(run.log(), AllOf(Not(HasSubstr("crashed")), Not(HasSubstr("--max-memory"))));
    const Files now = files_in(folder.path());
    for (const auto& [name, bytes] : before) EXPECT_TRUE(now.contains(name)) << name;
    for (const auto& [name, bytes] : now) {
      const auto is_as_in = [&](const Files& files) {
        return files.contains(name) && files.at(name) == bytes;
      };
      // A tree's manifest and ledger list the files so far; the run below shows that they are sound.
      EXPECT_TRUE(is_as_in(before) || is_as_in(after) || contains(name, "manifest") ||
                  name.ends_with(".glyphcc-pending"))
          << name << " is damaged";
    }
    if (command[1] != "sanitize") continue;
    EXPECT_THAT(folder.run(command), exits(0));
    EXPECT_TRUE(files_in(folder.path()) == after);
  }
}

/// A compiler that never ends, with a child in another session and one that ignores the usual signals.
class Stubborn : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("a.cpp", "int θ;\n");
    folder.write(
        "clang",
        "#!/bin/sh\n(trap '' INT TERM HUP; sleep 600 & setsid sleep 600 & echo $! >ready)\nsleep 600\n");
    std::filesystem::permissions(folder.path("clang"), std::filesystem::perms::owner_all);
  }

  /// Waits for the compiler to start, and gives the id of its child in another session.
  int started() const {
    EXPECT_TRUE(eventually([&] { return folder.has("ready") && folder.read("ready").ends_with('\n'); }));
    const auto id = static_cast<int>(to_number(trim(folder.read("ready"))).value_or(0));
    std::filesystem::remove(folder.path("ready"));
    return id;
  }

  Folder folder;
  const Strings command = {GLYPHCC_TEST_PROGRAM, "wrap", "./clang", "-c", "a.cpp"};
};

TEST_F(Stubborn, OrphansAreEndedToo) {
  const Running run(folder, command);
  const int stray = started();
  ASSERT_NE(stray, 0);
  run.signal(SIGINT, /*whole_group=*/true);
  EXPECT_EQ(run.wait().signal, SIGINT);
  EXPECT_THAT(run.processes(), IsEmpty());
  EXPECT_FALSE(is_folder(concat("/proc/", stray)));
}

TEST_F(Stubborn, AChildOfTheShellIsSparedAndAnIgnoredSignalStaysIgnored) {
  Strings words = {"sh", "-c", R"(trap '' HUP; tail -f /dev/null & exec "$@")", "sh"};
  extend(words, command);
  const Running run(folder, words);
  started();
  run.signal(SIGHUP);
  run.signal(SIGTERM);
  EXPECT_EQ(run.wait().signal, SIGTERM);
  EXPECT_THAT(run.processes(), ElementsAre(testing::Pair(testing::_, HasSubstr("(tail)"))));
}

TEST_F(Stubborn, ALaterRunSweepsOnlyWhatAKilledOneLeft) {
  const auto run_briefly = [&] {
    EXPECT_EQ(Running(folder, {GLYPHCC_TEST_PROGRAM, "mangle", "θ"}).wait().status, 0);
  };
  const Running killed(folder, command);
  const int stray = started();
  ASSERT_NE(stray, 0);
  kill(stray, SIGKILL);
  ASSERT_THAT(scratch_of(folder), SizeIs(1));
  const std::string home = "../tmp/" + scratch_of(folder).front();
  const Strings live = list_folder(folder.path(home));
  ASSERT_THAT(live, SizeIs(1));
  run_briefly();
  EXPECT_EQ(list_folder(folder.path(home)), live);

  folder.write("../tmp/glyphcc-0123ABCD/notes", "mine");
  folder.write(home + "/notes/a", "mine");
  std::filesystem::create_directory_symlink(folder.path(), folder.path(concat(home, '/', live[0], "/link")));
  killed.signal(SIGKILL);
  killed.wait();
  run_briefly();
  EXPECT_THAT(list_folder(folder.path(home)), ElementsAre("notes"));
  EXPECT_TRUE(folder.has("../tmp/glyphcc-0123ABCD/notes") && folder.has("a.cpp"));
}

TEST(Children, AreJudgedThoughTheParentIgnoresTheirEnds) {
  const Folder folder;
  const auto run = [&](const Strings& arguments) {
    Strings words = {"env", "--ignore-signal=CHLD", GLYPHCC_TEST_PROGRAM};
    extend(words, arguments);
    return folder.run(words);
  };
  folder.write("good.cu", "__global__ void θ() {}\nint main() {}\n");
  folder.write("bad.cu", "__global__ void θ() { missing; }\nint main() {}\n");
  folder.write("bad.cpp", "int ∇ = missing;\n");
  EXPECT_THAT(run({"check", "good.cu"}), succeeds());
  EXPECT_THAT(run({"wrap", GLYPHCC_TEST_NVCC, "-ptx", "bad.cu"}), exits(1, HasSubstr("bad.cu:1:24: error")));
  EXPECT_THAT(run({"wrap", "g++", "-c", "bad.cpp"}), exits(1, HasSubstr("missing")));
}

TEST(Children, BlockOnlyTheSignalsThatTheParentDid) {
  const Folder folder;
  folder.write("a.cpp", "int θ;\n");
  folder.write("clang",
               "#!/usr/bin/env -S sed -n -e /^SigBlk/w/dev/stderr -e /^SigBlk/q -- /proc/self/status\n");
  std::filesystem::permissions(folder.path("clang"), std::filesystem::perms::owner_all);
  for (const Strings& arguments : {Strings{"exec", "--", "./clang"}, {"wrap", "./clang", "-c", "a.cpp"}}) {
    Strings words = {"env", "--block-signal=HUP", GLYPHCC_TEST_PROGRAM};
    extend(words, arguments);
    EXPECT_THAT(folder.run(words), exits(0, HasSubstr("SigBlk:\t0000000000000001\n")));
  }
}

TEST(Scratch, GoesWithAPipeInIt) {
  std::string path;
  if (const auto folder = ScratchFolder::create()) {
    path = folder->path();
    ASSERT_EQ(mkfifo(join_path(path, "pipe").c_str(), S_IRWXU), 0);
  }
  EXPECT_THAT(path, Not(IsEmpty()));
  EXPECT_FALSE(is_folder(path));
}

TEST(Scratch, InstallsNoHandlerInAHost) {
  const auto handlers = [] {
    const std::string status = *read_file("/proc/self/status");
    return status.substr(status.find("SigCgt"), sizeof "SigCgt:\t0123456789abcdef");
  };
  const std::string before = handlers();
  const Folder folder;
  EXPECT_THAT(folder.run({"true"}), succeeds());
  EXPECT_EQ(handlers(), before);
}

TEST(Scratch, IsNotPutInAFolderThatOthersCanWrite) {
  Folder folder;
  const std::string home = concat("tmp/glyphcc-scratch-", geteuid());
  folder.write("elsewhere/keep", "");
  folder.write("tmp/keep", "");
  std::filesystem::create_directory_symlink(folder.path("elsewhere"), folder.path(home));
  folder.environment.push_back("TMPDIR=" + folder.path("tmp"));
  folder.write("a.cpp", "int θ;\n");
  const auto stamp = std::filesystem::last_write_time(folder.path("elsewhere"));
  EXPECT_THAT(folder.glyphcc({"wrap", "g++", "-c", "a.cpp"}), succeeds());
  EXPECT_EQ(std::filesystem::last_write_time(folder.path("elsewhere")), stamp);
  EXPECT_THAT(list_folder(folder.path("tmp")), SizeIs(2));
}

}  // namespace
}  // namespace glyphcc::test

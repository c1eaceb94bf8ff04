// What the scratch layer and the enforced shell add to a command.
#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"

namespace planguard::bench {
namespace {

Job through_exec(Scratch& scratch, std::vector<std::string> options, const Job& bare) {
  options.insert(options.begin(), "exec");
  options.insert(options.end(), {"--session", "ses_shell", "--"});
  options.insert(options.end(), bare.argv.begin(), bare.argv.end());
  Job job = scratch.planguard(options);
  job.prepare = bare.prepare;
  return job;
}

void write_sources(const Scratch& scratch, const std::string& folder, int count) {
  for (int number = 0; number < count; ++number) {
    scratch.write(fmt::format("{}/part{}/file{}.c", folder, number / 50, number), sample_text(2000));
  }
}

void scratch_against_bubblewrap(Effort effort) {
  const std::string bubblewrap = find_program("bwrap");
  if (bubblewrap.empty()) {
    return report_skipped("exec --scratch: added time / bubblewrap's", "bubblewrap");
  }
  // Up to 400 names, each command looks at every source.
  for (const int files : {1, 380, effort.size(20'000)}) {
    Scratch scratch;
    write_sources(scratch, "project/src", files);
    scratch.write("project/.gitignore", "build/\n");
    scratch.write(".cache/note", "");
    scratch.plan_file("ses_shell");
    output_of(through_exec(scratch, {"--scratch"}, {{find_program("cp"), "-r", "src", "build"}}));
    const Job bare = scratch.empty_program();
    const Job theirs = {
        {bubblewrap, "--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/tmp", "/tmp", bare.argv[0]},
        scratch.home};
    Job script = bare;
    script.argv.emplace_back("a word like code, for which trial files are watched");
    const auto times = race({bare, through_exec(scratch, {"--scratch"}, bare), theirs,
                             through_exec(scratch, {"--scratch"}, script)},
                            effort.rounds(200));
    report(fmt::format("exec --scratch, {} files and as many kept: added time / bubblewrap's", files),
           times[1] - times[0], times[2] - times[0], Goal::at_most, 2);
    report("  with a watch for trial files", times[3] - times[0], times[2] - times[0], Goal::at_most, 2);
    if (files > 380) {
      const Job reader = {{find_program("cat"), "build/part0/file0.c"}, scratch.home};
      const Job sweep = {{find_program("find"), "src", "-newer", ".gitignore"}, scratch.home};
      const auto using_output =
          race({through_exec(scratch, {"--scratch"}, reader), sweep}, effort.rounds(20));
      report("  a command that uses kept output / `find -newer`", using_output[0], using_output[1],
             Goal::at_most, 2);
    }
  }
}

void compile_in_each_shell(Effort effort) {
  Scratch scratch;
  scratch.write("project/.gitignore", "build/\n");
  make_directories(scratch.project + "/build");
  scratch.write(
      "project/a.cpp",
      "#include <map>\n#include <string>\nint main() { return std::map<std::string, int>()[\"a\"]; }\n");
  const Job bare = {{find_program("sh"), "-c", "g++ -O2 a.cpp -o build/a"}, scratch.home};
  const auto times = race(
      {bare, through_exec(scratch, {"--scratch"}, bare), through_exec(scratch, {"--agent", "build"}, bare)},
      effort.rounds(15));
  report("a compile: on the scratch layer / bare", times[1], times[0], Goal::at_most, 1.1);
  report("a compile: enforced / bare", times[2], times[0], Goal::at_most, 1.1);
}

void unpack_enforced(Effort effort) {
  Scratch scratch;
  const int count = effort.size(10'000);
  write_sources(scratch, "pack", count);
  const std::string archive = scratch.home + "/pack.tar";
  output_of({{find_program("tar"), "cf", archive, "-C", scratch.home, "pack"}, scratch.home});
  // Each run gets a new folder: ext4 is slow to reuse what was just removed, which would flatter the ratio.
  int runs = 0;
  // Root's tar also sets each file's mode, which is a second held call.
  for (const auto& [option, as] :
       {std::pair("--no-same-permissions", "a user"), {"--same-permissions", "root"}}) {
    const Job bare = {
        .argv = {find_program("tar"), "xf", archive, option}, .home = scratch.home, .prepare = [&] {
          rename_file(scratch.project + "/pack", fmt::format("{}/unpacked{}", scratch.home, ++runs));
        }};
    const auto idly = [&](const char* manner) {
      Job job = bare;
      job.argv.insert(job.argv.begin(), {BENCH_TOOLS "/bench_idle_supervisor", manner});
      return job;
    };
    const auto times =
        race({bare, through_exec(scratch, {"--agent", "build"}, bare), idly("hold"), idly("look")},
             effort.rounds(4));
    report(fmt::format("unpacking {} files as {} does: enforced / bare", count, as), times[1], times[0],
           Goal::at_most, 2);
    report("  a supervisor that does nothing / bare", times[2], times[0], Goal::at_most, 2);
    report("  one that only finds each call's file / bare", times[3], times[0], Goal::at_most, 2);
  }
}

const Benchmark k_scratch_layer("scratch", scratch_against_bubblewrap);
const Benchmark k_compile("compile", compile_in_each_shell);
const Benchmark k_unpack("unpack", unpack_enforced);

}  // namespace
}  // namespace planguard::bench

#include "guard/hosts/opencode/probing.hpp"

#include "guard/hosts/embedded.hpp"
#include "guard/hosts/wiring/probe.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file_info.hpp"

namespace planguard {
namespace {

/// A denial for the right reason names the plan instead.
bool names_the_plan(std::string_view denial, const Probe& probe) {
  return contains(denial, join_path(probe.home(), ".opencode/plan/"));
}

Finding run_plugin(const std::string& runtime, std::string_view host, const std::string& text,
                   const Probe& probe, const std::string& cure) {
  const std::string plugin = join_path(probe.home(), "planguard.mjs");
  const std::string stand_in = join_path(probe.home(), "doctor.mjs");
  write_atomically(plugin, text);
  write_atomically(stand_in, embedded_file("doctor.js"));
  const Captured result = probe.run({runtime, stand_in, plugin, std::string(host)}, "");
  if (!result.out.starts_with("outcome: ")) {
    // OpenCode brings its own runtime, so this says nothing about the guard.
    return {Finding::Level::ok,
            fmt::format("The plugin itself was not run: {} is too old, or does not start.", runtime)};
  }
  if (names_the_plan(result.out, probe)) {
    return {Finding::Level::ok, fmt::format("Run by {}, the plugin refused that write too.", runtime)};
  }
  return {Finding::Level::problem,
          fmt::format("Run by {}, the plugin did not refuse Plan a write as it should ({}).{}", runtime,
                      trim(result.out), cure)};
}

}  // namespace

Findings probe_plugin(std::string_view host, const PluginSettings& settings, const std::string& text,
                      const std::string& cure) {
  const Probe probe;
  const Json request = {
      {"event", "tool"}, {"session", {{"id", "doctor"}}},
      {"agent", "plan"}, {"cwd", probe.project()},
      {"tool", "write"}, {"input", {{host == "opencode" ? "path" : "filePath", "src/main.c"}}}};
  const Captured result =
      probe.run({settings.binary, "hook", "--host", std::string(host)}, json_text(request));
  if (result.status != 2 || !names_the_plan(result.err, probe)) {
    return {{Finding::Level::problem, fmt::format("{} did not refuse Plan a write as it should ({}).{}",
                                                  settings.binary, summary_of(result), cure)}};
  }
  Findings findings = {
      {Finding::Level::ok, "The plugin is intact, and its hook refused Plan a write to src/main.c."}};
  for (const char* name : {"bun", "node"}) {
    if (const std::optional<std::string> runtime = find_on_path(name)) {
      findings.push_back(run_plugin(*runtime, host, text, probe, cure));
      break;
    }
  }
  return findings;
}

}  // namespace planguard

#include "guard/hosts/claude/installer.hpp"
#include "guard/hosts/codex/installer.hpp"
#include "guard/hosts/gemini/installer.hpp"
#include "guard/hosts/opencode/installer.hpp"
#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

const std::vector<const Installer*>& all_installers() {
  static const std::vector<const Installer*> installers = {&opencode_installer(), &opencode_v1_installer(),
                                                           &claude_installer(), &codex_installer(),
                                                           &gemini_installer()};
  return installers;
}

}  // namespace planguard

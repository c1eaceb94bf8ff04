#include "guard/app/setup/allowed_tools.hpp"

#include "guard/app/setup/turn.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/config/yaml_edit.hpp"
#include "policy/rules/tool_rules.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"

namespace planguard {

AllowedTool allow_tool(std::string_view name) {
  refuse_if_confined("policy allow-tool");
  AllowedTool result{common_tool_name(trim_pasted(name)), user_policy_path()};
  if (plain_word(result.pattern).empty()) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("\"{}\" names no tool or server. Give a name such as docs_search, or 'docs_*'", name));
  }
  const Fd turn = take_turn();
  const std::string before = decode_text(read_file(result.file, k_max_policy_size).value_or(""));
  const std::string after = with_list_item(result.file, before, "tools", "read_only", result.pattern);
  result.added = after != before;
  if (result.added) {
    write_atomically(real_path(result.file), after);
  }
  return result;
}

}  // namespace planguard

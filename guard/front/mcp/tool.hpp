#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/app/memory/memory.hpp"
#include "guard/app/sessions/visit.hpp"
#include "watch/json/json.hpp"

namespace planguard {

/// One call of a tool: who makes it, and the store and project that they work in.
class ToolContext {
 public:
  explicit ToolContext(const Caller& caller);

  // Each of these throws, with the cause, if what it gives is unusable or unknown.
  Database& store();
  const Project& project() const;
  const Session& session() const;
  /// The session itself, or a subagent's topmost ancestor.
  const Session& top_session() const;

  bool has_session() const { return !m_caller.session.empty(); }
  const std::string& root() const { return m_visit.session.root; }
  /// Asks the policy as for the host's own write tool, and throws its denial.
  void require_permission_to_write(std::string_view tool, const std::string& path);

 private:
  const Caller& m_caller;
  Visit m_visit;
};

struct ToolArgument {
  enum class Type { text, texts, number, flag };

  std::string_view name;
  Type type = Type::text;
  /// Empty where the name says it all: each word costs tokens on every request.
  std::string_view description;
  bool required = false;
  std::vector<std::string> choices;
};

struct Tool {
  std::string_view name;
  std::string_view description;
  std::vector<ToolArgument> arguments;
  /// Gets checked arguments. Throws `Error`.
  Json (*run)(ToolContext& context, const Json& input) = nullptr;
  bool read_only = false;
};

std::vector<Tool> plan_tools();
std::vector<Tool> checkpoint_tools();
std::vector<Tool> worklog_tools();
/// Null if there is none of that name.
const Tool* find_tool(std::string_view name);

/// A flat object, in the part of JSON Schema that every model provider accepts.
Json input_schema(const Tool& tool);
/// The arguments with the types of the schema, and without those that are null. Throws for any other misfit.
Json checked_arguments(const Tool& tool, const Json& input);

/// As the calling agent may use it.
Memory memory_of(ToolContext& context);

}  // namespace planguard

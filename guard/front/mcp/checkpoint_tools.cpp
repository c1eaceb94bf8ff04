#include "guard/front/mcp/tool.hpp"

namespace planguard {
namespace {

using Type = ToolArgument::Type;

Json save(ToolContext& context, const Json& input) {
  const std::string& snapshot = text_member(input, "snapshot");
  memory_of(context).save(context.session().id, fields_in(input), snapshot);
  return {{"saved", true}, {"snapshot", text_or_null(snapshot)}};
}

Json load(ToolContext& context, const Json& input) {
  const std::string& session = context.session().id;
  Memory memory = memory_of(context);
  if (const std::string& name = text_member(input, "snapshot"); !name.empty()) {
    return {{"checkpoint", checkpoint_json(memory.snapshot(session, name))}};
  }
  Json names = Json::array();
  for (const Snapshot& snapshot : memory.snapshots(session)) {
    names.push_back(snapshot.name);
  }
  const std::optional<Checkpoint> checkpoint = memory.checkpoint(session);
  return {{"checkpoint", checkpoint ? checkpoint_json(*checkpoint) : Json()}, {"snapshots", names}};
}

Json restore(ToolContext& context, const Json& input) {
  const std::string& name = text_member(input, "snapshot");
  const std::string undo = memory_of(context).restore(context.session().id, name);
  return {{"restored", name}, {"undo_snapshot", text_or_null(undo)}};
}

std::vector<ToolArgument> save_arguments() {
  std::vector<ToolArgument> arguments;
  arguments.reserve(k_checkpoint_texts.size() + k_checkpoint_lists.size() + 1);
  for (const CheckpointText& field : k_checkpoint_texts) {
    arguments.push_back(
        {.name = field.key,
         .choices = field.key == "status" ? checkpoint_statuses() : std::vector<std::string>{}});
  }
  for (const CheckpointList& field : k_checkpoint_lists) {
    arguments.push_back({field.key, Type::texts});
  }
  arguments.push_back({"snapshot", Type::text, "Also keep a copy under this name"});
  return arguments;
}

}  // namespace

std::vector<Tool> checkpoint_tools() {
  return {
      {"checkpoint_save",
       "Save this session's progress. Omitted fields stay; a list replaces the old one. Edited files are "
       "added for you.",
       save_arguments(), save},
      {"checkpoint_load",
       "Read this session's checkpoint, or one of its snapshots.",
       {{"snapshot"}},
       load,
       true},
      {"checkpoint_restore",
       "Replace the checkpoint with a snapshot. Changes no files.",
       {{"snapshot", Type::text, "", true}},
       restore},
  };
}

}  // namespace planguard

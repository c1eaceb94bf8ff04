#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "guard/hosts/wiring/installer.hpp"

// The files that give a host planguard's slash commands. One of the same name that `init` did not write is
// the user's, and stays.
namespace planguard {

/// A file's text must hold these words, by which `init` knows its own.
constexpr std::string_view k_written_by_init = "Written by planguard init";

struct SlashCommand {
  std::string_view name;
  std::string_view description;
  std::string_view arguments;
};

constexpr auto k_person_commands = std::to_array<SlashCommand>({
    {"planguard", "Approve, reject or pick this session's plan",
     "status | approve [NOTE] | reject TEXT | use NAME | release | review | verify"},
    {"worklog", "Show the worklog, add to it, or close the day",
     "checkpoint | end | todo | archive | blocker | decide | docs | edit | help"},
});

/// Each one's text, by its path.
using CommandFiles = std::map<std::string, std::string>;

void put_person_commands(const Site& site, const CommandFiles& files, Changes& changes);
void erase_person_commands(const Site& site, const CommandFiles& files, Changes& changes);

}  // namespace planguard

#pragma once

#include <string>
#include <string_view>

#include "guard/hosts/wiring/installer.hpp"

// The file that gives a host the command /planguard. One of that name that `init` did not write is the
// user's, and stays.
namespace planguard {

/// The file's text must hold these words, by which `init` knows its own.
constexpr std::string_view k_written_by_init = "Written by planguard init";

void put_person_command(const Site& site, const std::string& path, std::string text, Changes& changes);
void erase_person_command(const Site& site, const std::string& path, Changes& changes);

}  // namespace planguard

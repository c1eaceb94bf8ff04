#pragma once

#include "guard/app/overview/board.hpp"

namespace planguard {

/// Those that wait, with the commands that answer them, and then the other agents. Folders are named as seen
/// from `here`.
void print_board(const Board& board, const Project& here);

}  // namespace planguard

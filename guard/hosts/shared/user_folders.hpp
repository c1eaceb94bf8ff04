#pragma once

#include "guard/hosts/claude/folders.hpp"
#include "guard/hosts/codex/folders.hpp"
#include "guard/hosts/gemini/folders.hpp"
#include "guard/hosts/opencode/folders.hpp"

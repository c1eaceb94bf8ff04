#pragma once

#include "guard/sandbox/confine.hpp"

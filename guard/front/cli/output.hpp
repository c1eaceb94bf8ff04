#pragma once

#include "guard/front/output/output.hpp"

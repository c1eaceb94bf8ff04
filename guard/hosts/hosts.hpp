#pragma once

#include "guard/hosts/host.hpp"

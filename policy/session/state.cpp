#include "policy/session/state.hpp"

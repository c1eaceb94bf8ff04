#pragma once

#include <cstddef>

namespace planguard {

constexpr size_t k_mebibyte = size_t{1} << 20;

constexpr size_t k_max_hook_input = 64 * k_mebibyte;
constexpr size_t k_max_policy_size = k_mebibyte;
constexpr size_t k_max_plan_size = 10 * k_mebibyte;
constexpr size_t k_max_nesting = 256;
constexpr size_t k_max_context = 8000;
constexpr size_t k_max_path = 4096;

}  // namespace planguard

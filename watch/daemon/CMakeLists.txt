add_part(USES watch_plans LINKS deps::uv deps::spdlog)

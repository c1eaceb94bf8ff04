add_part(USES watch_plans watch_verify LINKS deps::uv deps::spdlog)

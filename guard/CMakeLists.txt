add_part(USES watch_daemon watch_exchange watch_verify LINKS deps::rapidjson deps::dtl deps::seccomp deps::uv deps::toml deps::md
         deps::cmark_extensions deps::event)
file(GLOB embedded CONFIGURE_DEPENDS hosts/opencode/plugin/* ${PROJECT_SOURCE_DIR}/config/policy.yaml)
embed_files(guard ${embedded})
include(front/web/page.cmake)
embed_review_page(guard)

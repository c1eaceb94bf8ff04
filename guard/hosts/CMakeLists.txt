add_part(SMALL USES guard_sandbox watch_store)
file(GLOB embedded CONFIGURE_DEPENDS opencode/plugin/* ${PROJECT_SOURCE_DIR}/config/policy.yaml)
embed_files(guard_hosts ${embedded})

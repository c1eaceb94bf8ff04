add_part(SMALL USES guard_sandbox watch_store)
file(GLOB embedded CONFIGURE_DEPENDS opencode/plugin/* ${PROJECT_SOURCE_DIR}/config/policy.yaml
     ${PROJECT_SOURCE_DIR}/docs/troubleshooting.md)
embed_files(guard_hosts ${embedded})

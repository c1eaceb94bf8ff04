add_part(USES guard_app_shell)

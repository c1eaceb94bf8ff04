add_part(COLD USES guard_app_verify)

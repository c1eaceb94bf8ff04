add_part(SMALL USES guard_app_verify)

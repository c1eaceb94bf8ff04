add_part(USES watch_os policy_config)

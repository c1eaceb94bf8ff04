add_part(SMALL USES watch_os policy_config)

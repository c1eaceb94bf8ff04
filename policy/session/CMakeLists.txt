add_part(USES policy_config)

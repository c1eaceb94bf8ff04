add_part(SMALL USES policy_config policy_plans)

add_part(USES policy_config policy_plans)

add_part(USES policy_base)

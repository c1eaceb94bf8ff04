add_part(USES policy_config policy_shell)

add_part(USES policy_rules LINKS deps::cmark deps::utf8proc)

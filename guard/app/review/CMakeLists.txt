add_part(USES guard_app_verify LINKS deps::dtl deps::md deps::cmark_extensions deps::cmark)

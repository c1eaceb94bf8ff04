add_part(USES fmt_library LINKS deps::utf8proc)

add_part(USES fmt_static LINKS deps::utf8proc)

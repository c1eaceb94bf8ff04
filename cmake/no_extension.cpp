// Takes the place of the set-up of each SQLite extension that planguard never uses.

extern "C" int planguard_no_extension(void* /*connection*/) {
  return 0;
}

#include "watch/store/reader_vfs.hpp"

#include <arpa/inet.h>
#include <sqlite3.h>

#include <bit>
#include <cstdint>

namespace planguard {
namespace {

/// Big-endian, as in https://sqlite.org/fileformat2.html#wal_file_format.
struct LogHeader {
  uint32_t magic;
  uint32_t version;
  uint32_t page_size;
  uint32_t rest[5];

  bool is_sound() const {
    const uint32_t size = ntohl(page_size);
    return (ntohl(magic) | 1U) == 0x377f0683 && std::has_single_bit(size) && size >= 512 && size <= 65536;
  }
};

sqlite3_vfs* g_system = nullptr;
/// The system's own, which are the same for every log.
const sqlite3_io_methods* g_log_methods = nullptr;

int size_of_log(sqlite3_file* log, sqlite3_int64* size) {
  LogHeader header{};
  int result = g_log_methods->xFileSize(log, size);
  if (result == SQLITE_OK && *size > sqlite3_int64{sizeof header}) {
    result = g_log_methods->xRead(log, &header, sizeof header, 0);
  }
  if (!header.is_sound()) {
    *size = 0;
  }
  // A short read means that a writer has just emptied the log.
  return result == SQLITE_IOERR_SHORT_READ ? SQLITE_OK : result;
}

int open_for_reader(sqlite3_vfs* /*own*/, const char* name, sqlite3_file* file, int flags, int* granted) {
  const int result = g_system->xOpen(g_system, name, file, flags, granted);
  if (result == SQLITE_OK && (flags & SQLITE_OPEN_WAL) != 0) {
    static const sqlite3_io_methods k_methods = [&] {
      g_log_methods = file->pMethods;
      sqlite3_io_methods methods = *g_log_methods;
      methods.xFileSize = size_of_log;
      return methods;
    }();
    file->pMethods = &k_methods;
  }
  return result;
}

}  // namespace

const char* reader_vfs() {
  static const sqlite3_vfs* const k_registered = [] {
    g_system = sqlite3_vfs_find(nullptr);
    static sqlite3_vfs vfs = *g_system;
    vfs.zName = "planguard-reader";
    vfs.xOpen = open_for_reader;
    sqlite3_vfs_register(&vfs, 0);
    return &vfs;
  }();
  return k_registered->zName;
}

}  // namespace planguard

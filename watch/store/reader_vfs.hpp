#pragma once

namespace planguard {

/// The name of a SQLite VFS for a connection that may not write the log's index. It shows a log without a
/// frame or a sound header as empty, as it is to a writer. A writer that is killed in its first commit leaves
/// such a log, and SQLite would reread it for ten seconds and then fail with "locking protocol".
const char* reader_vfs();

}  // namespace planguard

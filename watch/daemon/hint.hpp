#pragma once

namespace planguard {

/// What an event says of a path. It only decides when to look: the disk decides what is recorded.
enum class Hint {
  /// It appeared, went or changed somehow.
  touched,
  /// Bytes were written, and the close will be reported.
  writing,
  /// A writer closed it, or renamed it into place.
  written,
  /// Events were dropped, so anything may have happened. It comes with no path.
  lost,
};

}  // namespace planguard

#include "watch/store/compression.hpp"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

size_t zstd_checked(size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw Error(ErrorCode::internal, fmt::format("cannot compress a plan: {}", ZSTD_getErrorName(result)));
  }
  return result;
}

}  // namespace

std::string compress(std::string_view text, std::string_view base) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  const auto set = [&](ZSTD_cParameter parameter, int value) {
    zstd_checked(ZSTD_CCtx_setParameter(context.get(), parameter, value));
  };
  set(ZSTD_c_checksumFlag, 1);
  if (!base.empty()) {
    // The usual window and tables reach only the end of a large base.
    constexpr size_t k_reach_of_usual_tables = size_t{128} << 10;
    set(ZSTD_c_windowLog, std::max(10, static_cast<int>(std::bit_width(base.size() + text.size()))));
    set(ZSTD_c_enableLongDistanceMatching, base.size() > k_reach_of_usual_tables ? 1 : 0);
    zstd_checked(ZSTD_CCtx_refPrefix(context.get(), base.data(), base.size()));
  }
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  frame.resize(
      zstd_checked(ZSTD_compress2(context.get(), frame.data(), frame.size(), text.data(), text.size())));
  frame.shrink_to_fit();
  return frame;
}

std::optional<std::string> decompress(std::string_view frame, std::string_view base, size_t limit) {
  // Its codes for "unknown" and "damaged" are the largest numbers.
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > limit) {
    return std::nullopt;
  }
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  zstd_checked(ZSTD_DCtx_refPrefix(context.get(), base.data(), base.size()));
  std::string text(size, '\0');
  const size_t written =
      ZSTD_decompressDCtx(context.get(), text.data(), text.size(), frame.data(), frame.size());
  return written == size ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace planguard

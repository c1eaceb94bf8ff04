#include "watch/store/comments.hpp"

#include "watch/store/stored_fields.hpp"

namespace planguard {
namespace {

std::string comment_column(const Comment& comment) {
  Json replies = Json::array();
  for (const CommentReply& reply : comment.replies) {
    replies.push_back({{"text", reply.text},
                       {"by_person", reply.by_person},
                       {"time", reply.time},
                       {"author", reply.author},
                       {"rank", reply.rank}});
  }
  return json_text({{"text", comment.text},
                    {"suggestion", comment.suggestion ? Json(*comment.suggestion) : Json()},
                    {"version", comment.version},
                    {"quote", comment.anchor.quote},
                    {"before", comment.anchor.before},
                    {"after", comment.anchor.after},
                    {"line", comment.anchor.line},
                    {"least_fit", comment.anchor.least_fit},
                    {"column", comment.anchor.column},
                    {"time", comment.time},
                    {"received", comment.received},
                    {"path", comment.path},
                    {"on_removed_line", comment.on_removed_line},
                    {"author", comment.author},
                    {"thread", stored_form(comment.thread)},
                    {"replies", replies}});
}

Comment comment_in(const Rows& row) {
  const Json body = parse_json_column(row.text(2), "a comment");
  Comment comment{
      .id = row.integer(0),
      .text = body["text"].text(),
      .suggestion = body["suggestion"].is_string() ? std::optional(body["suggestion"].text()) : std::nullopt,
      .version = body["version"].integer(),
      .anchor = {body["quote"].text(), body["before"].text(), body["after"].text(), body["line"].integer(),
                 body["least_fit"].integer(), body["column"].integer()},
      .time = body["time"].integer(),
      .resolved = row.integer(1) == 0,
      .received = body["received"] == Json(true),
      .path = body["path"].text(),
      .on_removed_line = body["on_removed_line"] == Json(true),
      .author = body["author"].text()};
  read_stored_form(body["thread"], comment.thread);
  for (const Json& reply : body["replies"]) {
    comment.replies.push_back({reply["text"].text(), reply["by_person"] == Json(true),
                               reply["time"].integer(), reply["author"].text(), reply["rank"].text()});
  }
  return comment;
}

}  // namespace

void save_comment(Database& store, int64_t plan, Comment& comment) {
  if (comment.id == 0) {
    comment.id = store.number("SELECT max(id) FROM comments WHERE plan = ?", plan) + 1;
  }
  store.run("INSERT OR REPLACE INTO comments VALUES (?, ?, ?, ?)", plan, comment.id, !comment.resolved,
            comment_column(comment));
}

std::optional<Comment> find_comment(Database& store, int64_t plan, int64_t id) {
  Rows row =
      store.query("SELECT id, open, body FROM comments WHERE plan = ? AND id = ? AND body NOTNULL", plan, id);
  return row.next() ? std::optional(comment_in(row)) : std::nullopt;
}

std::vector<Comment> stored_comments(Database& store, int64_t plan) {
  std::vector<Comment> comments;
  for (Rows rows = store.query(
           "SELECT id, open, body FROM comments WHERE plan = ? AND body NOTNULL ORDER BY id", plan);
       rows.next();) {
    comments.push_back(comment_in(rows));
  }
  return comments;
}

int64_t open_comment_count(Database& store, int64_t plan) {
  return store.number("SELECT count(*) FROM comments WHERE plan = ? AND open", plan);
}

bool has_unreceived_comments(Database& store, int64_t plan) {
  return store.query("SELECT 1 FROM comments WHERE plan = ? AND open AND body ->> 'received' IS NOT 1", plan)
      .next();
}

void resolve_all_comments(Database& store, int64_t plan) {
  store.run("UPDATE comments SET open = 0 WHERE plan = ?", plan);
}

void erase_comment(Database& store, int64_t plan, int64_t id) {
  // The row stays, so that an agent that was told this id never answers another comment under it.
  store.run("UPDATE comments SET open = 0, body = NULL WHERE plan = ? AND id = ?", plan, id);
}

}  // namespace planguard

#include "databases/actions.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace mastic {
namespace {

struct Statement {
  std::string text;
  /// Its keywords and names in lower case, without quotes; "drop table" is one word.
  /// The words of a dollar-quoted body count.
  std::vector<std::string> words;

  bool Has(std::string_view word) const {
    return std::ranges::find(words, Lower(word)) != words.end();
  }
  bool OnlyBoundsTransaction() const { return IsAmong(words[0], "begin start commit end"); }
  /// Whether `table` comes after `keyword`, and before the statement moves on to other tables.
  bool Applies(std::string_view keyword, std::string_view table) const {
    for (auto at = std::ranges::find(words, keyword); at != words.end();
         at = std::find(at, words.end(), keyword)) {
      for (++at; at != words.end() && *at != "where" && *at != "using" && *at != "as" &&
                 *at != "like" && *at != ";";
           ++at) {
        if (EqualsIgnoringCase(*at, table)) return true;
      }
    }
    return false;
  }
};

std::vector<Statement> Parse(std::string_view sql,
                             DatabaseAddress::Vendor vendor = DatabaseAddress::kPostgres) {
  static const RE2 kMyToken(
      R"re((?s)(--\s[^\n]*|#[^\n]*|/\*[^!].*?\*/|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?:[^`]|``)*`|[\w\x{80}-\x{10FFFF}]+|.))re");
  static const RE2 kToken(
      R"re((?s)(--[^\n]*|/\*.*?\*/|[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"(?:[^"]|"")*"|\$\w*\$|[\w\x{80}-\x{10FFFF}]+|.))re");
  std::vector<Statement> statements(1);
  std::string_view token;
  std::string_view open_body;
  int depth = 0;
  while (RE2::Consume(&sql, vendor == DatabaseAddress::kMySql ? kMyToken : kToken, &token)) {
    if (token == ";" && open_body.empty() && depth == 0) {
      statements.emplace_back();
      continue;
    }
    Statement& statement = statements.back();
    statement.text += token;
    if (token.size() > 1 && token.starts_with('$')) {
      if (open_body.empty() || open_body == token) open_body = open_body.empty() ? token : "";
    } else if (token.size() > 1 && (token.starts_with('"') || token.starts_with('`'))) {
      statement.words.push_back(Lower(ReplaceAll(token.substr(1, token.size() - 2),
                                                 std::string(2, token[0]), token.substr(0, 1))));
    } else if (token == "(" || token == ")") {
      depth += token == "(" ? 1 : -1;
    } else if (token == ";" || (token.find_first_of("'-/#") == std::string_view::npos &&
                                (std::isalnum(token[0] & 0x7F) != 0 || token.size() > 1))) {
      const bool drops_table =
          !statement.words.empty() && statement.words.back() == "drop" && Lower(token) == "table";
      (drops_table ? statement.words.back() : statement.words.emplace_back()) =
          drops_table ? "drop table" : Lower(token);
    }
  }
  std::erase_if(statements, [](const Statement& statement) { return statement.words.empty(); });
  return statements;
}

}  // namespace

std::vector<std::string> StatementsInTransaction(std::string_view sql) {
  std::vector<std::string> texts;
  for (Statement& statement : Parse(sql)) {
    const std::string& verb = statement.words[0];
    if (statement.OnlyBoundsTransaction()) continue;
    if (verb == "abort" || (verb == "rollback" && !statement.Has("to")) ||
        (verb == "prepare" && statement.Has("transaction"))) {
      throw BadInput("{} would end the write's transaction", Excerpt(Trim(statement.text)))
          .Hint("Remove that statement.");
    }
    texts.push_back(std::move(statement.text));
  }
  return texts;
}

MyActions ReadMyActions(std::string_view sql, bool may_create) {
  static const RE2 kTruncate(R"((?is)^((?:\s|--[^\n]*|#[^\n]*|/\*.*?\*/)*)truncate(\s+table\b)?)");
  MyActions actions;
  for (Statement& statement : Parse(sql, DatabaseAddress::kMySql)) {
    const std::string& verb = statement.words[0];
    if (statement.OnlyBoundsTransaction()) continue;
    const bool is_temporary = statement.words.size() > 1 && statement.words[1] == "temporary";
    if (verb == "create" && !is_temporary && may_create && actions.statements.empty()) {
      actions.creations.push_back(std::move(statement.text));
    } else if (is_temporary || RE2::Replace(&statement.text, kTruncate, "\\1DELETE FROM ") ||
               IsAmong(verb, "select insert update delete replace with call do savepoint") ||
               (verb == "set" && !statement.Has("autocommit"))) {
      actions.statements.push_back(std::move(statement.text));
    } else {
      throw BadInput("{} would end the write's transaction in MySQL", Excerpt(Trim(statement.text)))
          .Hint("Run it apart from the write. Only CREATE may stand at the start of preactions.");
    }
  }
  return actions;
}

bool CreatesTable(std::string_view sql, std::string_view table) {
  return std::ranges::any_of(Parse(sql), [&](const Statement& statement) {
    return statement.Has("table") && !statement.Has("index") && statement.Applies("create", table);
  });
}

Removal RemovalOf(std::string_view sql, std::string_view table, DatabaseAddress::Vendor vendor) {
  Removal removal = Removal::kNone;
  for (const Statement& statement : Parse(sql, vendor)) {
    const bool conditional = statement.Has("where") || statement.Has("using") ||
                             statement.Has("join") || statement.Has("limit");
    if (statement.Applies("truncate", table) || statement.Applies("drop table", table))
      return Removal::kAllRows;
    if (statement.Applies("delete", table))
      removal = std::max(removal, conditional ? Removal::kSomeRows : Removal::kAllRows);
  }
  return removal;
}

bool ReadsFrom(std::string_view sql, std::string_view table, DatabaseAddress::Vendor vendor) {
  return std::ranges::any_of(Parse(sql, vendor), [&](const Statement& statement) {
    return (statement.Has("replace") || statement.Has("insert") || statement.Has("merge")) &&
           (statement.Applies("from", table) || statement.Applies("using", table));
  });
}

}  // namespace mastic

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "jobs/run_queue.h"
#include "state/definitions.h"
#include "state/request.h"

namespace mastic {

/// One call of an operation. It has one transaction, which begins when it is first needed; while
/// that is open, the catalog and the bookmarks must not be used.
class ApiCall {
 public:
  ApiCall(Workspace& in, const Json& given, Transaction::Mode mode)
      : workspace(in), request(given), mode_(mode) {}

  Transaction& transaction() {
    return transaction_ ? *transaction_ : transaction_.emplace(workspace.home, mode_);
  }
  Definitions Defined(const std::string& kind) { return {transaction(), kind}; }
  Runs runs() { return Runs(transaction()); }
  RunQueue queue() { return {workspace.settings, transaction()}; }
  std::string Name(const char* member = "Name") const { return RequiredName(request, member); }

  void Commit() {
    if (transaction_) transaction_->Commit();
    transaction_.reset();
  }

  Workspace& workspace;
  const Json& request;

 private:
  Transaction::Mode mode_;
  std::optional<Transaction> transaction_;
};

using Operations = std::map<std::string, std::function<Json(ApiCall&)>>;

Operations JobOperations();
Operations JobRunOperations();
Operations CrawlerOperations();
Operations ClassifierOperations();
Operations TriggerOperations();
Operations TagOperations();
Operations QueryOperations();
Operations WorkGroupOperations();
Operations MetadataOperations();
Operations LogOperations();
Operations VisualJobOperations();
Operations ScriptFileOperations();
Operations RunReportOperations();
Operations BookmarkHistoryOperations();
Operations TableInputOperations();
Operations ResultFileOperations();

/// Adds Get<Noun>s, List<Noun>s and BatchGet<Noun>s for the definitions of a kind such as "Job".
/// `present` gives a stored document as the API shows it, or null to leave it out of a listing.
void AddListings(const std::string& noun, int64_t most,
                 const std::function<Json(ApiCall&, Json)>& present, Operations& operations);

/// Stores a new definition with the request's Tags.
void CreateTagged(ApiCall& call, const std::string& kind, const Json& document);

/// The page of an owner's runs that the request asks for, under `member`.
Json RunsPage(ApiCall& call, const std::string& kind, const std::string& owner, int64_t most,
              const char* member, const std::function<Json(const RunRecord&)>& present);

/// Glue's JobRun.
Json RunJson(const RunRecord& run);

/// As NormalUri(), but refuses a relative path, since the client's folder is not the server's.
std::string AbsoluteUri(const char* member, const std::string& location);

/// Athena's; "primary" is always there.
Json LoadWorkGroup(ApiCall& call, const std::string& name);
/// Throws unless it names the one catalog that Athena has here.
void CheckCatalogName(const std::string& name);

inline constexpr const char* kJobLogGroup = "/aws-glue/jobs";
inline constexpr const char* kCrawlerLogGroup = "/aws-glue/crawlers";

}  // namespace mastic

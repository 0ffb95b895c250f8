#include <algorithm>

#include "api/operations.h"
#include "crawler/crawl_spec.h"
#include "jobs/triggers.h"

namespace mastic {
namespace {

Json Load(ApiCall& call, const char* member = "Name") {
  return call.Defined("crawler").Get(call.Name(member));
}

Json LoadIdle(ApiCall& call) {
  if (!call.queue().Live("crawler", call.Name()).empty())
    throw NamedError("CrawlerRunningException", Conflict("The crawler {} is running", call.Name()));
  return Load(call);
}

void StoreCrawler(ApiCall& call, const Json& crawler) {
  const Json schedule = crawler.value("Schedule", Json::object());
  SetSchedule(call.transaction(), "crawler", crawler["Name"],
              schedule.value("State", "") == "SCHEDULED"
                  ? schedule["ScheduleExpression"].get<std::string>()
                  : "");
  call.Defined("crawler").Put(crawler["Name"], crawler);
}

void Reschedule(const std::string& expression, Json& crawler) {
  crawler["Schedule"] = {{"ScheduleExpression", expression}, {"State", "SCHEDULED"}};
  if (expression.empty()) crawler.erase("Schedule");
}

/// Takes over the members that the request has.
void Apply(ApiCall& call, Json& crawler) {
  CheckMembers(call.request, "Role DatabaseName Description Schedule TablePrefix Configuration");
  crawler.update(Picked(call.request,
                        "Name Role DatabaseName Description Targets Classifiers TablePrefix "
                        "LineageConfiguration LakeFormationConfiguration Configuration "
                        "CrawlerSecurityConfiguration"));
  crawler.update(Picked(call.request, "SchemaChangePolicy RecrawlPolicy"), /*merge_objects=*/true);
  if (call.request.contains("Schedule")) Reschedule(call.request["Schedule"], crawler);
  crawler["LastUpdated"] = NowSeconds();
  crawler["Version"] = crawler.value("Version", 0) + 1;
  CrawlSpec::From(crawler);
  for (const std::string name : RequiredList(crawler, "Classifiers", 100))
    call.Defined("classifier").Get(name);
}

/// Its latest crawls that have ended, newest first. Those of an earlier crawler of its name are
/// not.
std::vector<RunRecord> PastCrawls(ApiCall& call, const Json& crawler, int64_t most) {
  std::vector<RunRecord> runs = call.runs().List("crawler", crawler["Name"], most + 1);
  std::erase_if(runs, [&](const RunRecord& run) {
    return run.is_live() || EpochSeconds(run.stamp.started_micros) < crawler["CreationTime"];
  });
  return runs;
}

Json LogOf(const RunRecord& run) {
  Json members = {{"StartTime", EpochSeconds(run.stamp.started_micros)},
                  {"LogGroup", kCrawlerLogGroup},
                  {"LogStream", run.stamp.id}};
  if (!run.error.empty()) members["ErrorMessage"] = run.error;
  return members;
}

Json Presented(ApiCall& call, Json crawler) {
  crawler["State"] = "READY";
  crawler["CrawlElapsedTime"] = 0;
  for (const RunRecord& run : call.queue().Live("crawler", crawler["Name"])) {
    crawler["State"] = run.state == "STOPPING" ? "STOPPING" : "RUNNING";
    crawler["CrawlElapsedTime"] = (NowMicros() - run.stamp.started_micros) / 1000;
  }
  if (const std::vector<RunRecord> past = PastCrawls(call, crawler, 1); !past.empty()) {
    crawler["LastCrawl"] = LogOf(past[0]);
    crawler["LastCrawl"]["Status"] = CrawlStatus(past[0]);
  }
  return crawler;
}

Json CreateCrawler(ApiCall& call) {
  Json crawler = {
      {"CreationTime", NowSeconds()},
      {"Classifiers", Json::array()},
      {"RecrawlPolicy", {{"RecrawlBehavior", "CRAWL_EVERYTHING"}}},
      {"SchemaChangePolicy",
       {{"UpdateBehavior", "UPDATE_IN_DATABASE"}, {"DeleteBehavior", "DEPRECATE_IN_DATABASE"}}}};
  Apply(call, crawler);
  CreateTagged(call, "crawler", crawler);
  StoreCrawler(call, crawler);
  return Json::object();
}

Json GetCrawler(ApiCall& call) { return {{"Crawler", Presented(call, Load(call))}}; }

Json UpdateCrawler(ApiCall& call) {
  Json crawler = LoadIdle(call);
  Apply(call, crawler);
  StoreCrawler(call, crawler);
  return Json::object();
}

Json DeleteCrawler(ApiCall& call) {
  LoadIdle(call);
  SetSchedule(call.transaction(), "crawler", call.Name(), "");
  call.Defined("crawler").Delete(call.Name());
  return Json::object();
}

Json StartCrawler(ApiCall& call) {
  call.queue().StartCrawl(call.Name(), Json::object());
  return Json::object();
}

Json StopCrawler(ApiCall& call) {
  Load(call);
  const std::vector<RunRecord> live = call.queue().Live("crawler", call.Name());
  if (live.empty())
    throw NamedError("CrawlerNotRunningException",
                     Conflict("The crawler {} is not running", call.Name()));
  call.queue().Stop(live[0]);
  return Json::object();
}

Json UpdateCrawlerSchedule(ApiCall& call) {
  Json crawler = Load(call, "CrawlerName");
  Reschedule(call.request.value("Schedule", ""), crawler);
  StoreCrawler(call, crawler);
  return Json::object();
}

Json SwitchSchedule(bool on, ApiCall& call) {
  Json crawler = Load(call, "CrawlerName");
  if (!crawler.contains("Schedule"))
    throw NamedError(on ? "NoScheduleException" : "SchedulerNotRunningException",
                     Conflict("The crawler has no schedule"));
  const Json state = on ? "SCHEDULED" : "NOT_SCHEDULED";
  if (std::exchange(crawler["Schedule"]["State"], state) == state) {
    throw NamedError(on ? "SchedulerRunningException" : "SchedulerNotRunningException",
                     Conflict("The schedule is {} already", on ? "on" : "off"));
  }
  StoreCrawler(call, crawler);
  return Json::object();
}

Json MetricsOf(ApiCall& call, const Json& crawler) {
  Json metrics = {{"CrawlerName", crawler["Name"]},
                  {"TimeLeftSeconds", 0.0},
                  {"StillEstimating", false},
                  {"LastRuntimeSeconds", 0.0},
                  {"MedianRuntimeSeconds", 0.0},
                  {"TablesCreated", 0},
                  {"TablesUpdated", 0},
                  {"TablesDeleted", 0}};
  const std::vector<RunRecord> past = PastCrawls(call, crawler, 100);
  if (past.empty()) return metrics;
  std::vector<double> seconds;
  seconds.reserve(past.size());
  for (const RunRecord& run : past)
    seconds.push_back(
        EpochSeconds(std::max<int64_t>(0, run.ended_micros - run.stamp.started_micros)));
  metrics["LastRuntimeSeconds"] = seconds[0];
  std::ranges::sort(seconds);
  metrics["MedianRuntimeSeconds"] = seconds[seconds.size() / 2];
  metrics.update(ParseRequest(past[0].report));
  return metrics;
}

Json GetCrawlerMetrics(ApiCall& call) {
  const std::vector<std::string> names = call.request.value("CrawlerNameList", Json::array());
  Page page(call.request, 1000);
  call.Defined("crawler").Visit(page.after(), [&](const std::string& name, const Json& crawler) {
    return (!names.empty() && std::ranges::count(names, name) == 0) ||
           page.Add(name, MetricsOf(call, crawler));
  });
  return page.Reply("CrawlerMetricsList");
}

Json ListCrawls(ApiCall& call) {
  if (!call.request.value("Filters", Json::array()).empty())
    throw Unsupported("Filters are not supported");
  return RunsPage(call, "crawler", Load(call, "CrawlerName")["Name"], 1000, "Crawls",
                  [](const RunRecord& run) {
                    Json crawl = LogOf(run);
                    crawl["CrawlId"] = run.stamp.id;
                    crawl["State"] = run.is_live()              ? "RUNNING"
                                     : run.state == "SUCCEEDED" ? "COMPLETED"
                                                                : run.state;
                    if (run.ended_micros > 0) crawl["EndTime"] = EpochSeconds(run.ended_micros);
                    return crawl;
                  });
}

}  // namespace

Operations CrawlerOperations() {
  Operations operations = {{"CreateCrawler", CreateCrawler},
                           {"GetCrawler", GetCrawler},
                           {"UpdateCrawler", UpdateCrawler},
                           {"DeleteCrawler", DeleteCrawler},
                           {"StartCrawler", StartCrawler},
                           {"StopCrawler", StopCrawler},
                           {"UpdateCrawlerSchedule", UpdateCrawlerSchedule},
                           {"StartCrawlerSchedule", std::bind_front(SwitchSchedule, true)},
                           {"StopCrawlerSchedule", std::bind_front(SwitchSchedule, false)},
                           {"GetCrawlerMetrics", GetCrawlerMetrics},
                           {"ListCrawls", ListCrawls}};
  AddListings("Crawler", 1000, Presented, operations);
  return operations;
}

}  // namespace mastic

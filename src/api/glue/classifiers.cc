#include "api/operations.h"
#include "crawler/crawl_spec.h"

namespace mastic {
namespace {

/// A classifier is an object with one member, which is named for its format.
Json Put(bool is_new, ApiCall& call) {
  if (call.request.contains("GrokClassifier"))
    throw Unsupported("Grok classifiers are not supported");
  const Json given = Picked(call.request, "CsvClassifier JsonClassifier XMLClassifier");
  if (given.size() != 1)
    throw BadInput("Give one of CsvClassifier, JsonClassifier and XMLClassifier");
  const std::string name = RequiredName(given.front(), "Name");
  Definitions classifiers = call.Defined("classifier");
  Json classifier = is_new ? given : classifiers.Get(name);
  classifier.update(given, /*merge_objects=*/true);
  if (classifier.size() != 1) throw BadInput("The classifier {} is for another format", name);
  Json& settings = classifier.front();
  settings.emplace("CreationTime", settings["LastUpdated"] = NowSeconds());
  settings["Version"] = settings.value("Version", 0) + 1;
  FormatHints().Add(classifier);
  is_new ? classifiers.Create(name, classifier) : classifiers.Put(name, classifier);
  return Json::object();
}

Json GetClassifier(ApiCall& call) {
  return {{"Classifier", call.Defined("classifier").Get(call.Name())}};
}

Json GetClassifiers(ApiCall& call) {
  Page page(call.request, 1000);
  call.Defined("classifier").Visit(page.after(), std::bind_front(&Page::Add, &page));
  return page.Reply("Classifiers");
}

Json DeleteClassifier(ApiCall& call) {
  call.Defined("classifier").Get(call.Name());
  call.Defined("classifier").Delete(call.Name());
  return Json::object();
}

}  // namespace

Operations ClassifierOperations() {
  return {{"CreateClassifier", std::bind_front(Put, true)},
          {"UpdateClassifier", std::bind_front(Put, false)},
          {"GetClassifier", GetClassifier},
          {"GetClassifiers", GetClassifiers},
          {"DeleteClassifier", DeleteClassifier}};
}

}  // namespace mastic

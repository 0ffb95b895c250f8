#include "api/api.h"
#include "base/text.h"
#include "cli/commands.h"
#include "state/request.h"

namespace mastic {
namespace {

void CallOperation(const Invocation& call) {
  if (!call.Has("OPERATION")) return fmt::print("{}\n", Join(ApiOperations(call["SERVICE"]), "\n"));
  const ApiReply reply =
      CallApi(call.workspace(), call["SERVICE"], call["OPERATION"], call.TextOrInput("JSON"));
  const Json body = Json::parse(reply.body);
  if (reply.status != 200)
    throw BadInput("{}: {}", body.value("__type", ""), body.value("Message", ""));
  fmt::print("{}\n", body.dump(2));
}

}  // namespace

Command ApiCommand() {
  return {"api",
          "Call an operation of the Glue or Athena API, and print the reply as JSON",
          {{"SERVICE", "glue, athena, logs or mastic", Parameter::kRequired},
           {"OPERATION", "Such as GetTable; leave it out to list them"},
           {"JSON", "The request, or - to read it from standard input"}},
          CallOperation};
}

}  // namespace mastic

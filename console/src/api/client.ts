import { AwsV4Signer } from "aws4fetch";
import { forgetKey, secretKey } from "./login";
import type { Operation, Paged, Replies } from "./operations";

const TARGETS: Record<string, string> = {
  glue: "AWSGlue",
  athena: "AmazonAthena",
  logs: "Logs_20140328",
  mastic: "Mastic",
};

export class ApiError extends Error {
  constructor(
    readonly type: string,
    message: string,
  ) {
    super(message);
  }
}

export function isNotFound(error: Error | null): boolean {
  return error instanceof ApiError && error.type.endsWith("NotFoundException");
}

/** Sends a signed request, as any other client of the API does. */
export async function call<O extends Operation>(
  operation: O,
  request: object = {},
  signal?: AbortSignal,
): Promise<Replies[O]> {
  const [service = "", name] = operation.split(".");
  const key = secretKey.get() ?? "";
  const { url, ...signed } = await new AwsV4Signer({
    url: `${location.origin}/`,
    headers: {
      "Content-Type": "application/x-amz-json-1.1",
      "X-Amz-Target": `${TARGETS[service]}.${name}`,
    },
    body: JSON.stringify(request),
    // The ID changes with the key, so an old link is told apart from a wrong clock.
    accessKeyId: key.split(".")[0] ?? "",
    secretAccessKey: key,
    service,
    region: "us-east-1",
  }).sign();
  const response = await fetch(url, { ...signed, signal }).catch(() => {
    throw new Error("The server does not answer. Check that mastic serve is running.");
  });
  const reply: unknown = await response.json();
  if (response.ok) return reply as Replies[O];
  const { __type, Message } = reply as { __type: string; Message: string };
  if (__type === "UnrecognizedClientException" && key === secretKey.get()) forgetKey();
  throw new ApiError(__type, Message);
}

/** Follows NextToken to the end. */
export async function callAll<O extends Operation>(
  operation: O,
  request: object = {},
): Promise<Replies[O][]> {
  const pages: Replies[O][] = [];
  let NextToken: string | undefined;
  do {
    const page = await call(operation, { ...request, NextToken });
    pages.push(page);
    NextToken = (page as Paged).NextToken;
  } while (NextToken);
  return pages;
}

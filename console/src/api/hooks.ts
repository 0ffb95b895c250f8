import {
  keepPreviousData,
  QueryClient,
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useState } from "react";
import { call, callAll } from "./client";
import type { Operation, Paged, Replies } from "./operations";

export const queryClient = new QueryClient({
  // The server is often on this machine, so the browser's being offline means nothing.
  defaultOptions: {
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

type Options<Reply> = Omit<UseQueryOptions<Reply>, "queryKey" | "queryFn">;

export function useApi<O extends Operation>(
  operation: O,
  request: object = {},
  options: Options<Replies[O]> = {},
): UseQueryResult<Replies[O]> {
  return useQuery({
    queryKey: [operation, request],
    queryFn: ({ signal }) => call(operation, request, signal),
    ...options,
  });
}

/** The options of a query for the items of all pages. */
export function wholeList<O extends Operation, Item>(
  operation: O,
  request: object,
  itemsOf: (page: Replies[O]) => Item[],
): UseQueryOptions<Item[]> {
  return {
    queryKey: [operation, request, "all"],
    queryFn: async () => (await callAll(operation, request)).flatMap(itemsOf),
  };
}

export interface Paging {
  /** From 0. */
  page: number;
  next?: () => void;
  previous?: () => void;
}

/** One page of a listing at a time. Another request starts at the first again. */
export function usePages<O extends Operation>(
  operation: O,
  request: object,
  options: Options<Replies[O]> = {},
): [UseQueryResult<Replies[O]>, Paging] {
  const listing = JSON.stringify(request);
  const [trail, setTrail] = useState({ listing, tokens: [] as string[] });
  const tokens = trail.listing === listing ? trail.tokens : [];
  const query = useApi(
    operation,
    { ...request, NextToken: tokens.at(-1) },
    { ...(tokens.length > 0 && { placeholderData: keepPreviousData }), ...options },
  );
  const token = (query.data as Paged | undefined)?.NextToken;
  const goTo = (to: string[]) => () => {
    if (!query.isPlaceholderData) setTrail({ listing, tokens: to });
  };
  return [
    query,
    {
      page: tokens.length,
      next: token ? goTo([...tokens, token]) : undefined,
      previous: tokens.length > 0 ? goTo(tokens.slice(0, -1)) : undefined,
    },
  ];
}

/** A change, after which whatever is shown is loaded again. */
export function useAction<Argument = void>(
  act: (argument: Argument) => Promise<unknown>,
): UseMutationResult<unknown, Error, Argument> {
  return useMutation({ mutationFn: act, onSettled: () => void queryClient.invalidateQueries() });
}

import {
  keepPreviousData,
  QueryClient,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { authorised } from "./session";
import { ApiError, type Operation, post, send } from "./transport";

export { graphql } from "../generated";
export { useViewer } from "./session";
export { ApiError } from "./transport";

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server may be on this machine, so being offline says nothing.
    queries: {
      networkMode: "always",
      staleTime: 15_000,
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.code === "NETWORK",
    },
    mutations: { networkMode: "always" },
  },
});

/** Throws an `ApiError` for a fault, and for the first of a payload's `userErrors`. */
export function request<Data, Variables>(operation: Operation<Data, Variables>, variables?: Variables): Promise<Data> {
  return authorised((token) => send(token, operation, variables));
}

/** Returns the upload's id. */
export async function upload(courseId: string, file: File): Promise<string> {
  const path = `files?${new URLSearchParams({ courseId, name: file.name })}`;
  return (await authorised((token) => post<{ id: string }>(path, token, "application/octet-stream", file))).id;
}

/** Loads again all that is on the screen. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries();
}

interface DataOptions<Data> {
  enabled?: boolean;
  /** Shows the last result while the one for new variables loads. */
  keepPrevious?: boolean;
  /** Loads again every two seconds while this holds. */
  pollWhile?(data: Data): boolean;
}

export function useData<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables?: NoInfer<Variables>,
  { enabled, keepPrevious, pollWhile }: DataOptions<NoInfer<Data>> = {},
): UseQueryResult<Data> {
  return useQuery({
    queryKey: [operation.toString(), variables],
    queryFn: () => request(operation, variables),
    enabled,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchInterval: ({ state }) => (state.data && pollWhile?.(state.data) ? 2000 : false),
  });
}

/** A change of any number of steps. What is on the screen has been loaded again by the time that it ends. */
export function useTask<Result, Input = void>(
  task: (input: Input) => Promise<Result>,
  onDone?: (result: Result, input: Input) => void,
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: task,
    onSuccess: (result, input) => {
      onDone?.(result, input);
      return refresh();
    },
  });
}

export function useAction<Data, Variables>(
  operation: Operation<Data, Variables>,
  onDone?: (data: Data, variables: Variables) => void,
): UseMutationResult<Data, Error, Variables> {
  return useTask((variables: Variables) => request(operation, variables), onDone);
}

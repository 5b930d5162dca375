import { createClient } from "graphql-ws";
import { useEffect, useState } from "react";
import type { JobStateFragment } from "../generated/graphql";
import { graphql, refresh, request } from "./index";
import { currentToken } from "./session";
import { ApiError, authorization } from "./transport";

graphql(`
  fragment JobState on Job {
    id
    kind
    status
    progress
    step
    error {
      code
      message
    }
  }
`);
const Progress = graphql(`
  subscription JobProgress($id: ID!) {
    jobProgress(id: $id) {
      ...JobState
    }
  }
`);
const Poll = graphql(`
  query JobNow($id: ID!) {
    job(id: $id) {
      ...JobState
    }
  }
`);

export type Job = JobStateFragment;

export const sockets = createClient({
  url: new URL("graphql", location.href).href.replace(/^http/, "ws"),
  connectionParams: () => authorization(currentToken()),
  retryAttempts: 0,
});

export function hasEnded({ status }: Pick<Job, "status">): boolean {
  return status === "SUCCEEDED" || status === "FAILED";
}

/** Reports each change until the job ends. Behind a proxy that lets no WebSocket through, it asks once a second. */
async function follow(id: string, onChange: (job: Job) => void, signal?: AbortSignal): Promise<Job | null> {
  let job: Job | null = null;
  try {
    const changes = sockets.iterate<{ jobProgress: Job }>({ query: Progress.toString(), variables: { id } });
    signal?.addEventListener("abort", () => void changes.return?.());
    for await (const { data } of changes) if (data) onChange((job = data.jobProgress));
  } catch {
    // The loop below takes over.
  }
  while (!signal?.aborted && !(job && hasEnded(job))) {
    job = (await request(Poll, { id })).job ?? null;
    if (!job) return null;
    onChange(job);
    if (!hasEnded(job)) await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  return job;
}

/** Waits for a job, and throws its error if it fails. */
export async function jobDone(id: string, onChange: (job: Job) => void = () => {}): Promise<void> {
  const error = (await follow(id, onChange))?.error;
  if (error) throw new ApiError(error.code, error.message);
}

/** The job as it moves on. When it ends, all that is on the screen is loaded again. */
export function useLiveJob(known: Job): Job {
  const [live, setLive] = useState(known);
  const { id } = known;
  const ended = hasEnded(known);
  useEffect(() => {
    if (ended) return;
    const stop = new AbortController();
    const finish = (): unknown => stop.signal.aborted || refresh();
    follow(id, setLive, stop.signal).then(finish, finish);
    return () => stop.abort();
  }, [id, ended]);
  return ended || live.id !== id ? known : live;
}

import { type Job, useLiveJob } from "../api/jobs";
import { labelOf, percent } from "../i18n";
import { jobKinds } from "../i18n/words";
import { Note, Progress, ServerText } from "./states";

/** Follows a job live, given its `...JobState`. */
export function JobProgress({ job }: { job: Job }) {
  const { kind, status, progress, error } = useLiveJob(job);
  const label = labelOf(jobKinds, kind);
  if (error)
    return (
      <Note tone="bad">
        <ServerText>{error.message}</ServerText>
      </Note>
    );
  if (status === "SUCCEEDED") return null;
  return (
    <div className="job">
      <span role="status">{label}</span>
      <Progress label={label} value={status === "QUEUED" ? undefined : progress} />
      {status === "RUNNING" && <span className="muted">{percent(progress)}</span>}
    </div>
  );
}

import { Navigate } from "react-router";
import { graphql, useData, useViewer } from "../api";
import { Loaded, NotFound } from "../components";
import { texts } from "../i18n";
import { privacyWords } from "../pages/privacy/words";
import { Frame } from "./frame";

const t = texts({
  tokens: ["Tokens", "Tokens"],
  models: ["Models", "Modelle"],
  jobs: ["Jobs", "Aufträge"],
  data: ["Export and erasure", "Export und Löschung"],
  courses: ["Courses", "Kurse"],
  platforms: ["Platforms", "Plattformen"],
});

const OwnCourse = graphql(`
  query OwnCourse {
    courses(first: 1) {
      nodes {
        id
      }
    }
  }
`);

export function AdminFrame() {
  const { kind, can } = useViewer();
  if (!can("QUESTIONS_READ")) return <Navigate to="/my" replace />;
  if (kind !== "ADMIN") return <ToOwnCourse />;
  return (
    <Frame
      tabs={[
        { to: "/", label: t.courses, end: true },
        can("ADMINISTER") && { to: "/platforms", label: t.platforms },
        { to: "/tokens", label: t.tokens },
        { to: "/models", label: t.models },
        { to: "/jobs", label: t.jobs },
        { to: "/data", label: t.data },
        { to: "/privacy", label: privacyWords.privacy },
        { to: "/explorer", label: "API" },
      ]}
    />
  );
}

/** A member reaches one course, so they have no list to choose from. */
function ToOwnCourse() {
  return (
    <Frame>
      <Loaded query={useData(OwnCourse)}>
        {({ courses: { nodes } }) => (nodes[0] ? <Navigate to={`/courses/${nodes[0].id}`} replace /> : <NotFound />)}
      </Loaded>
    </Frame>
  );
}

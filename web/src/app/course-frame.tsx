import { Outlet, useParams } from "react-router";
import { graphql, useData, useViewer } from "../api";
import { Badge, Loaded, NotFound, Page } from "../components";
import { JobProgress } from "../components/job-progress";
import { texts } from "../i18n";
import { useActivityTabs } from "../lti/tabs";
import { privacyWords } from "../pages/privacy/words";
import { CourseContext } from "./course";
import { Frame } from "./frame";

const t = texts({
  questions: ["Questions", "Fragen"],
  overview: ["Overview", "Überblick"],
  marking: ["Marking", "Bewerten"],
  reviews: ["Reviews", "Überprüfungen"],
  build: ["Build a test", "Test erstellen"],
  students: ["Students", "Studierende"],
  material: ["Material", "Material"],
  settings: ["Settings", "Einstellungen"],
  import: ["Import", "Import"],
  simulated: ["Simulated class", "Simulierter Kurs"],
  nothing: [
    "There is nothing for you on this page. Open an activity from your course instead.",
    "Auf dieser Seite gibt es nichts für Sie. Öffnen Sie stattdessen eine Aktivität in Ihrem Kurs.",
  ],
});

const CourseFrameDocument = graphql(`
  query CourseFrame($id: ID!, $staff: Boolean!, $marker: Boolean!) {
    course(id: $id) {
      id
      name
      simulated
      levelCuts
      lms {
        product
      }
      calibration @include(if: $staff) {
        scales {
          name
          population {
            mean
            sd
          }
        }
      }
      reviewRequests(first: 0) @include(if: $marker) {
        totalCount
      }
      waitingReviews: reviewRequests(first: 0, answered: false) @include(if: $marker) {
        totalCount
      }
      jobs(statuses: [QUEUED, RUNNING], first: 5) @include(if: $staff) {
        nodes {
          ...JobState
        }
      }
    }
  }
`);

export function CourseFrame() {
  const id = useParams().courseId!;
  const { can } = useViewer();
  const staff = can("QUESTIONS_READ");
  const query = useData(CourseFrameDocument, { id, staff, marker: can("MARK") });
  const course = query.data?.course;
  const jobs = course?.jobs?.nodes ?? [];
  const job = jobs.find(({ status }) => status === "RUNNING") ?? jobs.at(-1);
  const path = `/courses/${id}`;
  const waiting = course?.waitingReviews?.totalCount;
  const tabs = [
    { to: path, label: t.overview, end: true },
    { to: `${path}/questions`, label: t.questions },
    can("MARK") && { to: `${path}/marking`, label: t.marking },
    !!course?.reviewRequests?.totalCount && {
      to: `${path}/reviews`,
      label: waiting ? `${t.reviews} (${waiting})` : t.reviews,
    },
    { to: `${path}/build`, label: t.build },
    ...useActivityTabs(path, Boolean(course?.lms)),
    can("STUDENTS_READ") && { to: `${path}/students`, label: t.students },
    { to: `${path}/material`, label: t.material },
    can("QUESTIONS_IMPORT") && { to: `${path}/import`, label: t.import },
    can("COURSE_MANAGE") && { to: `${path}/settings`, label: t.settings },
    { to: `${path}/privacy`, label: privacyWords.privacy },
  ];
  return (
    <Frame
      heading={
        course && (
          <>
            <strong>{course.name}</strong>
            {course.simulated && <Badge tone="accent">{t.simulated}</Badge>}
          </>
        )
      }
      status={job && <JobProgress job={job} />}
      tabs={staff && course !== null ? tabs : undefined}
    >
      <Loaded query={query}>
        {({ course }) => {
          if (!course) return <NotFound />;
          if (!staff) return <Page title={course.name} lead={t.nothing} narrow />;
          return (
            <CourseContext value={{ ...course, path }}>
              <Outlet />
            </CourseContext>
          );
        }}
      </Loaded>
    </Frame>
  );
}

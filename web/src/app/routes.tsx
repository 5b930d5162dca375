import { type ComponentType, lazy, type ReactElement } from "react";
import { type RouteObject } from "react-router";
import { NotFound } from "../components";
import { AdminFrame } from "./admin-frame";
import { CourseFrame } from "./course-frame";
import { BareFrame, Frame } from "./frame";
import { SignedIn } from "./signed-in";

/** A page is the default export of its file, which is fetched when it is first shown. */
function page(load: () => Promise<{ default: ComponentType }>): ReactElement {
  const Page = lazy(load);
  return <Page />;
}

const privacy = page(() => import("../pages/privacy/privacy"));

const course: RouteObject[] = [
  { index: true, element: page(() => import("../pages/overview/overview")) },
  { path: "statistics", element: page(() => import("../pages/overview/statistics")) },

  { path: "questions", element: page(() => import("../pages/questions/questions")) },
  { path: "questions/new", element: page(() => import("../pages/editor/editor")) },
  { path: "questions/:id", element: page(() => import("../pages/question/question")) },
  { path: "questions/:id/edit", element: page(() => import("../pages/editor/editor")) },
  { path: "marking", element: page(() => import("../pages/marking/quizzes")) },
  { path: "marking/:quizId", element: page(() => import("../pages/privacy/by-hand")) },
  { path: "build", element: page(() => import("../pages/tests/builder")) },
  { path: "students", element: page(() => import("../pages/students/students")) },
  { path: "material", element: page(() => import("../pages/course/materials")) },
  { path: "settings", element: page(() => import("../pages/course/settings")) },
  { path: "privacy", element: privacy },
  { path: "reviews", element: page(() => import("../pages/privacy/reviews")) },
  { path: "import", element: page(() => import("../pages/import/import")) },
  { path: "activities", element: page(() => import("../lti/activities")) },
  { path: "activities/:activityId", element: page(() => import("../lti/activity")) },
  { path: "activities/:activityId/attempts/:attemptId", element: page(() => import("../lti/submission")) },
  { path: "link/:ticket", element: page(() => import("../lti/link")) },
];

const admin: RouteObject[] = [
  { index: true, element: page(() => import("../pages/admin/courses")) },
  { path: "tokens", element: page(() => import("../pages/admin/tokens")) },
  { path: "models", element: page(() => import("../pages/admin/models")) },
  { path: "jobs", element: page(() => import("../pages/admin/jobs")) },
  { path: "data", element: page(() => import("../pages/admin/course-data")) },
  { path: "privacy", element: privacy },
  { path: "platforms", element: page(() => import("../lti/platforms")) },
];

/** Pages with no navigation around them. */
const bare: RouteObject[] = [
  { path: "my", element: page(() => import("../lti/my-activities")) },
  { path: "my/privacy", element: privacy },
  { path: "my/:activityId", element: page(() => import("../lti/my-activity")) },
  { path: "*", element: <NotFound /> },
];

export const routes: RouteObject[] = [
  {
    element: <SignedIn />,
    children: [
      { path: "courses/:courseId", element: <CourseFrame />, children: course },
      { element: <AdminFrame />, children: admin },
      {
        element: <Frame />,
        children: [{ path: "explorer", element: page(() => import("../pages/explorer/explorer")) }],
      },
      { element: <BareFrame />, children: bare },
    ],
  },
];

import { type ComponentType, lazy, type ReactElement } from "react";
import { Navigate, type RouteObject } from "react-router";
import { NotFound } from "../components";
import { AdminFrame } from "./admin-frame";
import { CourseFrame } from "./course-frame";
import { BareFrame } from "./frame";
import { SignedIn } from "./signed-in";

/** A page is the default export of its file, which is fetched when it is first shown. */
function page(load: () => Promise<{ default: ComponentType }>): ReactElement {
  const Page = lazy(load);
  return <Page />;
}

const course: RouteObject[] = [
  { index: true, element: <Navigate to="questions" replace /> },
  { path: "questions", element: page(() => import("../pages/questions/questions")) },
  { path: "import", element: page(() => import("../pages/import/import")) },
  { path: "activities", element: page(() => import("../lti/activities")) },
  { path: "activities/:activityId", element: page(() => import("../lti/activity")) },
  { path: "activities/:activityId/attempts/:attemptId", element: page(() => import("../lti/submission")) },
  { path: "link/:ticket", element: page(() => import("../lti/link")) },
];

const admin: RouteObject[] = [
  { index: true, element: page(() => import("../pages/admin/courses")) },
  { path: "platforms", element: page(() => import("../lti/platforms")) },
];

/** Pages with no navigation around them. */
const bare: RouteObject[] = [
  { path: "my", element: page(() => import("../lti/my-activities")) },
  { path: "my/:activityId", element: page(() => import("../lti/my-activity")) },
  { path: "*", element: <NotFound /> },
];

export const routes: RouteObject[] = [
  {
    element: <SignedIn />,
    children: [
      { path: "courses/:courseId", element: <CourseFrame />, children: course },
      { element: <AdminFrame />, children: admin },
      { element: <BareFrame />, children: bare },
    ],
  },
];

import { useState } from "react";
import { Outlet } from "react-router";
import { useTask } from "../api";
import { session } from "../api/session";
import { signIn } from "../api/sign-in";
import { useStore } from "../api/store";
import { Button, Card, Dialog, ErrorNote, Field, Form, Loading, Note, Page } from "../components";
import { texts } from "../i18n";
import { Frame } from "./frame";

const t = texts({
  title: ["Sign in", "Anmelden"],
  lead: ["Itemwise has no passwords.", "Itemwise kommt ohne Passwörter aus."],
  members: ["Instructors and students", "Lehrende und Studierende"],
  membersHow: [
    "Open Itemwise from your course in Moodle or Canvas. That signs you in.",
    "Öffnen Sie Itemwise aus Ihrem Kurs in Moodle oder Canvas. Damit sind Sie angemeldet.",
  ],
  admin: ["The admin", "Administration"],
  link: ["Sign-in link", "Anmeldelink"],
  linkHow: ["Run “itemwise login” on the server to get one.", "Sie erhalten ihn auf dem Server mit „itemwise login“."],
  expired: ["Your sign-in has expired", "Ihre Anmeldung ist abgelaufen"],
  kept: ["What you typed is still here.", "Ihre Eingaben sind noch da."],
  carryOn: ["Sign in again, and you carry on where you were.", "Melden Sie sich neu an, dann geht es hier weiter."],
  relaunch: [
    "Open Itemwise again from your course, in this tab, and return to this page.",
    "Öffnen Sie Itemwise in diesem Tab erneut aus Ihrem Kurs und kehren Sie zu dieser Seite zurück.",
  ],
});

/** Shows the routes inside it to whoever is signed in, and the way in to everyone else. */
export function SignedIn() {
  const state = useStore(session);
  if (state.status === "opening")
    return (
      <main>
        <Loading />
      </main>
    );
  if (state.status === "signed-out") return <SignInPage error={state.error} />;
  return (
    <>
      {state.status === "expired" && <Expired admin={state.viewer.kind === "ADMIN"} />}
      <Outlet />
    </>
  );
}

function SignInPage({ error }: { error?: Error }) {
  return (
    <Frame>
      <Page title={t.title} lead={t.lead} narrow>
        <ErrorNote error={error} />
        <Card title={t.members}>
          <p>{t.membersHow}</p>
        </Card>
        <Card title={t.admin}>
          <LinkForm />
        </Card>
      </Page>
    </Frame>
  );
}

function Expired({ admin }: { admin: boolean }) {
  const [open, setOpen] = useState(true);
  if (!open) {
    return (
      <aside className="expired">
        <Note tone="warn" action={<Button onClick={() => setOpen(true)}>{t.title}</Button>}>
          {t.expired}
        </Note>
      </aside>
    );
  }
  return (
    <Dialog title={t.expired} onClose={() => setOpen(false)}>
      <p>
        {t.kept} {admin ? t.carryOn : t.relaunch}
      </p>
      {admin && <LinkForm />}
    </Dialog>
  );
}

function LinkForm() {
  const [link, setLink] = useState("");
  const task = useTask(signIn);
  return (
    <Form onSubmit={() => task.mutate(link)}>
      <Field label={t.link} hint={t.linkHow}>
        <input required autoComplete="off" value={link} onChange={(event) => setLink(event.target.value)} />
      </Field>
      <ErrorNote error={task.error} />
      <div className="row">
        <Button type="submit" kind="primary" busy={task.isPending}>
          {t.title}
        </Button>
      </div>
    </Form>
  );
}

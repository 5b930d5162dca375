import { Plug } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useData } from "../api";
import {
  Badge,
  Button,
  Card,
  Checkbox,
  CopyField,
  Empty,
  ErrorNote,
  Facts,
  Field,
  FormDialog,
  Loaded,
  More,
  Note,
  Page,
  Pager,
  toast,
  usePaging,
} from "../components";
import type { PlatformsQuery } from "../generated/graphql";
import { count, texts } from "../i18n";
import { words } from "../i18n/words";
import { RegisterByHand } from "./register-by-hand";

const t = texts({
  title: ["Platforms", "Plattformen"],
  lead: [
    "The Moodle and Canvas sites from which Itemwise can be opened.",
    "Die Moodle- und Canvas-Instanzen, aus denen sich Itemwise öffnen lässt.",
  ],
  none: ["No LMS is registered yet", "Noch kein LMS registriert"],
  register: ["Register an LMS", "Ein LMS registrieren"],
  personalData: [
    "Ask for names and emails, which join students to imported reports",
    "Namen und E-Mail-Adressen anfordern, um Studierende importierten Berichten zuzuordnen",
  ],
  only: ["Address of the LMS (optional)", "Adresse des LMS (optional)"],
  onlyHint: [
    "Only that LMS can then use the link. Give it for an LMS that has no public address.",
    "Dann kann nur dieses LMS den Link verwenden. Nötig für ein LMS ohne öffentliche Adresse.",
  ],
  makeLink: ["Make a registration link", "Registrierungslink erzeugen"],
  link: [
    "Registration link, good for one use within a week",
    "Registrierungslink, einmal innerhalb einer Woche gültig",
  ],
  moodle: [
    "Site administration, Plugins, External tool, Manage tools. Paste the link, and click “Add LTI Advantage”.",
    "Website-Administration, Plugins, Externes Tool, Tools verwalten. Link einfügen und „LTI Advantage hinzufügen“ wählen.",
  ],
  canvas: [
    "Admin, Developer Keys, + Developer Key, + LTI Registration. Paste the link.",
    "Administrator, Entwicklerschlüssel, + Entwicklerschlüssel, + LTI-Registrierung. Link einfügen.",
  ],
  insecure: [
    "This address is not https. Beyond a trial on one machine, set ITEMWISE_URL to a public https address first.",
    "Diese Adresse ist nicht https. Setzen Sie ITEMWISE_URL auf eine öffentliche https-Adresse, wenn es mehr als ein lokaler Test ist.",
  ],
  byHand: ["Register by hand, or with Canvas's JSON", "Von Hand oder per Canvas-JSON registrieren"],
  issuer: ["Issuer", "Aussteller"],
  clientId: ["Client id", "Client-ID"],
  deployments: ["Deployments", "Bereitstellungen"],
  firstDeployment: ["The first that launches", "Die erste, die startet"],
  sites: ["Schools", "Einrichtungen"],
  courses: [(n: number) => count(n, "course", "courses"), (n) => count(n, "Kurs", "Kurse")],
  pending: [
    (id: string) => `A launch from the unknown deployment ${id} was refused.`,
    (id) => `Ein Start aus der unbekannten Bereitstellung ${id} wurde abgelehnt.`,
  ],
  allow: ["Allow it", "Zulassen"],
  disabled: ["Disabled", "Deaktiviert"],
  disable: ["Disable", "Deaktivieren"],
  enable: ["Enable", "Aktivieren"],
  removeWhat: [
    "Its courses stay, but no launch reaches them again, even after a new registration. To pause it, disable it instead.",
    "Die Kurse bleiben, sind aber auch nach einer neuen Registrierung nicht mehr aus dem LMS erreichbar. Zum Pausieren deaktivieren Sie die Plattform.",
  ],
  rotate: ["Replace the signing key", "Signaturschlüssel ersetzen"],
  rotateWhat: [
    "Every LMS fetches the new key itself. The old one stays valid for a week.",
    "Jedes LMS holt den neuen Schlüssel selbst. Der alte gilt noch eine Woche.",
  ],
  revoke: ["Withdraw the old key at once", "Den alten Schlüssel sofort zurückziehen"],
  rotated: ["The key is replaced.", "Der Schlüssel ist ersetzt."],
});

const Platforms = graphql(`
  query Platforms($first: Int!, $after: String) {
    platforms(first: $first, after: $after) {
      totalCount
      pageInfo {
        hasNextPage
        endCursor
      }
      nodes {
        id
        name
        issuer
        clientId
        enabled
        deploymentIds
        pendingDeploymentIds
        sites {
          nodes {
            name
            courseCount
          }
        }
      }
    }
  }
`);
const MakeLink = graphql(`
  mutation RegistrationLinkCreate($personalData: Boolean!, $url: String) {
    registrationLinkCreate(input: { personalData: $personalData, url: $url }) {
      url
    }
  }
`);
const Update = graphql(`
  mutation PlatformUpdate($input: PlatformUpdateInput!) {
    platformUpdate(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);
const Remove = graphql(`
  mutation PlatformDelete($id: ID!) {
    platformDelete(input: { id: $id, withCourses: true }) {
      userErrors {
        code
        message
      }
    }
  }
`);
const Rotate = graphql(`
  mutation ToolKeyRotate($revoke: Boolean!) {
    toolKeyRotate(input: { revoke: $revoke }) {
      keyId
    }
  }
`);

export default function PlatformsPage() {
  const paging = usePaging(20);
  const [rotating, setRotating] = useState(false);
  return (
    <Page title={t.title} lead={t.lead} narrow actions={<Button onClick={() => setRotating(true)}>{t.rotate}</Button>}>
      <Loaded query={useData(Platforms, paging.variables)}>
        {({ platforms }) => (
          <>
            {platforms.totalCount === 0 && (
              <Card>
                <Empty icon={Plug} title={t.none} />
              </Card>
            )}
            {platforms.nodes.map((platform) => (
              <PlatformCard key={platform.id} {...platform} />
            ))}
            <Pager paging={paging} of={platforms} />
          </>
        )}
      </Loaded>
      <Register />
      {rotating && <RotateKey onClose={() => setRotating(false)} />}
    </Page>
  );
}

function Register() {
  const [personalData, setPersonalData] = useState(true);
  const make = useAction(MakeLink);
  const [only, setOnly] = useState("");
  const input = { personalData, url: only.trim() || null };
  const url = JSON.stringify(make.variables) === JSON.stringify(input) && make.data?.registrationLinkCreate.url;
  return (
    <Card title={t.register}>
      <Checkbox label={t.personalData} checked={personalData} onChange={setPersonalData} />
      <Field label={t.only} hint={t.onlyHint}>
        <input type="url" value={only} onChange={({ target }) => setOnly(target.value)} />
      </Field>
      <div className="row">
        <Button kind="primary" busy={make.isPending} onClick={() => make.mutate(input)}>
          {t.makeLink}
        </Button>
      </div>
      <ErrorNote error={make.error} />
      {url && (
        <>
          <CopyField key={url} label={t.link} value={url} />
          {!url.startsWith("https:") && <Note tone="warn">{t.insecure}</Note>}
          <Facts
            rows={[
              ["Moodle", t.moodle],
              ["Canvas", t.canvas],
            ]}
          />
        </>
      )}
      <More label={t.byHand}>
        <RegisterByHand personalData={personalData} />
      </More>
    </Card>
  );
}

function PlatformCard({
  id,
  name,
  issuer,
  clientId,
  enabled,
  deploymentIds,
  pendingDeploymentIds,
  sites,
}: PlatformsQuery["platforms"]["nodes"][number]) {
  const [removing, setRemoving] = useState(false);
  const update = useAction(Update);
  const remove = useAction(Remove);
  return (
    <Card
      title={name}
      actions={
        <>
          {!enabled && <Badge tone="warn">{t.disabled}</Badge>}
          <Button onClick={() => update.mutate({ input: { id, enabled: !enabled } })}>
            {enabled ? t.disable : t.enable}
          </Button>
          <Button onClick={() => setRemoving(true)}>{words.remove}</Button>
        </>
      }
    >
      <ErrorNote error={update.error} />
      {pendingDeploymentIds.map((pending) => (
        <Note
          key={pending}
          tone="warn"
          action={
            <Button onClick={() => update.mutate({ input: { id, deploymentIds: [...deploymentIds, pending] } })}>
              {t.allow}
            </Button>
          }
        >
          {t.pending(pending)}
        </Note>
      ))}
      <Facts
        rows={[
          [t.issuer, issuer],
          [t.clientId, clientId],
          [t.deployments, deploymentIds.join(", ") || t.firstDeployment],
          sites.nodes.length > 0 && [
            t.sites,
            sites.nodes.map((site) => `${site.name} (${t.courses(site.courseCount)})`).join(", "),
          ],
        ]}
      />
      {removing && (
        <FormDialog
          title={`${words.remove}: ${name}`}
          submit={words.remove}
          danger
          action={remove}
          onSubmit={() => remove.mutate({ id })}
          onClose={() => setRemoving(false)}
        >
          <p>{t.removeWhat}</p>
        </FormDialog>
      )}
    </Card>
  );
}

function RotateKey({ onClose }: { onClose(): void }) {
  const [revoke, setRevoke] = useState(false);
  const rotate = useAction(Rotate, () => (onClose(), toast(t.rotated)));
  return (
    <FormDialog
      title={t.rotate}
      submit={t.rotate}
      action={rotate}
      onSubmit={() => rotate.mutate({ revoke })}
      onClose={onClose}
    >
      <p>{t.rotateWhat}</p>
      <Checkbox label={t.revoke} checked={revoke} onChange={setRevoke} />
    </FormDialog>
  );
}

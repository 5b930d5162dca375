import { Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useData } from "../../api";
import {
  Badge,
  Button,
  Card,
  Checkbox,
  CopyField,
  Dialog,
  Field,
  FormDialog,
  Loaded,
  Note,
  Page,
  Select,
  Table,
} from "../../components";
import type { Role } from "../../generated/graphql";
import { date, texts } from "../../i18n";
import { roles, words } from "../../i18n/words";

const t = texts({
  page: ["Tokens", "Tokens"],
  title: ["API tokens", "API-Tokens"],
  lead: ["A token lets a program of yours use Itemwise.", "Mit einem Token kann ein eigenes Programm Itemwise nutzen."],
  explorer: ["Try the API", "API ausprobieren"],
  create: ["New token", "Neues Token"],
  none: ["There are no tokens.", "Es gibt keine Tokens."],
  reach: ["Reaches", "Zugriff auf"],
  everything: ["Everything, as the admin", "Alles, als Admin"],
  site: ["An LMS's connected courses", "Verbundene Kurse eines LMS"],
  role: ["Role", "Rolle"],
  readOnly: ["Read-only", "Nur lesen"],
  aggregates: ["No data of single students", "Keine Daten einzelner Personen"],
  expires: ["Expires", "Läuft ab"],
  days: ["Days until it expires; empty for never", "Gültigkeit in Tagen; leer für unbegrenzt"],
  never: ["Never", "Nie"],
  revoke: ["Revoke", "Widerrufen"],
  revokeWhat: ["Whatever uses it stops working at once.", "Was dieses Token nutzt, funktioniert sofort nicht mehr."],
  secret: ["Secret", "Geheimnis"],
  once: ["Copy it now. It cannot be shown again.", "Kopieren Sie es jetzt. Es kann nicht erneut angezeigt werden."],
});

const TokenList = graphql(`
  query Tokens {
    tokens(first: 500) {
      nodes {
        id
        name
        admin
        role
        readOnly
        aggregatesOnly
        expiresAt
        course {
          id
          name
        }
      }
    }
    courses(first: 500) {
      nodes {
        id
        name
      }
    }
  }
`);
const Create = graphql(`
  mutation TokenCreate($input: TokenCreateInput!) {
    tokenCreate(input: $input) {
      secret
      userErrors {
        code
        message
      }
    }
  }
`);
const Revoke = graphql(`
  mutation TokenRevoke($id: ID!) {
    tokenRevoke(input: { id: $id }) {
      userErrors {
        code
        message
      }
    }
  }
`);

type Named = { id: string; name: string };

export default function TokensPage() {
  return (
    <Page title={t.page}>
      <Tokens />
    </Page>
  );
}

/** One course's tokens, or with no course every token. */
export function Tokens({ courseId }: { courseId?: string }) {
  const query = useData(TokenList);
  const [creating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<Named | null>(null);
  const revoke = useAction(Revoke, () => setRevoking(null));
  return (
    <Card
      title={t.title}
      lead={
        <>
          {t.lead} <Link to="/explorer">{t.explorer}</Link>
        </>
      }
      actions={
        <Button onClick={() => setCreating(true)}>
          <Plus /> {t.create}
        </Button>
      }
    >
      <Loaded query={query}>
        {({ tokens, courses }) => {
          const rows = tokens.nodes.filter(({ course }) => !courseId || course?.id === courseId);
          return (
            <>
              {rows.length === 0 ? (
                <p className="muted">{t.none}</p>
              ) : (
                <Table
                  label={t.title}
                  rows={rows}
                  columns={[
                    {
                      head: words.name,
                      cell: ({ name, readOnly, aggregatesOnly }) => (
                        <span className="row">
                          <strong>{name}</strong> {readOnly && <Badge>{t.readOnly}</Badge>}{" "}
                          {aggregatesOnly && <Badge>{t.aggregates}</Badge>}
                        </span>
                      ),
                    },
                    !courseId && {
                      head: t.reach,
                      cell: ({ admin, course }) => (admin ? t.everything : (course?.name ?? t.site)),
                    },
                    { head: t.role, cell: ({ role }) => (role ? roles[role] : "–") },
                    { head: t.expires, cell: ({ expiresAt }) => (expiresAt ? date(expiresAt) : t.never) },
                    {
                      head: words.actions,
                      kind: "action",
                      cell: (token) => (
                        <Button kind="quiet" onClick={() => setRevoking(token)}>
                          {t.revoke}
                        </Button>
                      ),
                    },
                  ]}
                />
              )}
              {creating && (
                <CreateToken courseId={courseId} courses={courses.nodes} onClose={() => setCreating(false)} />
              )}
            </>
          );
        }}
      </Loaded>
      {revoking && (
        <FormDialog
          danger
          title={`${t.revoke}: ${revoking.name}`}
          submit={t.revoke}
          action={revoke}
          onSubmit={() => revoke.mutate({ id: revoking.id })}
          onClose={() => setRevoking(null)}
        >
          <p>{t.revokeWhat}</p>
        </FormDialog>
      )}
    </Card>
  );
}

function CreateToken({ courseId, courses, onClose }: { courseId?: string; courses: Named[]; onClose(): void }) {
  const [form, setForm] = useState({
    name: "",
    reach: courseId ?? courses[0]?.id ?? "",
    role: "INSTRUCTOR" as Role,
    readOnly: true,
    aggregatesOnly: false,
    days: "90",
  });
  const change = (fields: Partial<typeof form>): void => setForm({ ...form, ...fields });
  const create = useAction(Create);
  const { reach, days, ...input } = form;
  if (create.data) {
    return (
      <Dialog title={form.name} onClose={onClose}>
        <CopyField label={t.secret} value={create.data.tokenCreate.secret!} />
        <Note tone="warn">{t.once}</Note>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={t.create}
      submit={words.save}
      action={create}
      onSubmit={() =>
        create.mutate({
          input: { ...input, courseId: reach || null, admin: !reach, expiresInDays: days ? Number(days) : null },
        })
      }
      onClose={onClose}
    >
      <Field label={words.name}>
        <input required value={form.name} onChange={({ target }) => change({ name: target.value })} />
      </Field>
      {!courseId && (
        <Field label={t.reach}>
          <Select
            value={reach}
            onChange={(reach) => change({ reach })}
            options={[...courses.map(({ id, name }): [string, string] => [id, name]), ["", t.everything]]}
          />
        </Field>
      )}
      {reach && (
        <Field label={t.role}>
          <Select value={form.role} onChange={(role) => change({ role })} options={roles} />
        </Field>
      )}
      <Field label={t.days}>
        <input
          type="number"
          min="1"
          max="3650"
          value={days}
          onChange={({ target }) => change({ days: target.value })}
        />
      </Field>
      <Checkbox label={t.readOnly} checked={form.readOnly} onChange={(readOnly) => change({ readOnly })} />
      <Checkbox
        label={t.aggregates}
        checked={form.aggregatesOnly}
        onChange={(aggregatesOnly) => change({ aggregatesOnly })}
      />
    </FormDialog>
  );
}

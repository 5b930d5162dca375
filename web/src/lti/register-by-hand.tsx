import { useState } from "react";
import { graphql, useAction, useData } from "../api";
import { Button, CopyField, ErrorNote, Field, Form, Loaded, Segments, toast } from "../components";
import type { LmsProduct } from "../generated/graphql";
import { texts } from "../i18n";

const t = texts({
  lms: ["LMS", "LMS"],
  other: ["Another", "Ein anderes"],
  give: ["Give these to the LMS", "Diese Angaben ins LMS eintragen"],
  take: ["Then enter what it gives back", "Dann eintragen, was es zurückgibt"],
  canvasJsonUrl: ["JSON URL of the developer key", "JSON-URL des Entwicklerschlüssels"],
  launchUrl: ["Tool, redirection and content selection URL", "Tool-, Umleitungs- und Inhaltsauswahl-URL"],
  loginUrl: ["Initiate login URL", "Anmelde-URL"],
  toolKeys: ["Public keyset", "Öffentlicher Schlüsselsatz"],
  clientId: ["Client id", "Client-ID"],
  url: ["The LMS's address", "Adresse des LMS"],
  hosted: ["Leave it empty if Instructure hosts your Canvas.", "Leer lassen, wenn Instructure Ihr Canvas betreibt."],
  issuer: ["Issuer", "Aussteller"],
  authorizationUrl: ["Authorization URL", "Autorisierungs-URL"],
  tokenUrl: ["Token URL", "Token-URL"],
  jwksUrl: ["The LMS's keyset URL", "Schlüsselsatz-URL des LMS"],
  submit: ["Register", "Registrieren"],
  done: ["The LMS is registered.", "Das LMS ist registriert."],
});

const Tool = graphql(`
  query LtiTool {
    ltiTool {
      loginUrl
      launchUrl
      jwksUrl
      canvasJsonUrl
    }
  }
`);
const Create = graphql(`
  mutation PlatformCreate($input: PlatformCreateInput!) {
    platformCreate(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

export function RegisterByHand({ personalData }: { personalData: boolean }) {
  const [product, setProduct] = useState<LmsProduct>("MOODLE");
  const [values, setValues] = useState<Record<string, string>>({});
  const create = useAction(Create, () => (setValues({}), toast(t.done)));
  const canvas = product === "CANVAS";
  const addresses =
    product === "OTHER" ? (["issuer", "authorizationUrl", "tokenUrl", "jwksUrl"] as const) : (["url"] as const);
  const bind = (name: string) => ({
    value: values[name] ?? "",
    onChange: ({ target }: { target: { value: string } }) => setValues({ ...values, [name]: target.value }),
  });
  const input = {
    product,
    clientId: values.clientId,
    ...Object.fromEntries(addresses.map((name) => [name, values[name] || null])),
  };
  return (
    <Form onSubmit={() => create.mutate({ input })}>
      <Segments
        label={t.lms}
        value={product}
        onChange={setProduct}
        options={{ MOODLE: "Moodle", CANVAS: "Canvas", OTHER: t.other }}
      />
      <h3>{t.give}</h3>
      <Loaded query={useData(Tool)}>
        {({ ltiTool }) =>
          canvas ? (
            <CopyField label={t.canvasJsonUrl} value={ltiTool.canvasJsonUrl + (personalData ? "" : "?anonymous")} />
          ) : (
            <>
              <CopyField label={t.launchUrl} value={ltiTool.launchUrl} />
              <CopyField label={t.loginUrl} value={ltiTool.loginUrl} />
              <CopyField label={t.toolKeys} value={ltiTool.jwksUrl} />
            </>
          )
        }
      </Loaded>
      <h3>{t.take}</h3>
      <Field label={t.clientId}>
        <input required {...bind("clientId")} />
      </Field>
      {addresses.map((name) => (
        <Field key={name} label={t[name]} hint={canvas && t.hosted}>
          <input type="url" required={!canvas} {...bind(name)} />
        </Field>
      ))}
      <ErrorNote error={create.error} />
      <div className="row">
        <Button type="submit" busy={create.isPending}>
          {t.submit}
        </Button>
      </div>
    </Form>
  );
}

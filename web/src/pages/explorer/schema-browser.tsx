import { getNamedType, type GraphQLArgument, type GraphQLSchema, type GraphQLType, isEnumType } from "graphql";
import { useState } from "react";
import { Card, Field, Select } from "../../components";
import { texts } from "../../i18n";

const t = texts({ title: ["Schema", "Schema"], type: ["Type", "Typ"] });

interface Member {
  name: string;
  description?: string | null;
  type?: GraphQLType;
  args?: readonly GraphQLArgument[];
}

export function SchemaBrowser({ schema }: { schema: GraphQLSchema }) {
  const [name, setName] = useState("Query");
  const type = schema.getType(name)!;
  const members: readonly Member[] = isEnumType(type)
    ? type.getValues()
    : "getFields" in type
      ? Object.values(type.getFields())
      : [];
  const names = new Set([
    "Query",
    "Mutation",
    "Subscription",
    ...Object.keys(schema.getTypeMap())
      .filter((own) => !own.startsWith("__"))
      .sort(),
  ]);
  const signature = (member: Member) => (
    <>
      {member.name}
      {member.type && (
        <>
          :{" "}
          <button type="button" className="type-link" onClick={() => setName(getNamedType(member.type!).name)}>
            {String(member.type)}
          </button>
        </>
      )}
    </>
  );
  return (
    <Card title={t.title}>
      <Field label={t.type}>
        <Select value={name} onChange={setName} options={Array.from(names, (own): [string, string] => [own, own])} />
      </Field>
      <div className="stack schema" lang="en" role="group" aria-label={name} tabIndex={0} key={name}>
        {type.description && <p>{type.description}</p>}
        <ul className="list small">
          {members.map((member) => (
            <li key={member.name}>
              <p className="code">{signature(member)}</p>
              {member.args?.map((argument) => (
                <p key={argument.name} className="code argument" title={argument.description ?? undefined}>
                  {signature(argument)}
                </p>
              ))}
              <p className="muted">{member.description}</p>
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}

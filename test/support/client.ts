/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import request from "supertest";
import { SIGN_IN_LINK } from "./cli.js";

export interface Reply {
  data?: any;
  errors?: { message: string; path?: string[]; extensions: { code: string } }[];
}

/** One caller of the real HTTP API. */
export class Client {
  constructor(
    readonly url: string,
    readonly token: string | null,
  ) {}

  async send(query: string, variables: object = {}): Promise<Reply> {
    return (await this.post("/graphql").send({ query, variables })).body;
  }

  /** The data of a request that must have no fault. */
  async query(query: string, variables: object = {}): Promise<any> {
    const { data, errors } = await this.send(query, variables);
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }

  /** A mutation's payload, with its `userErrors`. */
  async attempt(mutation: string, input: object, selection = ""): Promise<any> {
    const type = await this.inputType(mutation);
    const query = `mutation ($input: ${type}!) { payload: ${mutation}(input: $input) { ${selection} userErrors { code field message } } }`;
    return (await this.query(query, { input })).payload;
  }

  /** The payload of a mutation that must succeed. */
  async mutate(mutation: string, input: object, selection = ""): Promise<any> {
    const payload = await this.attempt(mutation, input, selection);
    if (payload.userErrors.length > 0) throw new Error(JSON.stringify(payload.userErrors));
    return payload;
  }

  async upload(courseId: string, name: string, bytes: Uint8Array | string): Promise<string> {
    const { body } = await this.post("/files")
      .query({ courseId, name })
      .type("application/octet-stream")
      .send(Buffer.from(bytes));
    if (body.errors) throw new Error(JSON.stringify(body.errors));
    return body.id;
  }

  post(path: string) {
    const post = request(this.url).post(path);
    return this.token ? post.auth(this.token, { type: "bearer" }) : post;
  }

  private async inputType(mutation: string): Promise<string> {
    mutationFields ??= this.query(`{ __type(name: "Mutation") { fields { name args { type { ofType { name } } } } } }`);
    return (await mutationFields).__type.fields.find(({ name }: any) => name === mutation).args[0].type.ofType.name;
  }
}
let mutationFields: Promise<any> | undefined;

/** Follows the sign-in link that a command printed. */
export async function signIn(output: string) {
  const [, url, code] = SIGN_IN_LINK.exec(output)!;
  const query = "mutation ($code: String!) { session: sessionCreate(input: { code: $code }) { secret } }";
  return new Client(url, (await new Client(url, null).query(query, { code })).session.secret);
}

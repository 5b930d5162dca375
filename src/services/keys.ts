import { createHmac, hkdfSync } from "node:crypto";
import { errors, jwtVerify, SignJWT } from "jose";

/** Every key derives from the one secret, and no two purposes share a key. */
export class Keys {
  private readonly derived = new Map<string, Uint8Array>();

  constructor(private readonly secret: string) {}

  key(purpose: string): Uint8Array {
    let key = this.derived.get(purpose);
    if (!key) {
      key = new Uint8Array(hkdfSync("sha256", this.secret, "itemwise", purpose, 32));
      this.derived.set(purpose, key);
    }
    return key;
  }

  hash(purpose: string, text: string): string {
    return createHmac("sha256", this.key(purpose)).update(text).digest("base64url");
  }

  /** Stored, so that a wrong secret is noticed. */
  check(): string {
    return this.hash("secret check", "");
  }

  /** The course is part of the hash, so the database does not show that two courses share a student. */
  emailHash(courseId: number, email: string): string {
    return this.hash("email", `${courseId}:${email.trim().toLowerCase()}`);
  }

  sign(purpose: string, claims: object, expiresAt: Date): Promise<string> {
    return new SignJWT({ ...claims })
      .setProtectedHeader({ alg: "HS256" })
      .setExpirationTime(expiresAt)
      .sign(this.key(purpose));
  }

  /** Null for a token that is forged, expired or signed for another purpose. */
  async verify<Claims>(purpose: string, token: string): Promise<Claims | null> {
    try {
      return (await jwtVerify<Claims>(token, this.key(purpose), { algorithms: ["HS256"] })).payload;
    } catch (error) {
      if (error instanceof errors.JOSEError) return null;
      throw error;
    }
  }
}

/** How the command line proves, for a minute, that it can read the secret. */
export function operatorToken(keys: Keys): Promise<string> {
  return keys.sign("operator", {}, new Date(Date.now() + 60_000));
}

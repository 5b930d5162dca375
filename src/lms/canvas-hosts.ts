import type { Registration } from "../domain/lms.js";

/** Every hosted school has it, and so does a self-hosted Canvas until its admin changes it. */
export const CANVAS_ISSUER = "https://canvas.instructure.com";

/** Which of Instructure's environments an issuer is; null for any other issuer. */
export function canvasEnvironment(issuer: string): "production" | "beta" | "test" | null {
  const match = /^https:\/\/canvas(?:\.(beta|test))?\.instructure\.com$/.exec(issuer);
  return match && ((match[1] as "beta" | "test" | undefined) ?? "production");
}

export function isInstructureHost(url: string): boolean {
  return /^https:\/\/[\w.-]+\.(canvaslms|instructure)\.com$/.test(new URL(url).origin);
}

export function canvasEndpoints(origin: string): Pick<Registration, "authorizationUrl" | "tokenUrl" | "jwksUrl"> {
  return {
    authorizationUrl: `${origin}/api/lti/authorize_redirect`,
    tokenUrl: `${origin}/login/oauth2/token`,
    jwksUrl: `${origin}/api/lti/security/jwks`,
  };
}

export function hostedCanvasEndpoints(issuer: string): ReturnType<typeof canvasEndpoints> {
  const environment = canvasEnvironment(issuer);
  return canvasEndpoints(`https://sso.${environment === "production" ? "" : `${environment}.`}canvaslms.com`);
}

import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { UserError } from "../domain/errors.js";
import { scheduleHousekeeping } from "../jobs/housekeeping.js";
import { startWorking } from "../jobs/index.js";
import type { App } from "../services/context.js";
import { type Config, localUrl } from "./config.js";
import { serveGraphql } from "./graphql.js";
import { createHttpApp } from "./http.js";
import { openApp } from "./open-app.js";
import { RateLimiter } from "./rate-limit.js";
import { Shutdown } from "./shutdown.js";

export interface Running {
  app: App;
  /** Where this machine reaches it, whatever its public address. */
  localUrl: string;
  stop(): Promise<void>;
}

const DRAIN_MS = 5000;

/** The API and the pages, and unless `work` is false the jobs too. */
export function startServer(config: Config, { work = true } = {}): Promise<Running> {
  return startOrUndo(async (shutdown) => {
    let handle: RequestListener = (_request, response) => response.writeHead(503, { "Retry-After": "2" }).end();
    const server = await listen(config, (request, response) => handle(request, response));
    shutdown.add(() => close(server));
    const address = localUrl(config.host, (server.address() as AddressInfo).port);

    const app = await openApp(config, config.url ?? address, shutdown);
    const limiter = new RateLimiter(app, config.rateLimits);
    const graphql = await serveGraphql(app, server, limiter);
    handle = createHttpApp(app, graphql.handlers, config, limiter);
    // Requests end before the database that they use does.
    shutdown.add(() => Promise.all([graphql.closeSockets(), close(server)]));
    if (work) await runJobs(app, shutdown);
    return { app, localUrl: address };
  });
}

/** The jobs alone, beside servers that share the database. */
export function startWorker(config: Config): Promise<Running> {
  return startOrUndo(async (shutdown) => {
    if (!config.databaseUrl) {
      const message =
        "A separate worker needs DATABASE_URL. With the embedded database, `itemwise serve` runs the jobs.";
      throw new UserError("INVALID_SETTING", message);
    }
    const address = localUrl(config.host, config.port);
    const app = await openApp(config, config.url ?? address, shutdown);
    await runJobs(app, shutdown);
    return { app, localUrl: address };
  });
}

async function runJobs(app: App, shutdown: Shutdown): Promise<void> {
  await startWorking(app);
  shutdown.add(scheduleHousekeeping(app));
}

async function startOrUndo(start: (shutdown: Shutdown) => Promise<Omit<Running, "stop">>): Promise<Running> {
  const shutdown = new Shutdown();
  try {
    return { ...(await start(shutdown)), stop: () => shutdown.run() };
  } catch (error) {
    await shutdown.run();
    throw error;
  }
}

async function listen({ host, port }: Config, handle: RequestListener): Promise<Server> {
  const server = createServer(handle).listen(port, host);
  try {
    await once(server, "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === "EADDRINUSE" ? "another program is using that port" : code;
    throw new UserError("CANNOT_LISTEN", `Cannot listen on ${host}:${port}: ${cause}. Set PORT or HOST to another.`);
  }
  return server;
}

/** Lets the requests under way finish, for a while. */
async function close(server: Server): Promise<void> {
  if (!server.listening) return;
  const impatience = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  // A proxy would go on sending requests down its open connections, until one was cut off with the rest.
  server.prependListener("request", (_request, response) => response.setHeader("Connection", "close"));
  const sweep = setInterval(() => server.closeIdleConnections(), 100);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(impatience);
  clearInterval(sweep);
}

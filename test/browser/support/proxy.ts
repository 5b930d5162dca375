import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";

const PREFIX = "/tools/itemwise";

/** A reverse proxy that serves Itemwise under a path, on another site than 127.0.0.1. */
export async function startProxy() {
  const server = createServer((incoming, outgoing) => {
    if (!incoming.url!.startsWith(`${PREFIX}/`))
      return void outgoing.writeHead(incoming.url === "/favicon.ico" ? 204 : 404).end();
    const { method, headers } = incoming;
    const onward = request(proxy.target + incoming.url!.slice(PREFIX.length), { method, headers }, (reply) => {
      const cookies = reply.headers["set-cookie"] ?? [];
      const kept = proxy.partitioned ? cookies : cookies.map((cookie) => cookie.replace("; Partitioned", ""));
      reply.pipe(outgoing.writeHead(reply.statusCode!, { ...reply.headers, "set-cookie": kept }));
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  server.on("upgrade", ({ url, headers }, socket) => {
    const onward = connect(Number(new URL(proxy.target).port), "127.0.0.1");
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${url!.slice(PREFIX.length)} HTTP/1.1\r\n${lines.join("")}\r\n`);
    pipeline(socket, onward, socket, () => null);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = {
    url: `http://localhost:${(server.address() as AddressInfo).port}${PREFIX}`,
    target: "",
    /** False stands in for a browser that does not know the attribute, and so drops the cookie in a frame. */
    partitioned: true,
    stop: () => void server.close().closeAllConnections(),
  };
  return proxy;
}

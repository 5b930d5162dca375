// Preloaded into every thread of a server. It writes down each connection and look-up, and lets none leave this machine.
import dgram from "node:dgram";
import dns from "node:dns";
import { appendFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";

function record(host, port) {
  appendFileSync(process.env.RECORD_CONNECTIONS, `${host}:${port}\n`);
  if (!["127.0.0.1", "localhost", "::1"].includes(host)) throw new Error(`A connection to ${host} was stopped.`);
}

const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { host = "localhost", port } = typeof first === "object" ? first : { port: first, host: second };
  if (Number(port)) record(host, port);
  return connect.apply(this, args);
};
for (const owner of [dns, dns.promises]) {
  const { lookup } = owner;
  owner.lookup = (name, ...rest) => {
    if (!net.isIP(name) && name !== "localhost") record(name, "lookup");
    return lookup(name, ...rest);
  };
}
dgram.createSocket = () => record("udp", 0);
syncBuiltinESMExports();

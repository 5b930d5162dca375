// A thread that runs the small models which courses train on top of the encoder.
import { LRUCache } from "lru-cache";
import { type Feeds, Session } from "./session.js";
import { inTurn, serve } from "./thread.js";

export interface HeadModel {
  /** A hash of the model. */
  id: string;
  /** The ONNX file, in base64. */
  onnx: string;
}

const sessions = new LRUCache<string, Session>({ max: 16, dispose: (session) => void session.release() });

const api = {
  /** The first output for each input. Null where the model is not loaded and `onnx` is not given. */
  async run(id: string, inputs: Feeds[], onnx?: string): Promise<Float32Array[] | null> {
    if (onnx && !sessions.has(id)) sessions.set(id, await Session.open(Buffer.from(onnx, "base64")));
    const session = sessions.get(id);
    if (!session) return null;
    const outputs: Float32Array[] = [];
    for (const feeds of inputs) outputs.push((await session.run(feeds))[0]);
    return outputs;
  },

  release: async (): Promise<void> => sessions.clear(),
};

export type HeadApi = typeof api;
serve(inTurn(api));

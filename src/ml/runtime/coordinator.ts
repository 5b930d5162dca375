// The thread that fetches, tokenises, caches and schedules, so that neither the server nor the runners wait for that.
import { parentPort } from "node:worker_threads";
import { Encoder, type EncoderSettings } from "./encoder.js";
import type { Embeddings } from "./inference.js";
import type { PackedReadings } from "./reading.js";
import type { Device, Priority, Shelf } from "./settings.js";
import { serve } from "./thread.js";

export interface CoordinatorEvent {
  message: string;
  fraction: number | null;
  /** Set when a device has passed its trial run and taken over. */
  device?: Device;
}

let encoder: Encoder | undefined;

const api = {
  async start(settings: EncoderSettings): Promise<void> {
    encoder = new Encoder(settings, (message, fraction, device) => {
      parentPort!.postMessage({ event: { message, fraction, device } satisfies CoordinatorEvent });
    });
    await encoder.start();
  },
  embed: (texts: string[], priority: Priority, shelf: Shelf): Promise<Embeddings> =>
    encoder!.embed(texts, priority, shelf),
  read: (texts: string[], priority: Priority, topLayers: number): Promise<PackedReadings> =>
    encoder!.read(texts, priority, topLayers),
  stop: async (): Promise<void> => encoder?.stop(),
};

export type CoordinatorApi = typeof api;
serve(api);

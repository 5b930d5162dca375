import { InferenceSession, Tensor } from "onnxruntime-node";

/** A model's inputs by name, in a form that can be sent to a thread. */
export type Feeds = Record<string, { values: Float32Array | Int32Array | Int8Array; shape: number[] }>;

/** A graph of our own on one core. */
export class Session {
  private constructor(private readonly session: InferenceSession) {}

  static async open(onnx: Uint8Array): Promise<Session> {
    const options = { graphOptimizationLevel: "disabled", intraOpNumThreads: 1, logSeverityLevel: 4 } as const;
    return new Session(await InferenceSession.create(onnx, options));
  }

  /** Its outputs, in the order declared. Inputs that it does not declare are left out. */
  async run(feeds: Feeds): Promise<Float32Array[]> {
    const { inputNames, outputNames } = this.session;
    const inputs = inputNames.map((name) => [name, new Tensor(feeds[name].values, feeds[name].shape)]);
    const outputs = await this.session.run(Object.fromEntries(inputs));
    return outputNames.map((name) => outputs[name].data as Float32Array);
  }

  release(): Promise<void> {
    return this.session.release();
  }
}

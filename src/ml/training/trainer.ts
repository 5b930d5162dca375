import { Random } from "../../psychometrics/random.js";
import { type Feeds, Session } from "../runtime/session.js";
import { Adam } from "./adam.js";
import { type Parameter, Tape } from "./tape.js";

export interface Network<Input> {
  /** How many scores it gives for an input. */
  outputs: number;
  /** What makes them probabilities. The loss is the matching cross-entropy: eq. 9 of Wu et al. for `Sigmoid`. */
  link: "Sigmoid" | "Softmax";
  /** Describes the network, and returns its scores. */
  build(tape: Tape): string;
  feeds(batch: Input[]): Feeds;
}

export interface Lesson<Input> {
  input: Input;
  target: number[];
  weight: number;
}

export interface Schedule {
  epochs: number;
  batchSize: number;
  /** The peak learning rates of new and of pretrained parameters. */
  rate: number;
  pretrainedRate: number;
  /** For new parameters. */
  decay: number;
  dropout: number;
  seed: number;
}

/** The share of the steps over which the learning rate rises. It then falls in a line to zero. */
const WARM_UP = 0.1;

export class Trainer<Input> {
  private forward: Session | undefined;

  private constructor(
    private readonly network: Network<Input>,
    private readonly schedule: Schedule,
    readonly parameters: Map<string, Parameter>,
    /** Those that have a gradient, in the order of the session's outputs. */
    private readonly learned: string[],
    private readonly session: Session,
  ) {}

  /** Gives `use` a trainer with fresh parameters, and releases it afterwards. */
  static async with<Input, Result>(
    network: Network<Input>,
    schedule: Schedule,
    use: (trainer: Trainer<Input>) => Promise<Result>,
  ): Promise<Result> {
    const parameters = new Map<string, Parameter>();
    const tape = new Tape(true, parameters, schedule.seed, schedule.dropout);
    const { scores, chances } = describe(network, tape);
    const targets = tape.graph.input("targets", "float32", ["batch", network.outputs]);
    const weights = tape.graph.input("weights", "float32", ["batch", 1]);
    // Under either link, the cross-entropy's gradient is the probability less its target.
    const learned = tape.backward(scores, tape.node("Mul", [tape.node("Sub", [chances, targets]), weights]));
    const session = await Session.open(tape.graph.toBytes());
    const trainer = new Trainer(network, schedule, parameters, learned, session);
    return use(trainer).finally(() => Promise.all([session.release(), trainer.forward?.release()]));
  }

  /** The batch's probabilities, row by row, and the gradients of its mean weighted loss. */
  async evaluate(batch: Lesson<Input>[]): Promise<{ chances: Float32Array; gradients: Map<string, Float32Array> }> {
    const rows = batch.length;
    const [chances, ...gradients] = await this.session.run({
      ...this.network.feeds(batch.map(({ input }) => input)),
      ...Object.fromEntries(this.parameters),
      targets: {
        values: Float32Array.from(batch.flatMap(({ target }) => target)),
        shape: [rows, this.network.outputs],
      },
      weights: { values: Float32Array.from(batch, ({ weight }) => weight / rows), shape: [rows, 1] },
    });
    return { chances, gradients: new Map(this.learned.map((name, at) => [name, gradients[at]])) };
  }

  /** Yields the share that is done after each step, and whether that step ended an epoch. */
  async *fit(lessons: Lesson<Input>[]): AsyncGenerator<{ done: number; epochEnded: boolean }> {
    const { epochs, batchSize, rate, pretrainedRate, decay, seed } = this.schedule;
    const random = new Random(seed);
    const optimizers = this.learned.map((name) => {
      const { values, pretrained } = this.parameters.get(name)!;
      return { name, adam: new Adam(values, pretrained ? 0 : decay), peak: pretrained ? pretrainedRate : rate };
    });
    const batches = Math.ceil(lessons.length / batchSize);
    for (let epoch = 0; epoch < epochs; epoch++) {
      const order = random.shuffled(lessons);
      for (let batch = 0; batch < batches; batch++) {
        const [from, to] = [batch, batch + 1].map((each) => Math.floor((each * order.length) / batches));
        const { gradients } = await this.evaluate(order.slice(from, to));
        const done = (epoch * batches + batch + 0.5) / (epochs * batches);
        const share = Math.min(done / WARM_UP, (1 - done) / (1 - WARM_UP));
        for (const { name, adam, peak } of optimizers) adam.step(gradients.get(name)!, share * peak);
        yield { done, epochEnded: batch === batches - 1 };
      }
    }
  }

  /** The network as it now stands, as an ONNX model that gives probabilities. */
  export(): Uint8Array {
    return this.forwardGraph(false);
  }

  /** Each input's probabilities, with no dropout. */
  async predict(inputs: Input[]): Promise<Float32Array[]> {
    const { network, schedule } = this;
    this.forward ??= await Session.open(this.forwardGraph(true));
    const rows: Float32Array[] = [];
    for (let from = 0; from < inputs.length; from += schedule.batchSize) {
      const feeds = network.feeds(inputs.slice(from, from + schedule.batchSize));
      const [chances] = await this.forward.run({ ...feeds, ...Object.fromEntries(this.parameters) });
      for (let at = 0; at < chances.length; at += network.outputs) rows.push(chances.slice(at, at + network.outputs));
    }
    return rows;
  }

  private forwardGraph(open: boolean): Uint8Array {
    const tape = new Tape(open, this.parameters);
    describe(this.network, tape);
    return tape.graph.toBytes();
  }
}

function describe<Input>(network: Network<Input>, tape: Tape): { scores: string; chances: string } {
  const scores = network.build(tape);
  const chances = tape.node(network.link, [scores]);
  tape.graph.output("probabilities", chances, "float32", ["batch", network.outputs]);
  return { scores, chances };
}

import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { BadInputError, Random } from '@siglab/core';
import { encodeSafetensors } from '@siglab/formats';
import { backends, checkBackend, findGpu } from '@siglab/nn';
import {
  artifactNames,
  currentCode,
  currentMachine,
  type Outcome,
  type Run,
  RunStore,
  type RunWriter,
  type Trial,
} from '@siglab/tracking';
import { choose, wholeNumber } from './choices.ts';
import type { Plan } from './plan.ts';
import type { TrialContext } from './study.ts';

/** Watches trials as they go. */
export interface Monitor {
  started(label: string): void;
  progress(task: string, done: number, total: number): void;
  ended(run: Run, how: { reused: boolean }): void;
}

export interface RunnerOptions {
  /** `native` by default. */
  backend?: string;
  /** All cores by default. */
  threads?: number;
  /** The one in SIGLAB_HOME by default. */
  store?: RunStore;
  monitor?: Monitor;
  /** Marks the current run as interrupted at once, and stops it at its next step. */
  signal?: AbortSignal;
}

const mostThreads = 256;

/** Runs trials and records them. A trial that fails is a run like any other. */
export class Runner {
  private readonly store;
  private readonly engine;
  private readonly signal;
  private readonly monitor;
  private readonly provenance;

  constructor(options: RunnerOptions) {
    const { backend = 'native', threads = Math.min(availableParallelism(), mostThreads) } = options;
    this.engine = {
      backend: choose('backend', backend, backends),
      threads: wholeNumber('The number of threads', threads, 1, mostThreads),
    };
    checkBackend(this.engine.backend);
    const gpu = backend === 'cuda' ? findGpu() : undefined;
    this.provenance = { code: currentCode(), machine: { ...currentMachine(), gpu } };
    this.store = options.store ?? new RunStore();
    this.signal = options.signal ?? new AbortController().signal;
    this.monitor = options.monitor;
  }

  async runOrReuse(plan: Plan, seed: number, label: string): Promise<Run> {
    const finished = this.store.findFinished(this.trialOf(plan, seed));
    if (!finished) return this.run(plan, seed, label);
    this.monitor?.started(label);
    this.monitor?.ended(finished, { reused: true });
    return finished;
  }

  async run(plan: Plan, seed: number, label: string): Promise<Run> {
    await this.stopIfInterrupted();
    this.monitor?.started(label);
    const writer = this.store.start(this.trialOf(plan, seed));
    const used = new Set<string>();
    const end = (ending: Ending) => writer.end({ metrics: {}, ...ending, backendsUsed: [...used] });
    const interrupt = () => end({ status: 'interrupted' });

    this.signal.addEventListener('abort', interrupt);
    try {
      const context = this.contextFor(writer, seed, used);
      const metrics = await plan.study.trial(plan.config, context, plan.data);
      this.signal.throwIfAborted();
      end(endingWith(metrics));
    } catch (error) {
      // Ctrl-C also kills a compiler at work, and that error arrives before the signal does.
      await this.stopIfInterrupted();
      const { message, stack } = error instanceof Error ? error : new Error(String(error));
      end({ status: 'failed', error: message, stack });
      if (error instanceof BadInputError) throw error;
    } finally {
      this.signal.removeEventListener('abort', interrupt);
    }
    const run = this.store.read(writer.id);
    this.monitor?.ended(run, { reused: false });
    return run;
  }

  private trialOf({ study, config, data }: Plan, seed: number): Trial {
    const source = { name: data.name, digest: data.digest, note: data.note };
    return { study: study.name, config, seed, data: source, ...this.engine, ...this.provenance };
  }

  private contextFor(writer: RunWriter, seed: number, backendsUsed: Set<string>): TrialContext {
    return {
      seed,
      random: Random.fromSeed(seed),
      engine: this.engine,
      signal: this.signal,
      progress: (task, done, total) => {
        this.monitor?.progress(task, done, total);
        return this.stopIfInterrupted();
      },
      log: writer.log,
      ranOn: (backend) => backendsUsed.add(backend),
      saveArray: (name, array) =>
        writer.saveArtifact(
          artifactNames.array(name),
          encodeSafetensors({ arrays: { [name]: array }, metadata: {} }),
        ),
      saveCheckpoint: (bytes) => writer.saveArtifact(artifactNames.checkpoint, bytes),
      saveModel: (bytes) => writer.saveArtifact(artifactNames.model, bytes),
    };
  }

  /** Training is synchronous, so a signal is heard only when the event loop gets a turn. */
  private async stopIfInterrupted(): Promise<void> {
    await setImmediate();
    this.signal.throwIfAborted();
  }
}

type Ending = Pick<Outcome, 'status' | 'error' | 'stack'> & Partial<Pick<Outcome, 'metrics'>>;

function endingWith(metrics: Record<string, number>): Ending {
  const broken = Object.keys(metrics).find((name) => !Number.isFinite(metrics[name]));
  if (broken === undefined) return { status: 'finished', metrics };
  return { status: 'failed', metrics, error: `The metric ${broken} is ${metrics[broken]}.` };
}

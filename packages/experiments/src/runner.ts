import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { BadInputError } from '@siglab/core';
import { encodeSafetensors } from '@siglab/formats';
import { checkBackend, findGpu, vectorBits } from '@siglab/nn';
import {
  artifactNames,
  currentCode,
  currentMachine,
  isFullDisk,
  isSettled,
  type Ending,
  type Run,
  RunStore,
  type RunWriter,
  type Split,
  type TrialSpec,
} from '@siglab/tracking';
import { endingOfError, endingOfMetrics } from './endings.ts';
import { engineOf, type EngineOptions } from './engine.ts';
import { drawsOf } from './hold-out.ts';
import type { Plan } from './plan.ts';
import { type Command, Deferral, obtainShared, sharedSpecOf } from './shared-results.ts';
import type { TrialContext } from './study.ts';

export interface TrialRequest {
  plan: Plan;
  seed: number;
  split?: Split;
  /** Names the trial in progress lines and in its run. */
  label: string;
  campaign?: string;
}

export interface TrialMonitor {
  progress(task: string, done: number, total: number): void;
  ended(run: Run): void;
}

/** Watches trials as they go, several at a time. */
export interface Monitor {
  started(label: string): TrialMonitor;
  notify(sentence: string): void;
}

export interface RunnerOptions extends EngineOptions {
  /** Starts every trial from nothing: no stored run is reused or resumed. */
  fresh?: boolean;
  /** The one in SIGLAB_HOME by default. */
  store?: RunStore;
  monitor?: Monitor;
  /** Marks the runs under way as interrupted at once, and stops them. */
  signal?: AbortSignal;
}

/** One attempt to be made at a trial. */
export interface Attempt {
  readonly plan: Plan;
  readonly spec: TrialSpec;
  /** The runs that it may take over from, newest first. */
  readonly earlier: readonly string[];
  readonly command: Command;
  /** Throws a Deferral where it would otherwise wait for a shared result. */
  readonly mayDefer?: boolean;
  started(runId: string): void;
  progress(task: string, done: number, total: number): void;
}

/** A turn of the event loop at every step would slow a small network down. */
const millisecondsBetweenTurns = 100;

export function newCommand({ fresh = false }: RunnerOptions): Command {
  return { id: randomUUID(), fresh };
}

export function specOf({ plan, seed, split, label, campaign }: TrialRequest, backend: string) {
  const { study, config } = plan;
  const data = { name: plan.data.name, digest: plan.data.digest, note: plan.data.note };
  const code = currentCode(study.source);
  return { study: study.name, label, campaign, config, seed, split, data, backend, code };
}

/** Runs trials in this process and records them. A trial that fails is a run like any other. */
export class Runner {
  private readonly store;
  private readonly engine;
  private readonly signal;
  private readonly machine;
  private nextTurnMs = 0;

  constructor(private readonly options: RunnerOptions) {
    this.engine = engineOf(options);
    const { backend } = this.engine;
    checkBackend(backend);
    this.machine = {
      ...currentMachine(),
      vectorBits: backend === 'native' ? vectorBits() : undefined,
      gpu: backend === 'cuda' ? findGpu() : undefined,
    };
    this.store = options.store ?? new RunStore();
    this.signal = options.signal ?? new AbortController().signal;
  }

  /** Runs a trial even if it has finished before. One that was cut short goes on from there. */
  async run(plan: Plan, seed: number, label: string, split?: Split): Promise<Run> {
    const spec = specOf({ plan, seed, split, label }, this.engine.backend);
    const [earlier] = this.options.fresh ? [[]] : this.store.attemptsAt([spec]);
    const monitor = this.options.monitor?.started(label);
    const { run, error } = await this.attempt({
      plan,
      spec,
      earlier,
      command: newCommand(this.options),
      started() {},
      progress: (...report) => monitor?.progress(...report),
    });
    if (error instanceof BadInputError) throw error;
    monitor?.ended(run);
    return run;
  }

  /** Throws only if it is interrupted or deferred, or the run cannot be stored. `error` is the trial's own. */
  attempt(attempt: Attempt): Promise<{ run: Run; error?: unknown }> {
    const { study, config, data } = attempt.plan;
    return this.record(attempt, async (context) =>
      endingOfMetrics(await study.trial(config, context, data), study),
    );
  }

  private async record(
    attempt: Attempt,
    work: (context: TrialContext, writer: RunWriter) => Promise<Ending>,
  ): Promise<{ run: Run; error?: unknown }> {
    const { spec, earlier } = attempt;
    await this.stopIfInterrupted();
    const trial = { ...spec, threads: this.engine.threads, machine: this.machine };
    const writer = this.store.start(trial, earlier);
    attempt.started(writer.id);

    let error;
    const interrupt = () => writer.end({ status: 'interrupted' });
    this.signal.addEventListener('abort', interrupt);
    try {
      const ending = await work(this.contextFor(attempt, writer), writer);
      this.signal.throwIfAborted();
      writer.end(ending);
    } catch (thrown) {
      // Ctrl-C also kills a compiler at work, and that error arrives before the signal does.
      await this.stopIfInterrupted();
      if (thrown instanceof Deferral) this.store.delete(writer.id);
      if (thrown instanceof Deferral || isFullDisk(thrown)) throw thrown;
      error = thrown;
      writer.end(endingOfError(error));
    } finally {
      this.signal.removeEventListener('abort', interrupt);
    }
    const run = this.store.read(writer.id);
    if (isSettled(run)) this.store.prune([run.id, ...earlier]);
    return { run, error };
  }

  private contextFor(attempt: Attempt, writer: RunWriter): TrialContext {
    const { plan, spec, progress } = attempt;
    return {
      seed: spec.seed,
      ...drawsOf(plan, spec.seed, spec.split),
      engine: this.engine,
      signal: this.signal,
      progress: async (task, done, total) => {
        progress(task, done, total);
        if (performance.now() >= this.nextTurnMs) await this.stopIfInterrupted();
        this.signal.throwIfAborted();
      },
      log: (step, values) => writer.log(step, values),
      ranOn: (backend) => writer.ranOn(backend),
      checkpoint: () => writer.checkpoint(),
      saveArray: (name, array, annotations) =>
        writer.saveArtifact(
          artifactNames.array(name),
          encodeSafetensors({
            arrays: { [name]: array },
            metadata: annotations ? { annotations: JSON.stringify(annotations) } : {},
          }),
        ),
      saveModel: (bytes) => writer.saveArtifact(artifactNames.model, bytes),
      shared: this.sharingFor(attempt, writer),
    };
  }

  private sharingFor(attempt: Attempt, writer: RunWriter): TrialContext['shared'] {
    const { command } = attempt;
    return async (sharing, compute) => {
      const spec = { ...sharedSpecOf(attempt.spec, sharing), sharedIn: command.id };
      const { run, bytes } = await obtainShared(this.store, {
        spec,
        command,
        compute: async (earlier) => {
          const own = { ...attempt, spec, earlier, mayDefer: false, started() {} };
          const { run, error } = await this.record(own, async (context, ownWriter) => {
            ownWriter.saveArtifact(artifactNames.sharedResult, await compute(context));
            return { status: 'finished' };
          });
          if (run.outcome?.status !== 'finished') throw error;
          return run;
        },
        waiting: async (lease) => {
          if (attempt.mayDefer && writer.isBlank) throw new Deferral(lease);
          attempt.progress(`waiting for the ${sharing.name}`, 0, 1);
          await this.stopIfInterrupted();
        },
      });
      writer.adopt(run);
      return bytes;
    };
  }

  /** Training is synchronous, so a signal is heard only when the event loop gets a turn. */
  private async stopIfInterrupted(): Promise<void> {
    await setImmediate();
    this.nextTurnMs = performance.now() + millisecondsBetweenTurns;
    this.signal.throwIfAborted();
  }
}
